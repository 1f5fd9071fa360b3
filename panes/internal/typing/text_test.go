package typing

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

func TestCleanLeavesOnlyText(t *testing.T) {
	for given, want := range map[string]string{
		"a\x1b[201~\r!rm\x1b[200~":       "a\n!rm",
		"a\x1b[20\x1b[201~1~b":           "a1~b",
		"\ufeffone\r\n\r\n\ttwo\r\n":     "one\n\n\ttwo",
		"\x1b[31mred\x1b]0;title\a\x03.": "red.",
		"c1\u009b201~\x7f\x00 é😀":        "c1201~ é😀",
	} {
		if got := Clean(given); got != want {
			t.Errorf("Clean(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestEmptyAndHugePromptsAreRefused(t *testing.T) {
	for _, text := range []string{"", " \n", "\x1b[200~\x03", strings.Repeat("x", api.MaxPrompt+1)} {
		if err := CheckPrompt(text); api.CodeOf(err) != api.CodeUsage {
			t.Errorf("%.20q: %v", text, err)
		}
	}
}

func TestBoxIsRecognisedOnlyWithThePromptAlone(t *testing.T) {
	for _, c := range []struct {
		draft, text string
		want        bool
	}{
		{"fix the\nbuild", "fix the build", true},
		{"\u2800/café", "/cafe\u0301", true},
		{"ls", "!ls", true},
		{"three\nfour", "one two three four", true},
		{"[Pasted text #1 +4 lines]", "anything", true},
		{"see [Image #1] now", "see /tmp/a.png now", true},
		{"", "fix", false},
		{"fix the", "fix the build", false},
		{"build", "fix the build", false},
		{"my draft fix", "fix", false},
		{"fix fix", "fix", false},
		{"draft [Pasted Content 2000 chars]", "anything", false},
	} {
		if got := shows(builtin.Agents().Named("claude").Keys, &agent.Box{Draft: c.draft}, c.text); got != c.want {
			t.Errorf("shows(%q, %q) = %v", c.draft, c.text, got)
		}
	}
}

func TestPastesCarryTheWholePromptAndNoCommand(t *testing.T) {
	for _, outline := range builtin.Agents() {
		a := outline.Whole()
		for _, text := range []string{"/clear", "!ls", "\u200b /clear", `end\`, "$word", strings.Repeat("é\n", 99), strings.Repeat("😀 line\n", 1<<16)} {
			got := strings.Join(a.Pastes(text, false), "")
			if !strings.Contains(got, text) || len(got) > len(text)+4 || !strings.HasSuffix(got, " ") || strings.ContainsAny(got[:1], "/!") {
				t.Errorf("%s pastes %.30q as %.30q", a.Name, text, got)
			}
		}
		for _, quit := range a.Keys.Quit {
			if got := strings.Join(a.Pastes(quit, false), ""); outline.Definition != nil && a.Keys.Quits(got) {
				t.Errorf("%s pastes the prompt %q as %q, which quits", a.Name, quit, got)
			}
		}
		if got := a.Pastes("/review", true); got[0] != "/review " {
			t.Errorf("%s pastes a command as %q", a.Name, got)
		}
	}
}
