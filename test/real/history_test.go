//go:build real

package real

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

const heron = "remember the heron"

// sessionWith returns the one session that has a word.
func sessionWith(h *testkit.Home, word string) api.Session {
	var page api.Page
	h.Eventually("one session has "+word, func() bool {
		h.JSON(&page, "history", "search", word, "--json")
		return len(page.Sessions) == 1
	})
	return page.Sessions[0]
}

// pastSession has a turn in a pane, and closes it.
func pastSession(h *testkit.Home, agent string) api.Session {
	pane := h.Open(agent)
	h.Run("send", pane, heron, "--wait")
	sessionWith(h, "echo heron")
	h.Run("close", pane)
	return sessionWith(h, "heron")
}

func recalls(t *testing.T, h *testkit.Home, pane, mark string) {
	t.Helper()
	if got := h.Run("send", pane, "[recall] "+mark, "--wait"); !strings.Contains(got, heron) {
		t.Fatalf("the session recalls %q", got)
	}
}

func TestAForkResumesFromKeptCopiesAfterAPurge(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		parent := pastSession(h, agent)
		pane := h.Run("resume", parent.ID, "--fork")
		recalls(t, h, pane, "egret")
		sessionWith(h, "egret first prompt")
		h.Run("close", pane)
		fork := sessionWith(h, "egret")
		if fork.ID == parent.ID || fork.Messages != 4 {
			t.Fatalf("the fork of %s is %+v", parent.ID, fork)
		}

		old := time.Now().AddDate(0, 0, -40)
		for _, s := range []api.Session{parent, fork} {
			if err := os.Chtimes(s.Path, old, old); err != nil {
				t.Fatal(err)
			}
		}
		if state := h.Run("history", "sync", "--keep", "--json"); !strings.Contains(state, `"skipped":[]`) {
			t.Errorf("not every record is known: %s", state)
		}
		// A rollout that goes without its folder counts as deleted by Codex.
		if err := os.RemoveAll(filepath.Dir(fork.Path)); err != nil {
			t.Fatal(err)
		}
		if !sessionWith(h, "egret").Kept {
			t.Fatal("the fork is not read from its copy")
		}
		recalls(t, h, h.Run("resume", fork.ID), "stork")
		if got := sessionWith(h, "stork"); got.ID != fork.ID || got.Kept || got.Pane == "" {
			t.Errorf("after the resume: %+v", got)
		}
	})
}

func TestASessionThatIsOpenOutsideSaysSo(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		args := map[string][]string{"codex": {"--no-daemon"}}[agent] // a daemon would outlive the terminal
		outside := h.Terminal(testkit.Window{Cols: 100, Rows: 30}, h.Program(agent, append(args, heron)...))
		outside.Await("echo: " + heron)
		h.Fails(1, "open outside hailmux", "resume", sessionWith(h, "heron").ID)
		outside.HangUp()
		h.Eventually("it can be resumed", func() bool { return h.Try("resume", "--last").Code == 0 })
	})
}

func TestAnArchivedCodexSessionIsFoundAndAsksBeforeItResumes(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	id := pastSession(h, "codex").ID
	h.Must(h.Program("codex", "archive", id))
	if got := sessionWith(h, "heron"); !strings.Contains(got.Path, "archived_sessions") {
		t.Fatalf("%+v", got)
	}
	resumed := h.Try("resume", id)
	if !strings.Contains(resumed.Stderr, "archived") {
		t.Fatalf("%+v", resumed)
	}
	pane := strings.TrimSpace(resumed.Stdout)
	h.Await(pane, api.StateQuestion)
	h.Run("answer", pane, "1") // Codex may drop a bare key at a dialog that it has just drawn.
	h.Await(pane, api.StateIdle)
	recalls(t, h, pane, "")
}

func TestPrintModeResumesFromAKeptCopy(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Run("run", "--agent", "claude", "--print", heron)
	session := sessionWith(h, "heron")
	for _, args := range [][]string{{"--resume", session.ID, "[recall]"}, {"[recall]", "--", "--resume", session.ID}} {
		if err := os.Chtimes(session.Path, time.Time{}, time.Now().AddDate(0, 0, -2)); err != nil {
			t.Fatal(err)
		}
		h.Run("history", "sync", "--keep")
		if err := os.Remove(session.Path); err != nil {
			t.Fatal(err)
		}
		if got := h.Run(append([]string{"run", "--agent", "claude", "--print"}, args...)...); !strings.Contains(got, heron) {
			t.Errorf("with %q the session recalls %q", args, got)
		}
	}
}

func TestAnAgentsOwnDeleteCommandErasesAnOldSession(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		session := pastSession(h, agent)
		if err := os.Chtimes(session.Path, time.Time{}, time.Now().AddDate(0, 0, -40)); err != nil {
			t.Fatal(err)
		}
		h.Run("history", "sync", "--keep")
		commands := map[string][]string{"claude": {"purge", "--yes", h.Project}, "codex": {"delete", "--force", session.ID}}
		h.Must(h.Program(agent, commands[agent]...))
		if state := h.Run("history", "sync", "--keep", "--json"); !strings.Contains(state, `"sessions":0`) || !strings.Contains(state, `"copies":0`) {
			t.Errorf("history has %s", state)
		}
	})
}

func TestDeletingASessionTakesItFromItsAgent(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		session := pastSession(h, agent)
		if agent == "codex" {
			h.Write("~/.codex/session_index.jsonl", "")
			h.Write("~/.codex/session_index.jsonl.lock", "") // Codex leaves this once it has named a session.
		}
		prompts := "~/." + agent + "/history.jsonl"
		if !strings.Contains(h.Read(prompts), heron) {
			t.Fatalf("%s does not have the prompt", prompts)
		}
		if got := h.Try("history", "delete", "--yes", session.ID); got.Code != 0 || got.Stderr != "" {
			t.Fatalf("%+v", got)
		}
		if h.Read(session.Path) != "" || strings.Contains(h.Read(prompts), heron) {
			t.Error("the agent still has its transcript or its prompt")
		}
		databases, _ := filepath.Glob(filepath.Join(filepath.Dir(h.Path(prompts)), "*.sqlite*"))
		for _, file := range databases {
			if strings.Contains(h.Read(file), "heron") {
				t.Errorf("%s still has the prompt", file)
			}
		}
	})
}

func TestAnEphemeralRunStaysOutOfHistory(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Run("run", "--agent", agent, "--ephemeral", heron)
		h.Run("run", "--agent", agent, "--ephemeral", "--print", "--trust", heron)
		if state := h.Run("history", "sync", "--keep", "--json"); !strings.Contains(state, `"files":0`) || !strings.Contains(state, `"copies":0`) {
			t.Errorf("history has %s", state)
		}
	})
}
