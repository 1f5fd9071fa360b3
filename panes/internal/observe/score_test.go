package observe

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	recordings = "../../../testdata/recordings"
	slack      = 0.75 // seconds by which a change may be early or late
)

type span struct {
	start, end float64
	state      api.State
}

// timeline is the states of a session. Without a screen, readiness and the exit cannot show.
type timeline struct {
	spans  []span
	screen bool
}

func newTimeline(screen bool) *timeline {
	first := api.StateIdle
	if screen {
		first = api.StateStarting
	}
	return &timeline{[]span{{0, math.Inf(1), first}}, screen}
}

func (l *timeline) add(at float64, state api.State) {
	last := &l.spans[len(l.spans)-1]
	if state != last.state && (l.screen || state != api.StateStarting && state != api.StateExited) {
		last.end = at
		l.spans = append(l.spans, span{at, math.Inf(1), state})
	}
}

func (l *timeline) near(state api.State, start, end float64) bool {
	for _, s := range l.spans {
		if s.state == state && s.start-slack <= end && start <= s.end+slack {
			return true
		}
	}
	return false
}

func (l *timeline) String() (text string) {
	for _, s := range l.spans {
		text += fmt.Sprintf(" %.2f %s", s.start, s.state)
	}
	return text
}

// fault is the first way in which shown departs from the truth, or empty.
func fault(truth, shown *timeline) string {
	for _, s := range shown.spans {
		if !truth.near(s.state, s.start, s.start) {
			return fmt.Sprintf("%s at %.2f s was never true", s.state, s.start)
		}
	}
	for _, want := range truth.spans {
		if want.end-want.start >= slack && !shown.near(want.state, want.start, want.end) {
			return fmt.Sprintf("%s at %.2f s was never shown", want.state, want.start)
		}
		for _, got := range shown.spans {
			if since := max(got.start, want.start+slack); got.state != want.state && since < min(got.end, want.end-slack) {
				return fmt.Sprintf("%s at %.2f s, but %s since %.2f s", got.state, since, want.state, want.start)
			}
		}
	}
	return ""
}

// scenario is a recording with its truth.
type scenario struct {
	*Recording
	name       string
	definition *agent.Agent
	truth      *timeline
}

func loadScenario(t testing.TB, name string) scenario {
	t.Helper()
	dir := filepath.Join(recordings, name)
	recording, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	s := scenario{recording, name, builtin.Agents().Named(filepath.Dir(name)), newTimeline(recording.cols > 0)}
	lines, err := readPart(filepath.Join(dir, "truth.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range filledLines(lines) {
		var change struct {
			T     float64
			State api.State
		}
		if err := json.Unmarshal(line, &change); err != nil {
			t.Fatal(err)
		}
		s.truth.add(change.T, change.State)
	}
	return s
}

func eachScenario(t *testing.T, test func(*testing.T, scenario)) {
	t.Parallel()
	found := 0
	for _, name := range builtin.Agents().Names() {
		entries, _ := os.ReadDir(filepath.Join(recordings, name))
		for _, entry := range entries {
			found++
			t.Run(name+"/"+entry.Name(), func(t *testing.T) { test(t, loadScenario(t, name+"/"+entry.Name())) })
		}
	}
	if found == 0 {
		t.Fatal("no recordings")
	}
}

// result is what a replay showed.
type result struct {
	*timeline
	edges   []hookstore.Edge
	last    hookstore.Status
	reasons string
	// questionIDs has an entry for each time that a question opened.
	questionIDs []string
	// story has the questions as they opened and the turns' ends, in words.
	story []string
}

func (r *result) note(c Change) {
	r.add(c.At.Seconds(), c.Status.State)
	r.edges = append(r.edges, c.Edges...)
	for _, edge := range c.Edges {
		if edge.Kind == hookstore.TurnEnded {
			r.story = append(r.story, describeEnd(edge))
		}
	}
	if q := c.Status.Question; q != nil && q.ID != questionID(r.last) {
		r.questionIDs = append(r.questionIDs, q.ID)
		r.story = append(r.story, describe(q))
	}
	r.last = c.Status
	if c.Reason != nil {
		r.reasons += fmt.Sprintf("%7.3f %-8s %-7s %s\n", c.At.Seconds(), c.Reason.State, c.Reason.Source, c.Reason.Text)
	}
}

func (s scenario) replay() *result {
	r := &result{timeline: newTimeline(s.truth.screen)}
	s.Replay(s.definition, r.note)
	return r
}

func (r *result) of(kind hookstore.EdgeKind) (edges []hookstore.Edge) {
	for _, e := range r.edges {
		if e.Kind == kind {
			edges = append(edges, e)
		}
	}
	return edges
}

// judge fails the test unless the result is true, or is known not to be.
func (s scenario) judge(t *testing.T, r *result, untellable map[string]string) {
	t.Helper()
	problem := fault(s.truth, r.timeline)
	if why, known := untellable[s.name]; known && problem == "" {
		t.Errorf("right after all, though %s", why)
	} else if !known && problem != "" {
		t.Errorf("%s\ntruth:%s\nshown:%s\n%s", problem, s.truth, r.timeline, r.reasons)
	}
	r.checkEdges(t)
}

func (r *result) checkEdges(t *testing.T) {
	t.Helper()
	inTurn := false
	for _, e := range r.edges {
		if e.Kind == hookstore.PromptTaken {
			continue
		}
		if inTurn == (e.Kind == hookstore.TurnStarted) {
			t.Fatalf("%s is out of place in %v", e.Kind, r.edges)
		}
		inTurn = !inTurn
	}
	for i, id := range r.questionIDs {
		if slices.Contains(r.questionIDs[:i], id) {
			t.Fatalf("the question %s opened twice in %v", id, r.questionIDs)
		}
	}
}

func TestScoringFindsEachKindOfFault(t *testing.T) {
	line := func(changes ...span) *timeline {
		l := newTimeline(false)
		for _, c := range changes {
			l.add(c.start, c.state)
		}
		return l
	}
	working, done := span{start: 1, state: api.StateWorking}, span{start: 5, state: api.StateDone}
	for name, shown := range map[string]*timeline{
		"a flash": line(working, span{start: 3, state: api.StateIdle}, span{start: 3.01, state: api.StateWorking}, done),
		"late":    line(working, span{start: 6, state: api.StateDone}),
		"missing": line(working),
	} {
		if fault(line(working, done), shown) == "" {
			t.Errorf("%s passed", name)
		}
	}
}
