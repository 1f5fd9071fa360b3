package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/testkit"
)

// reportsSize is a program that keeps the size of its terminal on its first line.
const reportsSize = `#!/bin/sh
tell() { printf '\033[H\033[2J<%s>' "$(stty size | tr ' ' x)"; }
trap tell WINCH
tell
exec 3<&0
cat <&3 >/dev/null &
while kill -0 $! 2>/dev/null; do wait $!; done
`

// After each step of a seeded run, every program has the size that its pane is
// said to have, and those on show have their frame's inside.
func TestProgramsHaveTheirPanesSizesAttachedOrNot(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	program := h.Write(h.Bin+"/size", reportsSize)
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	h.Configure(fmt.Sprintf("shell = [%q]\nmin_pane_cols = 30\nmin_pane_rows = 8", program))
	h.Open()
	h.Open()
	random := rand.New(rand.NewPCG(8, 1))
	window := func() testkit.Window { return testkit.Window{Cols: 100 + random.IntN(100), Rows: 30 + random.IntN(25)} }
	moves := []actions.ID{
		actions.SplitRight, actions.SplitDown, actions.Zoom, actions.ResizeLeft, actions.ResizeDown,
		actions.SwapNext, actions.FocusNext, actions.Tile, actions.Sidebar, actions.NextTab,
	}
	for range 3 {
		term := h.AttachIn(window())
		for range 8 {
			if random.IntN(4) == 0 {
				w := window()
				term.Resize(w.Cols, w.Rows)
			}
			perform(term, moves[random.IntN(len(moves))], actions.Help)
			term.Await("Keys: ") // so the move has been made
			term.Press("q")
			term.AwaitGone("Keys: ")
			term.Until("each program fills its frame", programsFillTheirFrames)
			awaitTrueSizes(h)
		}
		term.Detach()
		h.Open()
		panes := h.Panes()
		h.Run("close", panes[random.IntN(len(panes))].ID)
		awaitTrueSizes(h)
	}
}

func awaitTrueSizes(h *testkit.Home) {
	for _, pane := range h.Panes() {
		h.AwaitPane(pane.ID, "have its program's size", func(p api.Pane) bool {
			return strings.Contains(h.Screen(p.ID), fmt.Sprintf("<%dx%d>", p.Rows, p.Cols))
		})
	}
}

// programsFillTheirFrames measures every frame on a screen against what its program says.
func programsFillTheirFrames(screen string) bool {
	var grid [][]rune
	for line := range strings.Lines(screen) {
		grid = append(grid, []rune(line))
	}
	among := func(set string, x int) func([]rune) bool {
		return func(row []rune) bool { return x < len(row) && strings.ContainsRune(set, row[x]) }
	}
	frames := 0
	for y, row := range grid {
		for x := range row {
			if !among("╭┏", x)(row) {
				continue
			}
			cols := slices.IndexFunc(row[x+1:], func(r rune) bool { return r == '╮' || r == '┓' })
			rows := slices.IndexFunc(grid[y+1:], among("╰┗", x))
			if rows < 1 || x >= len(grid[y+1]) || !strings.HasPrefix(string(grid[y+1][x+1:]), fmt.Sprintf("<%dx%d>", rows, cols)) {
				return false
			}
			frames++
		}
	}
	return frames > 0
}
