package typing

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// pagedList is an agent whose list has a page of models, and then one of efforts where Enter saves a default.
type pagedList struct {
	canKeep bool
	// turnAt is the number of keys after which it begins a turn by itself and asks for a permission, or 0.
	turnAt int

	keys  int
	pages []int // the pointer's row on each page that is open
	// did has all that is not just looking.
	did []string
}

func (l *pagedList) rows(page int) []string {
	return [][]string{{"big", "small"}, {"low", "medium", "high"}}[page]
}

func (l *pagedList) asks() bool { return l.turnAt > 0 && l.keys >= l.turnAt }

func (l *pagedList) scene(now time.Time) Scene {
	scene := Scene{Now: now}
	page := len(l.pages) - 1
	switch {
	case l.asks():
		scene.InTurn = true
		scene.Dialog = &agent.Dialog{Kind: api.KindPermission, Highlighted: -1}
	case page < 0:
		scene.Status = hookstore.Status{Ready: true}
		scene.Box = &agent.Box{}
	default:
		row := l.rows(page)[l.pages[page]]
		scene.Dialog = &agent.Dialog{Kind: api.KindDialog, Text: fmt.Sprint("page ", page), Highlighted: -1}
		scene.Picker = &agent.Picker{Page: "efforts", Row: row, Effort: row, Keeps: l.canKeep}
		if page == 0 {
			scene.Picker = &agent.Picker{Page: "models", Row: row, Model: row, Current: row == "small", Leads: true}
		}
	}
	return scene
}

func (l *pagedList) press(key engine.Input) {
	is := func(name string) bool { return key == chord(name)[0] }
	page := len(l.pages) - 1
	switch {
	case l.asks():
		l.did = append(l.did, fmt.Sprint("a key at the permission: ", key))
	case page < 0 && is("M-p"), page == 0 && is("Enter"):
		l.pages = append(l.pages, 0)
	case page >= 0 && is("Down"):
		l.pages[page] = (l.pages[page] + 1) % len(l.rows(page))
	case page >= 0 && is("Escape"):
		l.pages = l.pages[:page]
	case page == 1 && is("s") && l.canKeep:
		l.did = append(l.did, l.rows(0)[l.pages[0]]+" "+l.rows(1)[l.pages[1]])
		l.pages = nil
	default:
		l.did = append(l.did, fmt.Sprint("a stray key: ", key))
	}
	l.keys++
}

// run has the screen follow each key only after a lag.
func (l *pagedList) run(p Pick, lag time.Duration) error {
	a := &agent.Agent{Label: "It", Keys: agent.Keys{Picker: agent.PickerKeys{Open: "M-p", Keep: "s"}}}
	k := New("p1", a)
	job := k.Pick(&p)
	var unread []engine.Input
	var readAt time.Time
	for now := time.Unix(1, 0); !job.Done; now = now.Add(100 * time.Millisecond) {
		if len(unread) > 0 && !now.Before(readAt) {
			l.press(unread[0])
			unread = unread[1:]
		}
		keys := k.Advance(l.scene(now)).Keys
		keys = slices.DeleteFunc(keys, func(key engine.Input) bool { return key == engine.Paste(mark) }) // A list ignores it.
		if len(keys) > 0 {
			unread = append(unread, keys...)
			readAt = now.Add(lag)
		}
	}
	return job.Err
}

func TestAPickChangesOnlyTheSessionAndClosesTheList(t *testing.T) {
	for _, c := range []struct {
		pick     Pick
		canKeep  bool
		did, err string
	}{
		{Pick{Model: "SMALL", Effort: "high"}, true, "small high", ""},
		{Pick{Effort: "medium"}, true, "small medium", ""},
		{Pick{Model: "big", EffortBefore: "high"}, true, "big high", ""},
		{Pick{Model: "big", EffortBefore: "max"}, true, "big low", ""},
		{Pick{Model: "big", Effort: "max"}, true, "", "does not offer max effort"},
		{Pick{Model: "other"}, true, "", ErrNotListed.Error()},
		{Pick{Model: "small", Effort: "high"}, false, "", ErrNotListed.Error()},
	} {
		for _, lag := range []time.Duration{0, 5 * time.Second} {
			list := &pagedList{canKeep: c.canKeep}
			err := list.run(c.pick, lag)
			if (err == nil) != (c.err == "") || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("%+v, lag %v: error %v, want %q", c.pick, lag, err, c.err)
			}
			if did := strings.Join(list.did, "; "); did != c.did || len(list.pages) > 0 {
				t.Errorf("%+v, lag %v: it did %q, want %q, and left %d pages open", c.pick, lag, did, c.did, len(list.pages))
			}
		}
	}
}

func TestAPickPressesNothingOnceATurnHasBegun(t *testing.T) {
	const keysBeforeTheLast = 5
	for turnAt := 1; turnAt <= keysBeforeTheLast; turnAt++ {
		list := &pagedList{canKeep: true, turnAt: turnAt}
		if err := list.run(Pick{Model: "small", Effort: "high"}, 0); !errors.Is(err, ErrLater) || list.did != nil {
			t.Errorf("with a turn after %d keys: error %v, and it did %q", turnAt, err, list.did)
		}
	}
}
