package observe

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// screenCase is one entry of testdata/AGENT.screens: "== NAME", the reading,
// "--", and the screen with its faint text in ⟦ ⟧, its bold text in ⟪ ⟫ and its shaded text in ⟨ ⟩.
// The cursor stands at ‸ if it shows, and at ‗ if it is hidden.
type screenCase struct{ agent, name, reading, screen string }

func screenCases(t testing.TB) (cases []screenCase) {
	for _, name := range builtin.Agents().Names() {
		data, err := os.ReadFile("testdata/" + name + ".screens")
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range strings.Split("\n"+string(data), "\n== ")[1:] {
			c := screenCase{agent: name}
			c.name, entry, _ = strings.Cut(entry, "\n")
			c.reading, c.screen, _ = strings.Cut(entry, "--\n")
			c.screen = strings.TrimSuffix(c.screen, "\n") + "\n"
			cases = append(cases, c)
		}
	}
	return cases
}

func draw(screen string) *engine.Terminal {
	output := strings.NewReplacer(
		"⟨", "\x1b[44m", "⟩", "\x1b[49m",
		"⟪", "\x1b[1m", "⟫", "\x1b[22m", "⟦", "\x1b[2m", "⟧", "\x1b[22m", "\n", "\r\n", "‸", "\x1b7", "‗", "\x1b7\x1b[?25l",
	).Replace(screen)
	if strings.ContainsAny(screen, "‸‗") {
		output += "\x1b8"
	}
	terminal := engine.New(130, 50, 0)
	_, _ = terminal.Write([]byte(output))
	return terminal
}

func reading(s agent.Sight) string {
	var lines []string
	note := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...)+"\n")
		}
	}
	if d := s.Dialog; d != nil {
		note(true, "%s %q", d.Kind, d.Text)
		note(d.Folded, "folded")
		note(d.Aside, "aside")
		note(d.Across, "across")
		note(d.Cut, "cut")
		note(d.Multi, "multi")
		note(d.Receipts > 0, "receipts %d", d.Receipts)
		for i, c := range d.Choices {
			marks := ""
			for j, on := range []bool{i == d.Highlighted, c.Checked, c.Submit, c.Field} {
				if on {
					marks += []string{" highlighted", " checked", " submit", " field"}[j]
				}
			}
			note(true, "%s", strings.TrimSpace(fmt.Sprintf("%d %q%s %s", c.Number, c.Label, marks, c.Effect)))
		}
	}
	if s.Box != nil {
		note(true, "box %q", s.Box.Draft)
		note(s.Box.AtStart, "caret at the start")
		note(s.Box.Scrolled, "scrolled")
		note(s.Box.Clipped, "clipped")
		note(s.Box.Editing != "", "%s mode", s.Box.Editing)
	}
	if s.Failure != nil {
		note(true, "failure %s", s.Failure.Kind)
	}
	note(s.Activity != "", "%s", s.Activity)
	note(s.Loading, "loading")
	note(s.Done, "done")
	note(s.Interrupted, "interrupted")
	note(s.Jobs > 0, "jobs %d", s.Jobs)
	note(s.Unread != "", "unread")
	return strings.Join(lines, "")
}

func TestScreensAreRead(t *testing.T) {
	t.Parallel()
	for _, c := range screenCases(t) {
		if got := reading(builtin.Agents().Named(c.agent).ReadScreen(readScreen(draw(c.screen), true))); got != c.reading {
			t.Errorf("%s, %s:\ngot:\n%swant:\n%s", c.agent, c.name, got, c.reading)
		}
	}
}

// An answer can quote any dialog. It is then indented, with the input box below it.
func TestAQuotedDialogIsNoDialog(t *testing.T) {
	t.Parallel()
	cases := screenCases(t)
	for _, box := range cases {
		if box.name != "empty box" {
			continue
		}
		for _, quoted := range cases {
			quotation := strings.NewReplacer("\n", "\n  ", "‸", "", "‗", "").Replace(quoted.screen)
			screen := "● It showed:\n  " + quotation + "\n\n  That was all.\n" + box.screen
			if sight := builtin.Agents().Named(box.agent).ReadScreen(readScreen(draw(screen), true)); sight.Dialog != nil || sight.Box == nil {
				t.Errorf("%s quoting %s's %q:\n%s", box.agent, quoted.agent, quoted.name, reading(sight))
			}
		}
	}
}

func TestOnlyAPromptAtTheStartAsks(t *testing.T) {
	t.Parallel()
	for screen, want := range map[string]bool{
		"Region: ":                               true,
		"1) work\n2) home\n#? ":                  true,
		"Use the proxy? (yes/no) ":               true,
		"Open the link.\nPaste the code below\n": true,
		"Account\n\n ❯ work\n   home\n":          true,
		"Starting with these settings:\n":        false,
		"1. checking\n2. loading\n":              false,
		"Tip: use /model to choose a model\n":    false,
		"npm warn: cannot select a version\n":    false,
		">_ OpenAI Codex (v0.177.3)\n~/project":  false,
		"❯ the prompt of a resumed session":      false,
	} {
		for _, a := range builtin.Agents() {
			if sight := a.Whole().ReadScreen(readScreen(draw(screen), true)); (sight.Expectant || sight.Dialog != nil) != want {
				t.Errorf("%s, %q: asks is %t", a.Name, screen, !want)
			}
		}
	}
}

func FuzzAnyScreenCanBeRead(f *testing.F) {
	for _, c := range screenCases(f) {
		f.Add(c.screen)
	}
	f.Fuzz(func(t *testing.T, screen string) {
		var rows agent.Screen
		for line := range strings.SplitSeq(screen, "\n") {
			before, after, caret := strings.Cut(strings.ReplaceAll(line, "‗", "‸"), "‸")
			text := before + after
			rows = append(rows, agent.Row{Text: text, Solid: text, Caret: caret, Cursor: caret, Column: len([]rune(before))})
		}
		for _, a := range builtin.Agents() {
			if d := a.Whole().ReadScreen(rows).Dialog; d != nil && d.Highlighted >= len(d.Choices) {
				t.Errorf("%s highlights choice %d of %d", a.Name, d.Highlighted, len(d.Choices))
			}
		}
	})
}

func BenchmarkScan(b *testing.B) {
	c := screenCases(b)[0]
	terminal, a := draw(c.screen), builtin.Agents().Named(c.agent)
	for b.Loop() {
		a.ReadScreen(readScreen(terminal, true))
	}
}
