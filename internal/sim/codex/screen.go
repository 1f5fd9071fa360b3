package codex

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const sky dialect.Ink = "38;5;68"

func (m *imitation) Look() dialect.Look {
	grey := dialect.Grey.On
	return dialect.Look{
		Modes:  "\x1b[>7u",
		Accent: sky, Logo: [3]string{" ╭────╮ ", " │ >_ │ ", " ╰────╯ "}, Pointer: "›", Bullet: "•",
		Interrupted: dialect.Red.On("■ Conversation interrupted - use /feedback if something went wrong"),
		Failure:     func(status int) string { return dialect.Red.On("■ " + simulatedFailure(status)) },
		Spinner: func(frame, seconds int) string {
			return sky.On(string([]rune("••◦◦")[frame%4])+" Working") + grey(fmt.Sprintf(" (%ds • esc to interrupt)", seconds))
		},
		Placeholder: "Ask Codex to do anything",
		Below: func(working bool) []string {
			hint := "? for shortcuts"
			if working {
				hint = "esc to interrupt"
			}
			return []string{"", "  " + sky.On(plain.Line(m.Model)) + grey(" default · "+plain.Line(filepath.Base(m.Cwd))), grey("  " + hint)}
		},
	}
}

func (m *imitation) Dialog(c *dialect.Call) dialect.Dialog {
	bold := dialect.Bold.On
	switch {
	case c == nil:
		return dialect.Dialog{
			Head: []string{
				bold("  Folder access"), "  " + plain.Line(m.Cwd), "",
				"  Trust this folder? Codex can read, edit, and run files here.", "",
			},
			Options: []dialect.Option{{Label: "Trust and continue"}, {Label: "Back to Agent Command Center", Denies: true}},
			Hint:    "  enter continue · esc back · ^c quit",
		}
	case c.Verb == script.Ask:
		return dialect.Dialog{
			Head:    []string{dialect.Grey.On("  Question 1/1 (1 unanswered)"), bold("  " + script.Question), ""},
			Options: dialect.Colours("None of the above"),
			Hint:    "  tab to add notes | enter to submit answer | esc to interrupt", Indent: "  ",
		}
	}
	question, subject := "run the following command?", c.Subject("  $ ")
	always := dialect.Option{Label: "Yes, and don't ask again for this command (p)", Key: "p", Always: true}
	if c.Verb == script.Write {
		question, subject = "make the following edits?", []string{"  Destination: " + plain.Line(c.Path)}
		always.Label, always.Key = "Yes, and don't ask again for these files (a)", "a"
	}
	return dialect.Dialog{
		Head: slices.Concat([]string{bold("  Would you like to " + question), ""}, subject, []string{""}),
		Options: []dialect.Option{
			{Label: "Yes, proceed (y)", Key: "y"}, always,
			{Label: "No, and tell Codex what to do differently (esc)", Denies: true},
		},
		Hint: "  Press enter to confirm or esc to cancel",
	}
}
