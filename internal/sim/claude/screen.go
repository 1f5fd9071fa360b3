package claude

import (
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const terracotta dialect.Ink = "38;2;215;119;87"

func (m *imitation) Look() dialect.Look {
	grey := dialect.Grey.On
	return dialect.Look{
		Modes: "\x1b[>5u\x1b[>4;2m", Probes: true, Refills: true,
		Accent: terracotta, Logo: [3]string{"  ╲ │ ╱ ", "  ─ ✻ ─ ", "  ╱ │ ╲ "}, Pointer: "❯", Bullet: "●",
		Interrupted: grey("∷ Interrupted · What should Claude do instead?"),
		Failure:     func(status int) string { return dialect.Red.On("∷ " + simulatedFailure(status)) },
		Spinner: func(frame, seconds int) string {
			return terracotta.On(string([]rune("✶✻✽✻")[frame%4])+" Working…") + grey(fmt.Sprintf(" (%ds)", seconds))
		},
		Above: []string{dialect.Rule},
		Below: func(working bool) []string {
			mode, hint := "⏸ manual mode on", "? for shortcuts"
			if m.Bypass {
				mode = "⏵⏵ bypass permissions on"
			}
			if working {
				hint = "esc to interrupt"
			}
			return []string{dialect.Rule, grey("  " + mode + " · " + hint)}
		},
	}
}

func (m *imitation) Dialog(c *dialect.Call) dialect.Dialog {
	bold := dialect.Bold.On
	switch {
	case c == nil:
		return dialect.Dialog{
			Head:    []string{dialect.Rule, bold(" Trust this folder?"), "", " " + plain.Line(m.Cwd), "", " Files here can run code without asking.", ""},
			Options: []dialect.Option{{Label: "No, exit", Denies: true}, {Label: "Yes, I trust this folder"}},
			Hint:    " enter to confirm · esc to cancel", Indent: " ", Bare: true,
		}
	case c.Verb == script.Ask:
		options := dialect.Colours("Type something else")
		for i, colour := range script.Colours() {
			options[i].Note = "Pick " + colour + "."
		}
		return dialect.Dialog{
			Head:    []string{dialect.Rule, bold("  Ask · " + script.Header), "", "  " + script.Question},
			Options: options,
			Hint:    "  ↑/↓ to navigate · enter to select · esc to cancel", Indent: "  ",
		}
	}
	title, question := "Bash command", "Do you want to proceed?"
	options := []dialect.Option{{Label: "Yes"}, {Label: "No", Denies: true}}
	if c.Verb == script.Write {
		title, question = "Create file", "Do you want to create "+plain.Line(c.Arg)+"?"
		options = slices.Insert(options, 1, dialect.Option{Label: "Yes, allow all edits during this session (shift+tab)", Always: true})
	}
	return dialect.Dialog{
		Head:    slices.Concat([]string{dialect.Rule, bold(" " + title), dialect.Dashes}, c.Subject(" "), []string{dialect.Dashes, " " + question}),
		Options: options,
		Hint:    " tab to amend · esc to cancel", Indent: " ",
	}
}
