package codebuddy

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// This screen follows the makers' source and public reports, since the
// interactive build has not been run.

const violet dialect.Ink = "38;5;104"

const dialogHint = " enter to confirm"

func look() dialect.Look {
	return dialect.Look{
		Accent:      violet,
		Logo:        [3]string{" ╭┴──┴╮ ", " │ ●● │ ", " ╰────╯ "},
		Pointer:     ">",
		Bullet:      "●",
		Interrupted: dialect.Grey.On("  ⎿ Interrupted by user"),
		Limit:       func(time.Time) string { return dialect.Red.On("● " + limitText()) },
		Failure:     func(status int) string { return dialect.Red.On("● " + failureText(status)) },
		Spinner:     dialect.Spinner{Frames: "✷✸✹✸", Label: "Working…", Hint: " · esc to interrupt"},
		AboveBox:    []string{dialect.Rule},
		BelowBox:    footer,
	}
}

func footer(*dialect.Session, bool) []string {
	return []string{dialect.Rule, dialect.Grey.On("  ? for shortcuts")}
}

func trustDialog(cwd string) dialect.Dialog {
	return dialect.Dialog{
		Head: []string{dialect.Rule, dialect.Bold.On(" Do you trust the files in this folder?"), "", " " + plain.Line(cwd), ""},
		Options: []dialect.Option{
			{Label: "Trust folder only (" + plain.Line(filepath.Base(cwd)) + ")"},
			{Label: "No, exit (escape)", Denies: true},
		},
		Hint:   dialogHint,
		Indent: " ",
	}
}

func questionDialog() dialect.Dialog {
	return dialect.Dialog{
		Head:    []string{dialect.Rule, dialect.Bold.On(" " + script.Question), ""},
		Options: dialect.Colours("Type something"),
		Hint:    dialogHint,
		Indent:  " ",
	}
}

func permissionDialog(call *dialect.Call) dialect.Dialog {
	title := "Bash command"
	question := "Do you want to proceed?"
	if call.Verb == script.Write {
		title = "Write file"
		question = "Do you want to make this edit to " + plain.Line(call.Arg) + "?"
	}
	return dialect.Dialog{
		Head: slices.Concat(
			[]string{dialect.Rule, dialect.Bold.On(" " + title), ""},
			call.Preview("   "),
			[]string{"", " " + question},
		),
		Options: []dialect.Option{
			{Label: "Yes"},
			{Label: "Yes, and don't ask again this session (shift + tab)", Always: true},
			{Label: "No, and tell CodeBuddy what to do differently (escape)", Denies: true},
		},
		Hint:   dialogHint,
		Indent: " ",
	}
}
