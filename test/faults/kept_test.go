//go:build faults

package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// purge removes a transcript as its agent does after 30 days, once it has a copy.
func purge(t *testing.T, h *testkit.Home, transcript string) {
	if err := os.Chtimes(transcript, time.Time{}, time.Now().Add(-40*24*time.Hour)); err != nil {
		t.Fatal(err)
	}
	h.Run("history", "sync", "--keep")
	if err := os.Remove(transcript); err != nil {
		t.Fatal(err)
	}
}

func TestWhateverResumesASessionUsesItsKeptCopy(t *testing.T) {
	t.Parallel()
	const recall = "[recall]"
	ask := func(h *testkit.Home, pane string) string { return h.Run("send", pane, recall, "--wait") }
	// Each way starts from an open pane whose transcript is purged, and returns what the agent recalls.
	ways := map[string]func(h *testkit.Home, pane, session string) string{
		"wake": func(h *testkit.Home, pane, _ string) string {
			h.Reboot()
			return ask(h, pane)
		},
		"restart": func(h *testkit.Home, pane, _ string) string {
			h.Run("restart", pane)
			return ask(h, pane)
		},
		"restart after it began anew": func(h *testkit.Home, pane, _ string) string {
			h.Run("send", pane, "[say anew]", "--wait")
			h.Run("restart", pane)
			return ask(h, pane)
		},
		"reopen": func(h *testkit.Home, pane, _ string) string {
			h.Run("close", pane)
			return ask(h, h.Run("reopen"))
		},
		"resume": func(h *testkit.Home, pane, session string) string {
			h.Run("close", pane)
			return ask(h, h.Run("resume", session))
		},
		"fork": func(h *testkit.Home, _, session string) string { return ask(h, h.Run("resume", session, "--fork")) },
		"the agent's own flag": func(h *testkit.Home, pane, session string) string {
			h.Run("close", pane)
			return ask(h, h.Run("new", "claude", "--", "--resume", session))
		},
		"run --conversation": func(h *testkit.Home, pane, _ string) string {
			h.Run("close", pane)
			return h.Run("run", "--conversation", "key", recall)
		},
	}
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Run("run", "--agent", "claude", "--conversation", "key", "The heron")
			pane := h.Await(h.Run("resume", onlySession(t, h)), api.StateIdle)
			purge(t, h, string(pane.Transcript))
			if got := way(h, pane.ID, string(pane.SessionID)); !strings.Contains(got, "first prompt: The heron") {
				t.Errorf("the agent recalls %q", got)
			}
		})
	}
}

func onlySession(t *testing.T, h *testkit.Home) string {
	var page api.Page
	if h.JSON(&page, "history", "list", "--json"); len(page.Sessions) != 1 {
		t.Fatalf("the sessions are %+v", page.Sessions)
	}
	return page.Sessions[0].ID
}

func TestAServerWhoseConfigFailsToLoadLeavesTheCopiesAlone(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Past("claude", time.Hour, "The heron")
	h.Configure("theme = 'drak'\n[vault]\nkeep_copies = false\n")
	h.Run("server", "start")
	if found, err := testkit.Call(h, api.HistorySearch, api.SearchParams{}); err != nil || len(found.Sessions) != 1 {
		t.Fatalf("the server finds %+v: %v", found, err)
	}
	kept := filepath.Join(h.Dirs.Data, "kept-1")
	exists := func() bool {
		_, err := os.Stat(kept)
		return err == nil
	}
	time.Sleep(3 * time.Second) // Copies are made two seconds after a sync.
	if exists() {
		t.Error("it made a copy")
	}
	h.Configure("")
	h.Eventually("it should make copies once the config loads", func() bool {
		_, _ = testkit.Call(h, api.HistorySearch, api.SearchParams{})
		return exists()
	})
}
