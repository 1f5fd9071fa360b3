package codex

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const sky dialect.Ink = "38;5;68"

func look() dialect.Look {
	return dialect.Look{
		AlsoSubmit:  []string{"tab", "ctrl+alt+shift+f12"},
		Modes:       "\x1b[>7u",
		Accent:      sky,
		Logo:        [3]string{" ╭────╮ ", " │ >_ │ ", " ╰────╯ "},
		Pointer:     "›",
		Bullet:      "•",
		Interrupted: dialect.Red.On("■ Conversation interrupted - use /feedback if something went wrong"),
		Limit:       func(until time.Time) string { return dialect.Red.On("■ " + limitText(until)) },
		Failure:     func(status int) string { return dialect.Red.On("■ " + failureText(status)) },
		Spinner:     dialect.Spinner{Frames: "••◦◦", Label: "Working", Hint: " • esc to interrupt"},
		BelowBox:    footer,
		Placeholder: "Ask Codex to do anything",
	}
}

func footer(s *dialect.Session, working bool) []string {
	status := sky.On(plain.Line(s.Model)) + dialect.Grey.On(" default · "+plain.Line(filepath.Base(s.Cwd)))
	hint := "? for shortcuts"
	if working {
		hint = "esc to interrupt"
	}
	return []string{"", "  " + status, dialect.Grey.On("  " + hint)}
}

func trustDialog(cwd string) dialect.Dialog {
	return dialect.Dialog{
		Head: []string{
			dialect.Bold.On("  Folder access"), "  " + plain.Line(cwd), "",
			"  Trust this folder? Codex can read, edit, and run files here.", "",
		},
		Options: []dialect.Option{{Label: "Trust and continue"}, {Label: "Back to Agent Command Center", Denies: true}},
		Hint:    "  enter continue · esc back · ^c quit",
	}
}

func questionDialog() dialect.Dialog {
	return dialect.Dialog{
		Head:    []string{dialect.Grey.On("  Question 1/1 (1 unanswered)"), dialect.Bold.On("  " + script.Question), ""},
		Options: dialect.Colours("None of the above"),
		Hint:    "  tab to add notes | enter to submit answer | esc to interrupt",
		Indent:  "  ",
	}
}

func permissionDialog(call *dialect.Call) dialect.Dialog {
	question := "Would you like to run the following command?"
	subject := call.Preview("  $ ")
	always := dialect.Option{Label: "Yes, and don't ask again for this command (p)", Key: "p", Always: true}
	if call.Verb == script.Write {
		question = "Would you like to make the following edits?"
		subject = []string{"  Destination: " + plain.Line(call.Path)}
		always = dialect.Option{Label: "Yes, and don't ask again for these files (a)", Key: "a", Always: true}
	}
	return dialect.Dialog{
		Head: slices.Concat([]string{dialect.Bold.On("  " + question), ""}, subject, []string{""}),
		Options: []dialect.Option{
			{Label: "Yes, proceed (y)", Key: "y"},
			always,
			{Label: "No, and tell Codex what to do differently (esc)", Denies: true},
		},
		Hint: "  Press enter to confirm or esc to cancel",
	}
}
