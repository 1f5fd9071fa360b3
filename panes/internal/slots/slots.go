// Package slots caps how many agents work at once. Each pane says how it stands,
// and hears whether its next prompt may go. The oldest prompt goes first.
//
// An agent may wait, in its own turn, for a prompt that the cap holds. It gives
// up its slot meanwhile, or neither would ever go on.
package slots

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

// Demand is how a pane stands. The zero value asks for nothing.
type Demand struct {
	// Works is set while its agent works, or is getting a prompt.
	Works bool
	// ReadySince is when its next prompt was queued, if only a slot is missing for that.
	ReadySince time.Time
	// HasTurns is set while it has a turn that has not ended, also one that is held or at a question.
	HasTurns bool
}

// Set is the slots of one server. It is safe for concurrent use. Its zero value has no cap.
type Set struct {
	mu       sync.Mutex
	limit    int // 0 for none
	isPaused bool
	panes    map[string]*entry
	// links counts the calls that are under way from one pane to another. A link
	// outlasts them until both panes rest, since an agent may also wait by polling.
	links map[link]int
}

type entry struct {
	Demand
	hasSlot bool // for the prompt that is ready
	wake    func()
}

func (e *entry) isInLine() bool { return !e.ReadySince.IsZero() && !e.hasSlot }

// A link says that an agent may be waiting for another pane.
type link struct{ from, to string }

// SetLimit changes the cap. A lower one stops nobody who has a slot.
func (s *Set) SetLimit(limit int) {
	s.change(func() { s.limit = limit })
}

// Pause gives out no slots under a cap while isPaused is set. It is for when not all panes can say how they stand.
func (s *Set) Pause(isPaused bool) {
	s.change(func() { s.isPaused = isPaused })
}

// Update takes a pane's demand, and reports whether its prompt must wait. If so,
// wake is called once that has changed. It must not block.
func (s *Set) Update(pane string, demand Demand, wake func()) (mustWait bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e := s.panes[pane]
	if e == nil {
		e = &entry{wake: wake}
		if s.panes == nil {
			s.panes = map[string]*entry{}
		}
		s.panes[pane] = e
	}
	if e.Demand != demand {
		e.hasSlot = e.hasSlot && e.ReadySince.Equal(demand.ReadySince)
		e.Demand = demand
		s.settle(pane)
	}
	return e.isInLine()
}

// Remove forgets a pane, and frees its slot.
func (s *Set) Remove(pane string) {
	s.change(func() { delete(s.panes, pane) })
}

// Link says that a process in one pane has a call under way on the turns of another, until done.
func (s *Set) Link(from, to string) (done func()) {
	l := link{from, to}
	s.change(func() {
		if s.links == nil {
			s.links = map[link]int{}
		}
		s.links[l]++
	})
	return func() { s.change(func() { s.links[l]-- }) }
}

func (s *Set) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	s.settle("")
}

// settle gives out the free slots, and wakes those who get one. The asker is awake already.
func (s *Set) settle(asker string) {
	maps.DeleteFunc(s.links, func(l link, calls int) bool { return calls == 0 && !s.hasTurns(l.from) && !s.hasTurns(l.to) })
	for _, pane := range s.line() {
		if !s.hasRoom() {
			return
		}
		s.panes[pane].hasSlot = true
		if pane != asker {
			s.panes[pane].wake()
		}
	}
}

func (s *Set) hasTurns(pane string) bool { return s.panes[pane] != nil && s.panes[pane].HasTurns }

// line returns the panes that wait for a slot, the oldest prompt first.
func (s *Set) line() (panes []string) {
	for pane, e := range s.panes {
		if e.isInLine() {
			panes = append(panes, pane)
		}
	}
	slices.SortFunc(panes, func(a, b string) int {
		return cmp.Or(s.panes[a].ReadySince.Compare(s.panes[b].ReadySince), cmp.Compare(a, b))
	})
	return panes
}

func (s *Set) hasRoom() bool {
	if s.limit == 0 {
		return true
	}
	stalled := s.stalled()
	taken := 0
	for pane, e := range s.panes {
		if e.hasSlot || e.Works && !stalled[pane] {
			taken++
		}
	}
	return !s.isPaused && taken < s.limit
}

// stalled returns the panes that are in line, and those that may be waiting for one of them at any remove.
func (s *Set) stalled() map[string]bool {
	stalled := map[string]bool{}
	for pane, e := range s.panes {
		stalled[pane] = e.isInLine()
	}
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for l := range s.links {
			if stalled[l.to] && !stalled[l.from] {
				stalled[l.from] = true
				hasGrown = true
			}
		}
	}
	return stalled
}
