package turns

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Snapshot is a whole queue. Version 1 of a pane's file holds one, and a journal begins with one.
type Snapshot struct {
	Count   int    `json:"count"`
	Queue   []Turn `json:"queue,omitempty"`
	Running *Turn  `json:"running,omitempty"`
	Ended   []Turn `json:"ended,omitempty"`
	// CutOff repeats what the last turn says, for a release that comes back after an upgrade has failed.
	CutOff bool `json:"cutOff,omitempty"`
	// Leftover is a prompt of hailmux's that an interrupt or a failure may have left in the input box.
	Leftover string `json:"leftover,omitempty"`
}

// Snapshot returns a copy of the queue.
func (q *Queue) Snapshot() Snapshot {
	s := Snapshot{Count: q.count}
	if t := q.Unfinished(); t != nil && q.running == nil {
		s.CutOff = t.CutOff
	}
	for _, t := range q.waiting {
		s.Queue = append(s.Queue, *t)
	}
	if q.running != nil {
		s.Running = new(*q.running)
	}
	for _, t := range q.ended {
		s.Ended = append(s.Ended, *t)
	}
	return s
}

// Restore returns the queue that a snapshot and the entries after it describe.
// It also returns what hailmux may have left in the input box.
func Restore(s Snapshot, entries []Turn, now time.Time) (q *Queue, leftover string) {
	q = &Queue{count: s.Count}
	for _, t := range s.Queue {
		q.waiting = append(q.waiting, &t)
	}
	if s.Running != nil {
		q.running = new(*s.Running)
	}
	for _, t := range s.Ended {
		q.ended = append(q.ended, &t)
	}
	leftover = s.Leftover
	for _, entry := range entries {
		text := q.replay(entry)
		if entry.Ours && (entry.State == api.TurnInterrupted || entry.State == api.TurnFailed) {
			leftover = text
		} else if entry.State == api.TurnRunning {
			leftover = ""
		}
	}
	if t := last(q.ended, func(t *Turn) bool { return t.StartedAt != nil }); t != nil {
		q.readUntil = *t.StartedAt
	}
	if t := q.running; t != nil { // Nobody could read its transcript while no server ran.
		t.waitsFrom = now
	}
	if t := q.running; t != nil && t.Ours { // An interrupt may yet put it back.
		leftover = t.Text
	}
	if t := q.Sending(); t != nil {
		leftover = t.Text
		t.waitsFrom = now
		if !t.Submitted {
			q.Requeue(t)
		}
	}
	return q, leftover
}

// replay puts a turn where its entry says, and returns its text.
func (q *Queue) replay(entry Turn) (text string) {
	number, _ := strconv.Atoi(strings.TrimPrefix(entry.ID, "t"))
	q.count = max(q.count, number)

	t := q.ByID(entry.ID)
	switch {
	case t == nil:
		t = &entry
	case t.State.Ended():
		return "" // an outcome is final
	default:
		if t.IsScheduled() && !entry.IsScheduled() { // It took its place in the queue only then.
			q.dequeue(t)
		}
		entry.Text = cmp.Or(entry.Text, t.Text)
		*t = entry
	}
	text = t.Text

	if !t.State.Ended() && t.State != api.TurnRunning {
		if !slices.Contains(q.waiting, t) {
			q.enqueue(t)
		}
		return text
	}
	q.dequeue(t)
	if t.State == api.TurnRunning {
		q.running = t
		return text
	}
	if q.running == t {
		q.running = nil
	}
	q.keep(t)
	return text
}
