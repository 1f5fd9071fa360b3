package slots_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/panes/internal/slots"
)

var (
	working = slots.Demand{Works: true, HasTurns: true}
	asking  = slots.Demand{HasTurns: true}
	resting = slots.Demand{}
)

func readySince(second int) slots.Demand {
	return slots.Demand{ReadySince: time.Unix(int64(second), 0), HasTurns: true}
}

// rig knows who waits only from what a pane would hear: the answer to its update, and its wake.
type rig struct {
	slots.Set
	t     *testing.T
	waits map[string]bool
}

func newRig(t *testing.T, limit int) *rig {
	r := &rig{t: t, waits: map[string]bool{}}
	r.SetLimit(limit)
	return r
}

func (r *rig) say(pane string, demand slots.Demand) {
	delete(r.waits, pane)
	if r.Update(pane, demand, func() { delete(r.waits, pane) }) {
		r.waits[pane] = true
	}
}

func (r *rig) wantWaiting(panes string) {
	r.t.Helper()
	if got := strings.Join(slices.Sorted(maps.Keys(r.waits)), " "); got != panes {
		r.t.Errorf("%q wait, want %q", got, panes)
	}
}

func TestTheOldestPromptGoesFirst(t *testing.T) {
	r := newRig(t, 1)
	r.say("a", working)
	r.say("b", readySince(3))
	r.say("c", readySince(2))
	r.say("a", readySince(1)) // It was queued behind the turn that has just ended.
	r.wantWaiting("b c")
	r.say("a", working)
	r.say("a", readySince(4))
	r.wantWaiting("a b")
	r.Remove("c")
	r.wantWaiting("a")
}

func TestASlotIsKeptOnlyForItsOwnPrompt(t *testing.T) {
	r := newRig(t, 1)
	r.say("a", readySince(2))
	r.say("b", readySince(1))
	r.wantWaiting("b")
	r.say("a", readySince(3))
	r.wantWaiting("a")
}

func TestANewCapAppliesAtOnce(t *testing.T) {
	r := newRig(t, 1)
	r.say("a", working)
	r.say("b", readySince(1))
	r.say("c", readySince(2))
	r.SetLimit(2)
	r.wantWaiting("c")
	r.SetLimit(1)
	r.say("a", resting)
	r.wantWaiting("c")
	r.SetLimit(0)
	r.wantWaiting("")
}

func TestAPauseHoldsOnlyUnderACap(t *testing.T) {
	r := newRig(t, 0)
	r.Pause(true)
	r.say("a", readySince(1))
	r.SetLimit(2)
	r.say("b", readySince(2))
	r.wantWaiting("b")
	r.Pause(false)
	r.wantWaiting("")
}

func TestAnAgentThatWaitsForAHeldPromptGivesUpItsSlot(t *testing.T) {
	r := newRig(t, 1)
	r.say("parent", working)
	r.Link("parent", "child")() // It sends, and then polls.
	r.say("child", readySince(1))
	r.wantWaiting("")
	r.say("child", working)
	r.Link("child", "grandchild")()
	r.say("grandchild", readySince(2))
	r.wantWaiting("")
	r.say("grandchild", resting)
	r.say("child", resting)
	r.say("stranger", readySince(3))
	r.wantWaiting("stranger")
}

func TestALinkEndsWithTheTurnsOfBothPanes(t *testing.T) {
	r := newRig(t, 1)
	r.say("parent", working)
	r.Link("parent", "child")()
	r.say("parent", resting)
	r.say("parent", working)
	r.say("child", readySince(1))
	r.wantWaiting("child")
}

func TestAnAgentAtAQuestionTakesNoSlotAndKeepsItsLinks(t *testing.T) {
	r := newRig(t, 1)
	r.say("parent", working)
	r.Link("parent", "child")()
	r.say("other", readySince(1))
	r.say("parent", asking)
	r.wantWaiting("")
	r.say("other", resting)
	r.say("parent", working)
	r.say("child", readySince(2))
	r.wantWaiting("")
}

// Each pane of a random forest sends to its children in its turn, and ends only after them.
func TestAgentsThatWaitForEachOtherAllFinishUnderTheCap(t *testing.T) {
	const size = 12
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		limit := 1 + random.IntN(3)
		r := newRig(t, limit)
		children := map[string][]string{}
		for i := range size {
			parent := ""
			if i > 0 && random.IntN(4) > 0 {
				parent = strconv.Itoa(random.IntN(i))
			}
			children[parent] = append(children[parent], strconv.Itoa(i))
		}
		var open []string
		hasBegun := map[string]bool{}
		clock := 0
		sendToChildren := func(parent string) {
			for _, child := range children[parent] {
				clock++
				r.Link(parent, child)()
				r.say(child, readySince(clock))
				open = append(open, child)
			}
		}
		sendToChildren("")
		for len(open) > 0 {
			var able []string
			for _, pane := range open {
				awaitsChild := slices.ContainsFunc(children[pane], func(child string) bool { return slices.Contains(open, child) })
				if !r.waits[pane] && !awaitsChild {
					able = append(able, pane)
				}
			}
			if len(able) == 0 {
				t.Fatalf("seed %d: nobody can go on; %v wait", seed, r.waits)
			}
			leaves := slices.DeleteFunc(slices.Clone(able), func(pane string) bool { return len(children[pane]) > 0 })
			if len(leaves) > limit {
				t.Fatalf("seed %d: %v work at once under a cap of %d", seed, leaves, limit)
			}
			pane := able[random.IntN(len(able))]
			if hasBegun[pane] {
				r.say(pane, resting)
				open = slices.DeleteFunc(open, func(other string) bool { return other == pane })
				continue
			}
			hasBegun[pane] = true
			r.say(pane, working)
			sendToChildren(pane)
		}
	}
}
