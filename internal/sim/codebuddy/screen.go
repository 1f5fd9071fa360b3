package codebuddy

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const violet dialect.Ink = "38;5;104"

// Look follows the makers' source and public reports: the interactive build has not been run.
func (m *imitation) Look() dialect.Look {
	grey := dialect.Grey.On
	return dialect.Look{
		Accent: violet, Logo: [3]string{" ╭┴──┴╮ ", " │ ●● │ ", " ╰────╯ "}, Pointer: ">", Bullet: "●",
		Interrupted: grey("  ⎿ Interrupted by user"),
		Failure:     func(status int) string { return dialect.Red.On("● " + simulatedFailure(status)) },
		Spinner: func(frame, seconds int) string {
			return violet.On(string([]rune("✷✸✹✸")[frame%4])+" Working…") + grey(fmt.Sprintf(" (%ds · esc to interrupt)", seconds))
		},
		Above: []string{dialect.Rule},
		Below: func(bool) []string { return []string{dialect.Rule, grey("  ? for shortcuts")} },
	}
}

func (m *imitation) Dialog(c *dialect.Call) dialect.Dialog {
	const hint = " enter to confirm"
	bold := dialect.Bold.On
	switch {
	case c == nil:
		return dialect.Dialog{
			Head: []string{dialect.Rule, bold(" Do you trust the files in this folder?"), "", " " + plain.Line(m.Cwd), ""},
			Options: []dialect.Option{
				{Label: "Trust folder only (" + plain.Line(filepath.Base(m.Cwd)) + ")"}, {Label: "No, exit (escape)", Denies: true},
			},
			Hint: hint, Indent: " ",
		}
	case c.Verb == script.Ask:
		return dialect.Dialog{Head: []string{dialect.Rule, bold(" " + script.Question), ""}, Options: dialect.Colours("Type something"), Hint: hint, Indent: " "}
	}
	title, question := "Bash command", "Do you want to proceed?"
	if c.Verb == script.Write {
		title, question = "Write file", "Do you want to make this edit to "+plain.Line(c.Arg)+"?"
	}
	return dialect.Dialog{
		Head: slices.Concat([]string{dialect.Rule, bold(" " + title), ""}, c.Subject("   "), []string{"", " " + question}),
		Options: []dialect.Option{
			{Label: "Yes"}, {Label: "Yes, and don't ask again this session (shift + tab)", Always: true},
			{Label: "No, and tell CodeBuddy what to do differently (escape)", Denies: true},
		},
		Hint: hint, Indent: " ",
	}
}
