package pane

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// quietSet is a set in which nobody looks at the panes.
type quietSet struct{ Set }

func (quietSet) Caller(context.Context) string { return "" }
func (quietSet) Changed()                      {}
func (quietSet) Looking(string) bool           { return false }
func (quietSet) Saving(string) func(error)     { return func(error) {} }

func newShared(t *testing.T) *Shared {
	dir := t.TempDir()
	ignore := func(error) {}
	events, err := hookstore.OpenLog(filepath.Join(dir, "events.jsonl"), ignore)
	if err != nil {
		t.Fatal(err)
	}
	shared := &Shared{
		Dirs:    home.Dirs{State: dir},
		Config:  config.Open(filepath.Join(dir, "config.toml"), nil),
		Store:   store.New(filepath.Join(dir, "panes"), ignore),
		Screens: &store.Screens{Dir: filepath.Join(dir, "screens"), LogDir: filepath.Join(dir, "output"), Trouble: ignore},
		Events:  events,
		Set:     quietSet{},
	}
	shared.Checkouts.Timelines = timeline.NewSet(shared.Dirs, ignore)
	return shared
}

// load returns a stored pane that has no process, once it has been saved or has failed to be.
func load(t *testing.T, shared *Shared, conversation string) *Pane {
	p, notice, err := Load(shared, store.Pane{ID: "p1", Cols: 80, Rows: 24, Conversation: []byte(conversation)})
	if err != nil || notice != "" {
		t.Fatal(notice, err)
	}
	t.Cleanup(shared.Store.Sync)
	t.Cleanup(func() { _ = p.betweenSaves(func() { p.saver.closed = true }) })
	p.do(func() { p.opened = true })
	p.flush()
	return p
}

func TestAPromptWaitsUntilTheRecordLeavesItsTurnsToTheJournal(t *testing.T) {
	shared := newShared(t)
	blocker := filepath.Join(shared.Dirs.State, "panes")
	if err := os.WriteFile(blocker, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p := load(t, shared, `{"version":1,"status":{"State":"done"},"ledger":{"count":1,"queue":[{"turn":"t1","state":"queued","text":"hi","ours":true}]}}`)
	if held := p.Snapshot().Info.HeldBy; held != api.HeldByDisk {
		t.Errorf("while a crash would bring back the old record's queue, the prompt is held by %q", held)
	}

	if err := os.Remove(blocker); err != nil {
		t.Fatal(err)
	}
	if err := p.Rename("saved again"); err != nil {
		t.Fatal(err)
	}
	if held := p.Snapshot().Info.HeldBy; held != "" {
		t.Errorf("once the record is stored, the prompt is held by %q", held)
	}
}

func TestAChangeThatCannotBeSavedIsNoSuccess(t *testing.T) {
	shared := newShared(t)
	if err := os.WriteFile(filepath.Join(shared.Dirs.State, "panes"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p := load(t, shared, `{"version":1,"status":{"State":"done"},"ledger":{"count":1,"queue":[{"turn":"t1","state":"queued","text":"hi","ours":true}]}}`)
	if _, err := p.Queue(t.Context(), api.QueueParams{}); err != nil {
		t.Errorf("listing the queue failed: %v", err)
	}
	_, clearErr := p.Queue(t.Context(), api.QueueParams{Action: api.QueueClear})
	for call, err := range map[string]error{"clear": clearErr, "rename": p.Rename("new")} {
		if err == nil || !strings.Contains(err.Error(), "cannot be saved") {
			t.Errorf("the error of the %s is %v", call, err)
		}
	}
}

func TestAnErasureFailsUntilTheRecordIsWrittenAnew(t *testing.T) {
	shared := newShared(t)
	p := load(t, shared, "")
	p.do(func() { p.record.Session.ID = "s" })
	p.flush()
	shared.Store.Sync()
	record := filepath.Join(shared.Store.Dir(), "p1.json")
	if err := errors.Join(os.RemoveAll(record), os.Mkdir(record, 0o700)); err != nil {
		t.Fatal(err)
	}
	erasures := []api.Erasure{{Session: "s"}}
	if err := p.Erase(erasures); err == nil {
		t.Error("it succeeds, though the record cannot be written")
	}

	if err := os.Remove(record); err != nil {
		t.Fatal(err)
	}
	if err := p.Erase(erasures); err != nil {
		t.Error(err)
	}
}
