// Package inbox says what in a pane waits for a person. It is plain data, and
// has no clock and no lock.
//
// An item follows from the pane's description, and lasts until that shows it to
// be dealt with. Each pane stores a [Ledger] with the ids and the marks of its
// items, and none of their text. So the pane's own machine is the one authority,
// and the items go wherever the description goes.
//
//	ledger.go  the entries, and a person's marks on them
//	rules.go   when each kind of item begins and ends
//	words.go   an item's text, and a list in one line
//	list.go    the items of many panes, in order
//	absence.go how long the person was away
package inbox

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// maxSnooze is the longest that an item can be put off.
const maxSnooze = 365 * 24 * time.Hour

// Ledger is a pane's items. Its methods return a new one and leave the old as it
// was, so it can be shared. The json tags are a file format.
type Ledger struct {
	Entries []Entry `json:"entries,omitempty"`
	// Last is the number of the newest entry. Numbers follow the clock, so that
	// none comes twice even if a crash has undone a save.
	Last int64 `json:"last,omitempty"`
}

// Entry is what is stored of an item. A dismissed one stays while its cause does.
type Entry struct {
	Number int64        `json:"number"`
	Kind   api.ItemKind `json:"kind"`
	// About tells its cause from the next of the same kind.
	About string    `json:"about"`
	Since time.Time `json:"since"`

	Unread bool `json:"unread,omitempty"`
	// Flagged is set if a person marked it unread, which a look at the pane does not undo.
	Flagged      bool      `json:"flagged,omitempty"`
	Dismissed    bool      `json:"dismissed,omitempty"`
	SnoozedUntil time.Time `json:"snoozedUntil,omitzero"`
}

func (e Entry) cause() cause { return cause{e.Kind, e.About} }

func (e Entry) id(pane string) string { return pane + "-" + strconv.FormatInt(e.Number, 36) }

// PaneOf returns the pane of the item with that id.
func PaneOf(id string) (pane string, ok bool) {
	dash := strings.LastIndex(id, "-")
	if dash < 1 {
		return "", false
	}
	return id[:dash], true
}

// Follow brings the ledger up to date. It also returns the ids of the items that
// should call a person now, though no change of the pane's state says so.
func (l Ledger) Follow(f Facts) (next Ledger, reminders []string) {
	causes := f.causes()
	kept, lostUnmerged := l.standing(f, causes)
	next = Ledger{Entries: kept, Last: l.Last}

	for _, c := range causes {
		if slices.ContainsFunc(next.Entries, func(e Entry) bool { return e.cause() == c }) {
			continue
		}
		e := next.add(c, f.Now)
		if f.beginsSilently(c) {
			reminders = append(reminders, e.id(f.Pane.ID))
		}
	}

	// A person who has merged the work has dealt with the turn that made it.
	isDealtWith := lostUnmerged && f.isMergedByPerson()
	for i := range next.Entries {
		e := &next.Entries[i]
		if isDealtWith && e.Kind == api.ItemDone {
			e.dismiss()
		}
		if clock.Due(e.SnoozedUntil, f.Now) {
			e.SnoozedUntil = time.Time{}
			e.Unread = true
			reminders = append(reminders, e.id(f.Pane.ID))
		}
	}
	if f.Looking {
		next = next.Seen()
	}
	return next, reminders
}

// standing returns the entries that stay, and whether one for unmerged work is among those that go.
func (l Ledger) standing(f Facts, causes []cause) (kept []Entry, lostUnmerged bool) {
	for _, e := range l.Entries {
		if slices.Contains(causes, e.cause()) || f.outlasts(e) {
			kept = append(kept, e)
		} else if e.Kind == api.ItemUnmerged {
			lostUnmerged = true
		}
	}
	return kept, lostUnmerged
}

// add is only for a ledger that is not shared yet.
func (l *Ledger) add(c cause, now time.Time) Entry {
	l.Last = max(l.Last+1, now.UnixMilli())
	// Unmerged work is no news: it comes with a finished turn.
	e := Entry{Number: l.Last, Kind: c.kind, About: c.about, Since: now.Round(0), Unread: c.kind != api.ItemUnmerged}
	l.Entries = append(l.Entries, e)
	return e
}

// Deadline is when the next snooze ends, or zero.
func (l Ledger) Deadline() (first time.Time) {
	for _, e := range l.Entries {
		first = clock.Earliest(first, e.SnoozedUntil)
	}
	return first
}

// HasUnseen reports whether [Ledger.Seen] would change anything.
func (l Ledger) HasUnseen() bool {
	return slices.ContainsFunc(l.Entries, func(e Entry) bool { return e.Unread && !e.Flagged })
}

// Seen is for a look at the pane, which reads its items and removes none.
func (l Ledger) Seen() Ledger {
	l.Entries = slices.Clone(l.Entries)
	for i, e := range l.Entries {
		l.Entries[i].Unread = e.Flagged
	}
	return l
}

// Mark puts a mark on one item of the pane with that id.
func (l Ledger) Mark(pane string, params api.MarkParams, now time.Time) (Ledger, error) {
	i := slices.IndexFunc(l.Entries, func(e Entry) bool { return e.id(pane) == params.Item })
	if i < 0 {
		return l, api.Errorf(api.CodeNotFound, "pane %s has no such item in the inbox; it may have been dealt with", pane)
	}
	e := l.Entries[i]
	switch params.Mark {
	case api.MarkDismissed:
		e.dismiss()
	case api.MarkRead:
		e.read()
	case api.MarkUnread:
		e.Unread = true
		e.Flagged = true
		e.Dismissed = false
		e.SnoozedUntil = time.Time{}
	case api.MarkSnoozed:
		if params.Seconds <= 0 || params.Seconds > maxSnooze.Seconds() {
			return l, api.Errorf(api.CodeUsage, "a snooze must last some time, and at most 365 days")
		}
		e.read()
		e.Dismissed = false
		e.SnoozedUntil = now.Round(0).Add(time.Duration(params.Seconds * float64(time.Second)))
	default:
		return l, api.Errorf(api.CodeUsage, "an item can be dismissed, snoozed, read or unread, not %.40q", params.Mark)
	}
	l.Entries = slices.Clone(l.Entries)
	l.Entries[i] = e
	return l, nil
}

func (e *Entry) read() {
	e.Unread = false
	e.Flagged = false
}

func (e *Entry) dismiss() {
	e.read()
	e.Dismissed = true
	e.SnoozedUntil = time.Time{}
}

// Items describes the entries that are not dismissed.
func (l Ledger) Items(f Facts) []api.Item {
	items := []api.Item{}
	for _, e := range l.Entries {
		if e.Dismissed {
			continue
		}
		item := api.Item{ID: e.id(f.Pane.ID), Pane: f.Pane.ID, Kind: e.Kind, Text: f.text(e.cause()), Since: e.Since, Name: f.Pane.Name, Unread: e.Unread}
		if !e.SnoozedUntil.IsZero() {
			item.SnoozedUntil = &e.SnoozedUntil
		}
		if e.Kind == api.ItemLimited && f.Pane.ContinuesAt != nil { // It needs nobody, unless that fails.
			item.SnoozedUntil = f.Pane.ContinuesAt
		}
		items = append(items, item)
	}
	return items
}
