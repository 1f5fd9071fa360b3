package hookstore

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// story runs a fold on a clock of its own.
type story struct {
	Fold
	t     rapid.TB
	clock time.Time
	told  []Edge
	// questionIDs lists the questions that the status has shown.
	questionIDs []string
}

func newStory(t rapid.TB) *story {
	s := &story{t: t, clock: time.Unix(1_700_000_000, 0).UTC()}
	return s.then(Tick{})
}

// working begins at a running turn of an agent that shows its input box.
func working(t *testing.T) *story {
	return newStory(t).then(box, hook(agent.HookSession)).wait(time.Second).then(prompt("go"), busy).is(api.StateWorking)
}

func (s *story) then(signals ...Signal) *story {
	for _, signal := range signals {
		s.wait(time.Millisecond)
		if h, ok := signal.(Hook); ok && h.At.IsZero() {
			h.At = s.clock
			signal = h
		}
		s.apply(signal)
	}
	return s
}

func (s *story) apply(signal Signal) {
	s.told = append(s.told, s.Apply(signal, s.clock)...)
	if q := s.Status().Question; q != nil && !slices.Contains(s.questionIDs, q.ID) {
		s.questionIDs = append(s.questionIDs, q.ID)
	}
}

func (s *story) wait(d time.Duration) *story {
	end := s.clock.Add(d)
	for due, _ := s.Deadline(); !due.IsZero() && !due.After(end); due, _ = s.Deadline() {
		if due.Before(s.clock) {
			s.t.Fatalf("a deadline lies in the past")
		}
		s.clock = due
		s.apply(Tick{})
	}
	s.clock = end
	return s
}

func (s *story) is(state api.State) *story {
	s.t.Helper()
	if got := s.Status().State; got != state {
		s.t.Fatalf("the state is %s, want %s", got, state)
	}
	return s
}

func (s *story) asks(text string) api.Question {
	s.t.Helper()
	q := s.is(api.StateQuestion).Status().Question
	if q.Text != text {
		s.t.Fatalf("the question is %q, want %q", q.Text, text)
	}
	return *q
}

func (s *story) count(kind EdgeKind) (n int) {
	for _, e := range s.told {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

var (
	box  = Sight{Box: &agent.Box{}, Activity: agent.Resting}
	busy = Sight{Box: &agent.Box{}, Activity: agent.Busy}
)

func hook(event agent.HookEvent) Hook { return Hook{Hook: agent.Hook{Event: event, Session: "s"}} }

func with(h Hook, change func(*Hook)) Hook {
	change(&h)
	return h
}

func prompt(text string) Hook { return with(hook(agent.HookPrompt), func(h *Hook) { h.Text = text }) }

func command(event agent.HookEvent, subagent, text string) Hook {
	return with(hook(event), func(h *Hook) {
		h.Subagent, h.Tool = subagent, agent.Tool{Name: "Bash", Summary: text}
		h.Asks = []agent.Ask{{Kind: api.KindPermission, Text: text}}
	})
}

func dialog(kind api.QuestionKind, text string, labels ...string) Sight {
	d := &agent.Dialog{Text: text}
	for i, label := range labels {
		d.Choices = append(d.Choices, agent.Choice{Number: i + 1, Option: api.Option{Label: label}})
	}
	agent.CommonWording().SetEffects(d.Finish(kind))
	return Sight{Dialog: d}
}

func permission(text string) Sight { return dialog(api.KindPermission, text, "Yes", "No") }

func unread(text string) Sight { return Sight(agent.Screen{{Text: text, Cursor: true}}.Unread()) }

func report(state api.State) Report { return Report{State: state, Kind: api.KindPermission} }
