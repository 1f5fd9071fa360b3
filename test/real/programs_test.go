//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// awaitWhole waits until the terminal shows every row of the pane, each between two borders.
func awaitWhole(h *testkit.Home, term *testkit.Terminal, pane string) {
	term.Until("the terminal shows the pane as it is", func(screen string) bool {
		cols := h.Pane(pane).Cols
		for row := range strings.Lines(h.Screen(pane)) {
			row = strings.TrimSuffix(row, "\n")
			if !strings.Contains(screen, "┃"+row+strings.Repeat(" ", cols-engine.Width(row))+"┃") {
				return false
			}
		}
		return true
	})
}

func TestFullScreenProgramsWorkThroughTheInterface(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for n := range 200 {
		fmt.Fprintf(&text, "line %d: 終端 e\u0301 🙂\n", n)
	}
	for name, c := range map[string]struct {
		script, ready string
		keys          []string
		shows         string
	}{
		"vim":  {"vim -u NONE -N text", "line 1:", []string{"G", "o", "h", "i", "Escape", "y", "y", "p", "A", "!"}, "hi!"},
		"less": {"less text", "line 1:", []string{"PageDown", "End"}, "line 199: 終端"},
		"tmux": {"tmux -u -S socket -f /dev/null set -g exit-unattached on \\; new cat", "[0]", []string{"C-b", "%"}, "│"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testkit.Tool(t, name)
			h := testkit.New(t)
			h.Write("text", text.String())
			term := h.Attach("new", "--attach", "--name", "program", "--", "sh", "-c", c.script)
			term.Await(c.ready)
			term.Press(c.keys...)
			h.AwaitText("program", c.shows)
			awaitWhole(h, term, "program")
			term.Resize(120, 30)
			h.AwaitPane("program", "shrink", func(p api.Pane) bool { return p.Rows < 30 })
			awaitWhole(h, term, "program")
		})
	}
}

func TestShiftEnterAndPastesAddLinesToAnAgentsPrompt(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		pane := h.Open(agent)
		term := h.Attach()
		for i, key := range []string{"S-Enter", "C-j"} {
			term.Type(fmt.Sprint("row", i))
			term.Await(fmt.Sprint("row", i))
			term.Press(key)
		}
		term.Paste("row2\nrow3")
		term.Await("row3")
		awaitWhole(h, term, pane)
		_, top := term.Find("row0")
		if _, bottom := term.Find("row3"); bottom != top+3 || h.Pane(pane).State != api.StateIdle {
			t.Errorf("the draft is not four unsent lines:\n%s", h.Screen(pane))
		}
	})
}
