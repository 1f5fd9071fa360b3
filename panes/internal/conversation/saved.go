package conversation

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

const savedVersion = 1

// saved is the part of a conversation that is stored in its pane's file.
type saved struct {
	Version int `json:"version"`
	// Turns is set in version 1 of that file. Later ones leave the turns to the journal.
	Turns      *turns.Snapshot  `json:"ledger,omitempty"`
	Status     hookstore.Status `json:"status"`
	Asked      *api.Question    `json:"asked,omitempty"`
	Trouble    *api.Failure     `json:"trouble,omitempty"`
	Stashed    bool             `json:"stashed,omitempty"`
	Trusting   bool             `json:"trusting,omitempty"`
	Notices    []string         `json:"notices,omitempty"`
	LimitWait  limitWait        `json:"limitWait,omitzero"`
	LeftBehind string           `json:"leftBehind,omitempty"`
	Keyboard   typing.Saved     `json:"keyboard,omitzero"`
	Tracker    json.RawMessage  `json:"observer,omitempty"`

	SuspendedFrom api.State            `json:"suspendedFrom,omitempty"`
	FreeSince     map[string]time.Time `json:"freeSince,omitempty"`
}

type savedTracker struct {
	Fold *hookstore.Fold `json:"Fold"`
	// Edges are those that a server of version 1 had not entered in its turns yet.
	Edges []hookstore.Edge `json:"Untold,omitempty"`
}

// earlierServer is what is kept for the process that a restored pane may still have.
type earlierServer struct {
	saved
	leftover string
}

// Save returns the conversation for [Restore]. The turns are in it only on request.
func (c *Conversation) Save(withTurns bool) json.RawMessage {
	s := saved{Version: savedVersion, Status: c.status, Asked: c.asked, Trouble: c.trouble, Trusting: c.trusting, Notices: c.notices}
	s.LimitWait = c.limitWait
	s.LeftBehind = c.leftBehind
	s.SuspendedFrom = c.suspendedFrom
	s.FreeSince = c.slot.freeSince
	if withTurns {
		s.Turns = new(c.Turns())
	}
	if a := c.agent; a != nil {
		s.Stashed = a.keyboard.Stashed
		s.Keyboard = a.keyboard.Save()
		s.Tracker, _ = json.Marshal(savedTracker{Fold: &a.tracker.Fold}) // plain data always encodes
	}
	data, _ := json.Marshal(s)
	return data
}

// HasTurns reports whether there is anything for a journal.
func (c *Conversation) HasTurns() bool { return c.queue.HasTurns() }

// Turns returns a copy of the queue, for the start of a journal.
func (c *Conversation) Turns() turns.Snapshot {
	snapshot := c.queue.Snapshot()
	if c.agent != nil && c.queue.Running() == nil {
		snapshot.Leftover = c.agent.keyboard.Leftover
	}
	return snapshot
}

// Restore returns a stored conversation, with no process. It loads the journal
// unless the turns are in data. If that is damaged, the error says so, and the
// conversation has no turns. After any other error there is no conversation,
// since its first save would replace a journal that may be whole.
func Restore(pane string, data json.RawMessage, load func() (turns.Snapshot, []turns.Turn, error), now time.Time) (*Conversation, error) {
	c := New(pane, now)
	var s saved
	if err := checkNotNewer(pane, data); err != nil {
		return nil, err
	}
	if len(data) == 0 { // The record was made anew, and the journal may have outlived the old one.
		s.Status = c.status
	} else if err := json.Unmarshal(data, &s); err != nil || s.Version != savedVersion {
		slog.Warn("a pane's saved state cannot be read, so it is learnt anew", "pane", pane, "cause", err)
		s = saved{Status: c.status}
	}
	snapshot, entries, err := storedTurns(s, load)
	if err != nil {
		err = fmt.Errorf("the turns of pane %s: %w", pane, err)
	}
	if err != nil && !errors.Is(err, versioned.ErrDamaged) {
		return nil, err
	}
	c.earlier = &earlierServer{saved: s}
	c.queue, c.earlier.leftover = turns.Restore(snapshot, entries, now)
	c.status = s.Status
	c.asked = s.Asked
	c.trouble = s.Trouble
	c.trusting = s.Trusting
	c.notices = s.Notices
	c.limitWait = s.LimitWait
	c.leftBehind = s.LeftBehind
	c.suspendedFrom = s.SuspendedFrom
	c.slot.freeSince = s.FreeSince
	if c.status.State != api.StateExited {
		c.status.State = api.StateSuspended
	}
	return c, err
}

func storedTurns(s saved, load func() (turns.Snapshot, []turns.Turn, error)) (turns.Snapshot, []turns.Turn, error) {
	if s.Turns == nil {
		return load()
	}
	// Version 1 did not note the submit key, so one may have followed any paste.
	for i := range s.Turns.Queue {
		t := &s.Turns.Queue[i]
		t.Submitted = t.State == api.TurnSending
	}
	return *s.Turns, nil, nil
}

// takeOver goes on with the process that an earlier server followed.
func (c *Conversation) takeOver(earlier *earlierServer) {
	a := c.agent
	c.earlier = nil
	c.status.State = earlier.Status.State
	// Version 1, which has the turns in it, did not save whether somebody had typed.
	if earlier.Turns != nil && earlier.Status.Draft != "" && earlier.leftover == "" {
		earlier.Keyboard.Drafted = true
	}
	a.keyboard.Restore(earlier.Keyboard, c.now)
	a.keyboard.Stashed = earlier.Stashed
	a.keyboard.Leftover = earlier.leftover

	tracker := savedTracker{Fold: &a.tracker.Fold}
	if err := json.Unmarshal(earlier.Tracker, &tracker); err != nil {
		slog.Warn("an agent's saved state cannot be read, so it is learnt anew", "pane", c.pane, "cause", err)
	}
	c.takeEdges(tracker.Edges)
	a.tracker.Apply(hookstore.Gap{}, c.now)
	a.tracker.Scan(c.now)
}

// checkNotNewer fails if a newer hailmux saved the conversation or its fold.
// To learn either anew, as is done for a damaged one, would overwrite it.
func checkNotNewer(pane string, data json.RawMessage) error {
	fold := gjson.GetBytes(data, "observer.Fold").Raw
	foldErr := json.Unmarshal([]byte(fold), new(hookstore.Fold))
	if gjson.GetBytes(data, "version").Int() > savedVersion || errors.Is(foldErr, versioned.ErrNewer) {
		return fmt.Errorf("the state of pane %s %w; this one is older", pane, versioned.ErrNewer)
	}
	return nil
}
