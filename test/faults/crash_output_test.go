//go:build faults

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// halfATest prints the name of a test, and its outcome once the file go exists.
const halfATest = `printf 'test_login ... '; until [ -e go ]; do sleep 0.02; done; echo FAILED; exec cat`

func TestCrashesInTheMiddleOfFastOutputLoseNone(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("scrollback = 1000000\n")
	const burst = 2000
	pane := h.Open("--", "sh", "-c", fmt.Sprintf(`i=0; until [ -e stop -o $i = 400000 ]; do seq $((i+1)) $((i+%d)); i=$((i+%[1]d)); done; echo end`, burst))
	for range 5 {
		h.CrashServer()
	}
	h.Write("stop", "")
	h.Await(pane, api.StateExited)

	lines := strings.Split(h.Run("read", pane, "--scrollback"), "\n")
	numbers := lines[:len(lines)-1]
	for i, line := range numbers {
		if line != fmt.Sprint(i+1) {
			t.Fatalf("line %d is %q", i+1, line)
		}
	}
	if len(numbers) == 0 || len(numbers)%burst != 0 {
		t.Errorf("there are %d lines", len(numbers))
	}
}

func TestTheScreenIsStoredOnceAFloodIsOver(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("scrollback = 100\n") // The log then holds 1 MiB.
	const flood, logSize = 8 << 20, 1 << 20
	pane := h.Open("--", "sh", "-c", fmt.Sprintf(`head -c %d /dev/zero; exec cat`, flood))
	h.Eventually("the log reaches back to the stored screen", func() bool {
		screen, _ := os.ReadFile(h.Dirs.State + "/screens/" + pane)
		return gjson.GetBytes(screen, "log.bytes").Int() > flood-logSize
	})
	h.CrashServer()
	if got := h.Run("read", pane, "--scrollback"); got != "" {
		t.Errorf("after a crash the pane reads %q", got)
	}
}

func TestACrashWithNoLogIsMarked(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	pane := h.Open("--", "sh", "-c", halfATest)
	h.AwaitText(pane, "test_login")
	h.Run("server", "restart")
	log := h.Dirs.State + "/output/" + pane
	h.Run("keys", pane, "?")
	h.AwaitText(pane, "?")
	os.Remove(log)

	h.CrashServer()

	h.Write("go", "")
	const want = "test_login ...\n[hailmux: output may be missing here]\nFAILED"
	h.AwaitText(pane, want)
	h.CrashServer()
	if got := h.Run("read", pane); got != want {
		t.Errorf("after another crash the pane reads %q", got)
	}
}

func TestOutputIsLoggedUntilTheExitAndKeptUntilTheClose(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	awaitFiles := func(want string) {
		h.Eventually("the stored output should be in "+want, func() bool {
			logs, _ := filepath.Glob(h.Dirs.State + "/output/*")
			screens, _ := filepath.Glob(h.Dirs.State + "/screens/*")
			return strings.ReplaceAll(fmt.Sprint(logs, screens), h.Dirs.State, "") == want
		})
	}
	pane := h.Open("--", "sh", "-c", halfATest)
	h.AwaitText(pane, "test_login")
	awaitFiles("[/output/p1] []")

	h.Write("go", "")
	h.Run("keys", pane, "C-d")
	h.Await(pane, api.StateExited)
	awaitFiles("[] [/screens/p1]")

	h.Run("restart", pane)
	awaitFiles("[/output/p1] [/screens/p1]")
	h.Run("close", pane)
	awaitFiles("[] []")
}
