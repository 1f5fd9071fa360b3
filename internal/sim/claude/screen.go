package claude

import (
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const terracotta dialect.Ink = "38;2;215;119;87"

func look() dialect.Look {
	return dialect.Look{
		Modes:       "\x1b[>5u\x1b[>4;2m",
		Probes:      true,
		Refills:     true,
		Accent:      terracotta,
		Logo:        [3]string{"  ╲ │ ╱ ", "  ─ ✻ ─ ", "  ╱ │ ╲ "},
		Pointer:     "❯",
		Bullet:      "●",
		Interrupted: dialect.Grey.On("∷ Interrupted · What should Claude do instead?"),
		Limit:       func(until time.Time) string { return dialect.Red.On("∷ " + limitText(until)) },
		Failure:     func(status int) string { return dialect.Red.On("∷ " + failureText(status)) },
		Spinner:     dialect.Spinner{Frames: "✶✻✽✻", Label: "Working…"},
		AboveBox:    []string{dialect.Rule},
		BelowBox:    footer,
	}
}

func footer(s *dialect.Session, working bool) []string {
	mode := "⏸ manual mode on"
	if s.Bypass {
		mode = "⏵⏵ bypass permissions on"
	} else if s.Mode == "plan" {
		mode = "⏸ plan mode on"
	}
	hint := "? for shortcuts"
	if working {
		hint = "esc to interrupt"
	}
	return []string{dialect.Rule, dialect.Grey.On("  " + mode + " · " + hint)}
}

func trustDialog(cwd string) dialect.Dialog {
	return dialect.Dialog{
		Head: []string{
			dialect.Rule, dialect.Bold.On(" Trust this folder?"), "",
			" " + plain.Line(cwd), "",
			" Files here can run code without asking.", "",
		},
		Options:    []dialect.Option{{Label: "No, exit", Denies: true}, {Label: "Yes, I trust this folder"}},
		Hint:       " enter to confirm · esc to cancel",
		Indent:     " ",
		Unnumbered: true,
	}
}

func questionDialog() dialect.Dialog {
	options := dialect.Colours("Type something else")
	for i, colour := range script.Colours() {
		options[i].Note = "Pick " + colour + "."
	}
	return dialect.Dialog{
		Head:    []string{dialect.Rule, dialect.Bold.On("  Ask · " + script.Header), "", "  " + script.Question},
		Options: options,
		Hint:    "  ↑/↓ to navigate · enter to select · esc to cancel",
		Indent:  "  ",
	}
}

func permissionDialog(call *dialect.Call) dialect.Dialog {
	title := "Bash command"
	question := "Do you want to proceed?"
	options := []dialect.Option{{Label: "Yes"}, {Label: "No", Denies: true}}
	if call.Verb == script.Write {
		title = "Create file"
		question = "Do you want to create " + plain.Line(call.Arg) + "?"
		always := dialect.Option{Label: "Yes, allow all edits during this session (shift+tab)", Always: true}
		options = slices.Insert(options, 1, always)
	}
	return dialect.Dialog{
		Head: slices.Concat(
			[]string{dialect.Rule, dialect.Bold.On(" " + title), dialect.Dashes},
			call.Preview(" "),
			[]string{dialect.Dashes, " " + question},
		),
		Options: options,
		Hint:    " tab to amend · esc to cancel",
		Indent:  " ",
	}
}
