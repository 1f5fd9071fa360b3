package hookrelay

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

func TestDrainTakesOldHooksInOrderAndLeavesNewerFiles(t *testing.T) {
	const (
		released = `{"version":1,"hook":{"pane":"p1","agent":"codex","payload":"{}"}}`
		newer    = `{"version":2,"hook":{"pane":"p9"}}`
	)
	dirs := home.Dirs{State: t.TempDir()}
	spool(dirs, api.HookParams{Pane: "p3", Time: time.Unix(20, 0)})
	spool(dirs, api.HookParams{Pane: "p2", Time: time.Unix(3, 0)})
	for name, content := range map[string]string{"00000000000000000001-1.json": released, "newer.json": newer, "damaged.json": "{"} {
		if err := os.WriteFile(filepath.Join(spoolDir(dirs), name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	var panes []string
	Drain(dirs, func(hook api.HookParams) { panes = append(panes, hook.Pane) })
	if !slices.Equal(panes, []string{"p1", "p2", "p3"}) {
		t.Errorf("took %q", panes)
	}
	left, _ := os.ReadDir(spoolDir(dirs))
	content, _ := os.ReadFile(filepath.Join(spoolDir(dirs), "newer.json"))
	if len(left) != 1 || string(content) != newer {
		t.Errorf("left %v, and the newer file holds %q", left, content)
	}
}

func TestAHookThatCrashesEveryServerIsSetAsideAndTheNextIsTaken(t *testing.T) {
	dirs := home.Dirs{State: t.TempDir()}
	spool(dirs, api.HookParams{Pane: "fatal", Time: time.Unix(1, 0)})
	spool(dirs, api.HookParams{Pane: "harmless", Time: time.Unix(2, 0)})

	var tried []string
	for range maxTries + 2 {
		var server sync.WaitGroup
		server.Go(func() {
			Drain(dirs, func(hook api.HookParams) {
				tried = append(tried, hook.Pane)
				if hook.Pane == "fatal" {
					runtime.Goexit()
				}
			})
		})
		server.Wait()
	}

	if want := append(slices.Repeat([]string{"fatal"}, maxTries), "harmless"); !slices.Equal(tried, want) {
		t.Errorf("tried %q", tried)
	}
	if left, _ := os.ReadDir(spoolDir(dirs)); len(left) != 1 || left[0].Name() != setAsideName {
		t.Errorf("left %v", left)
	}
}

func TestAFullSpoolKeepsOnlyTheReasonAndAnOversizedFileGoes(t *testing.T) {
	dirs := home.Dirs{State: t.TempDir()}
	spool(dirs, api.HookParams{Time: time.Unix(1, 0)})
	first, _ := filepath.Glob(filepath.Join(spoolDir(dirs), "*"))
	if err := os.Truncate(first[0], versioned.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	spool(dirs, api.HookParams{Payload: "{}", Time: time.Unix(2, 0)})

	var taken []api.HookParams
	Drain(dirs, func(hook api.HookParams) { taken = append(taken, hook) })
	if len(taken) != 1 || taken[0].Payload != "" || !strings.Contains(taken[0].Dropped, "256 MiB") {
		t.Errorf("took %+v", taken)
	}
	if left, _ := os.ReadDir(spoolDir(dirs)); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestHooksPastTheLastPlaceInTheSpoolLeaveOneReason(t *testing.T) {
	dirs := home.Dirs{State: t.TempDir()}
	spool(dirs, api.HookParams{Pane: "p1", Time: time.Unix(1, 0)})
	for i := range maxSpooled - 1 {
		if err := os.WriteFile(filepath.Join(spoolDir(dirs), strconv.Itoa(i)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spool(dirs, api.HookParams{Pane: "p2", Payload: "{}", Time: time.Unix(2, 0)})
	spool(dirs, api.HookParams{Pane: "p3", Payload: "{}", Time: time.Unix(3, 0)})

	var taken []api.HookParams
	Drain(dirs, func(hook api.HookParams) { taken = append(taken, hook) })
	if len(taken) != 2 || taken[1].Pane != "p3" || taken[1].Payload != "" || !strings.Contains(taken[1].Dropped, "4096 hooks") {
		t.Errorf("took %+v", taken)
	}
}
