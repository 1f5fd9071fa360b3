package codex

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestBlankLinesInACommandHideNothingOfItsDialog(t *testing.T) {
	const title = "  Would you like to run the following command?\n\n"
	const options = "\n\n\n› 1. Yes, proceed (y)\n  2. No, and tell Codex what to do differently (esc)\n\n  Press enter to confirm or esc to cancel"
	for _, command := range []string{"  $ rm -r a\n\n\n  ls", "  $ rm -r a\n\n\n" + title + "  $ ls"} {
		var screen agent.Screen
		for line := range strings.SplitSeq("› tidy up\n\n    ▸ Running it\n\n\n"+title+"  Reason: May I?\n\n"+command+options, "\n") {
			screen = append(screen, agent.Row{Text: line, Solid: line})
		}
		text := readScreen(screen).Dialog.Text
		if !strings.HasPrefix(text, "Would you like to run the following command?\n\nReason: May I?\n\n$ rm -r a") || !strings.HasSuffix(text, "ls") {
			t.Errorf("the dialog reads %q", text)
		}
	}
}
