package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/vault"
)

func TestTheServerIndexesAndKeepsALargeBacklogUnasked(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	id := h.Past("claude", 0, "remember the heron")
	paths, _ := filepath.Glob(h.Path("~/.claude/projects/*/" + id + ".jsonl"))
	padding := strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 100)
	h.Write(paths[0], h.Read(paths[0])+padding+`{"type":"user","message":{"content":"egret"}}`+"\n")
	if err := os.Chtimes(paths[0], time.Time{}, time.Now().AddDate(0, 0, -40)); err != nil {
		t.Fatal(err)
	}
	h.Run("server", "start")
	h.Eventually("the end of the transcript is indexed", func() bool {
		found, err := testkit.Call(h, api.HistorySearch, api.SearchParams{Query: api.Query{Text: "egret", Typing: true}})
		return err == nil && len(found.Sessions) == 1
	})
	h.Eventually("it has a copy", func() bool {
		info, err := os.Stat(filepath.Join(h.Dirs.Data, "kept-1", paths[0]+".zst"))
		return err == nil && time.Since(info.ModTime()) > time.Hour
	})

	if err := os.Remove(paths[0]); err != nil {
		t.Fatal(err)
	}
	if got := h.Run("history", "search", "heron"); !strings.Contains(got, "[kept copy]") {
		t.Fatalf("after the purge: %s", got)
	}
	if got := h.Run("send", h.Run("resume", id), "[recall]", "--wait"); got != "first prompt: remember the heron" {
		t.Errorf("the resumed session answers %q", got)
	}
}

func TestCopiesCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Configure("[vault]\nkeep_copies = false\n")
	h.Past("claude", 0, "hello")
	var health vault.Health
	if h.JSON(&health, "history", "sync", "--keep", "--json"); health.Sessions != 1 || health.Copies != 0 {
		t.Errorf("%+v", health)
	}
}

func TestAPaneWithARootOfItsOwnIsFoundKeptAndResumed(t *testing.T) {
	t.Parallel()
	for _, a := range testkit.Agents() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			h := testkit.New(t)
			h.Run("server", "start")
			variable, usual := a.HomeVar, h.Getenv(a.HomeVar)
			h.Setenv(variable, filepath.Dir(h.Write("~/second/note", "")))
			pane := h.Open(a.Name, "--trust")
			h.Setenv(variable, usual)
			h.Run("send", pane, "remember the heron", "--wait")
			var page api.Page
			h.Eventually("a command without the variable finds it", func() bool {
				h.JSON(&page, "history", "search", "heron", "--json")
				return len(page.Sessions) == 1
			})
			h.Eventually("it has a copy", func() bool {
				_, err := os.Stat(filepath.Join(h.Dirs.Data, "kept-1", page.Sessions[0].Path+".zst"))
				return err == nil && strings.Contains(page.Sessions[0].Path, "/second/")
			})
			h.Run("close", pane)
			if got := h.Run("send", h.Run("resume", page.Sessions[0].ID), "[recall]", "--wait"); got != "first prompt: remember the heron" {
				t.Errorf("the resumed session answers %q", got)
			}
		})
	}
}

func TestAnotherHostsSessionIsFoundAndResumedAtOnce(t *testing.T) {
	t.Parallel()
	near, far := testkit.NewLinked(t)
	id := far.Past("codex", time.Hour, "mind the walrus", "and the carpenter")
	near.Run("server", "start")
	near.Eventually("the host is searched", func() bool { return strings.Contains(near.Run("history", "search", "walrus"), "far:"+id) })
	if got := near.Run("history", "show", id[:13]); !strings.Contains(got, "and the carpenter") {
		t.Errorf("it shows %q", got)
	}
	term := near.Attach("history")
	term.Type("project:/ walr\r") // Enter comes before the host's answer
	near.AwaitPane("far:p1", "continue it there", func(p api.Pane) bool { return string(p.SessionID) == id && p.Host == "far" })
}
