package timeline

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/git/snapshot"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// version is that of the ledger, and of the object store beside it. The json tags in this file are its format.
const version = 1

func ledgerFile(dir string) versioned.File {
	return versioned.File{Path: filepath.Join(dir, "timeline.json"), Version: version, Unsynced: true}
}

// ledger is all that is stored of a checkout, besides the snapshots themselves.
type ledger struct {
	Top    []byte              `json:"top"` // as bytes, since a path need not be UTF-8
	UsedAt time.Time           `json:"usedAt"`
	Panes  map[string]*paneLog `json:"panes"`
	// HasLeftovers is set if the store may hold what only a forgotten pane has needed.
	HasLeftovers bool `json:"hasLeftovers,omitempty"`
}

// paneLog is what one pane did in the checkout. Its lists have the oldest first.
type paneLog struct {
	// Session is the start of its first turn. Partial is set if it had to be a later moment.
	Session  mark       `json:"session,omitzero"`
	Partial  bool       `json:"partial,omitempty"`
	Turns    []*turn    `json:"turns,omitempty"`
	Restores []*restore `json:"restores,omitempty"`
	Reviewed mark       `json:"reviewed,omitzero"`
	Viewed   []string   `json:"viewed,omitempty"`
}

// mark is a snapshot that something counts from.
type mark struct {
	Snapshot snapshot.ID `json:"snapshot"`
	At       time.Time   `json:"at"`
}

type turn struct {
	ID        string    `json:"id"`
	StartedAt time.Time `json:"startedAt"`
	Ended     bool      `json:"ended,omitempty"`
	// Failure says why Start or End is missing.
	Start   snapshot.ID `json:"start,omitempty"`
	End     snapshot.ID `json:"end,omitempty"`
	Failure string      `json:"failure,omitempty"`
	// Head is the commit that was checked out at the start, if there was one.
	Head             string `json:"head,omitempty"`
	BroughtInCommits bool   `json:"broughtInCommits,omitempty"`

	Changed    bool     `json:"changed,omitempty"`
	LateStart  bool     `json:"lateStart,omitempty"`
	LateEnd    bool     `json:"lateEnd,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
	Undone     bool     `json:"undone,omitempty"`

	// isWatched is set once a pane of this server has said that it runs.
	isWatched bool
	// paths are the files that it changed. They are nil until somebody asks.
	paths []string
}

// restore is an undo, a revert or a forced redo that can be reversed.
type restore struct {
	Turn   string      `json:"turn,omitempty"` // "" for a hunk
	At     time.Time   `json:"at"`
	Before snapshot.ID `json:"before"`
	After  snapshot.ID `json:"after"`
	// Forced is set if Before may have the only copy of somebody's edits.
	Forced bool `json:"forced,omitempty"`
}

// of returns a pane's log, which it adds if need be.
func (l *ledger) of(pane string) *paneLog {
	if l.Panes[pane] == nil {
		l.Panes[pane] = &paneLog{}
	}
	return l.Panes[pane]
}

// closedPanes names the log that has the forced restores of panes which are gone.
const closedPanes = "closed"

// forget drops a pane's log, but not the edits that it has set aside.
func (l *ledger) forget(pane string) {
	if pane == closedPanes || l.Panes[pane] == nil {
		return
	}
	l.HasLeftovers = true
	for _, r := range l.of(pane).Restores {
		if r.Forced {
			kept := l.of(closedPanes)
			kept.Restores = appendLast(kept.Restores, r, maxRestores)
		}
	}
	delete(l.Panes, pane)
}

// running returns the turns that have not ended, by pane.
func (l *ledger) running() map[string]*turn {
	running := map[string]*turn{}
	for pane, log := range l.Panes {
		for _, t := range log.Turns {
			if !t.Ended {
				running[pane] = t
			}
		}
	}
	return running
}

func (l *paneLog) find(id string) *turn {
	if i := slices.IndexFunc(l.Turns, func(t *turn) bool { return t.ID == id }); i >= 0 {
		return l.Turns[i]
	}
	return nil
}

func (l *paneLog) remove(id string) {
	l.Turns = slices.DeleteFunc(l.Turns, func(t *turn) bool { return t.ID == id })
}

// snapshots lists all that the ledger names.
func (l *ledger) snapshots() []snapshot.ID {
	var ids []snapshot.ID
	for _, log := range l.Panes {
		ids = append(ids, log.Session.Snapshot, log.Reviewed.Snapshot)
		for _, t := range log.Turns {
			ids = append(ids, t.Start, t.End)
		}
		for _, r := range log.Restores {
			ids = append(ids, r.Before, r.After)
		}
	}
	return ids
}

// appendLast adds an item, and keeps the last n.
func appendLast[T any](list []T, item T, n int) []T {
	return append(list[max(0, len(list)-n+1):], item)
}
