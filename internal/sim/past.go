package sim

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// pastStepTime keeps the records of a past session in order by their times.
const pastStepTime = time.Millisecond

// Past is a finished session.
type Past struct {
	Cwd     string
	Age     time.Duration
	Prompts []string
}

// Write saves the session's transcript under home, as the agent would have,
// and returns its id. No tool or hook is run.
func (p Past) Write(a *agent.Agent, home string, playbook Playbook) (string, error) {
	s, err := newSession(a, nil, p.Cwd, []string{"HOME=" + home})
	if err != nil {
		return "", err
	}
	clear(s.Hooks)
	clock := time.Now().Add(-p.Age)
	s.Now = func() time.Time { return clock }
	if err := s.open(); err != nil {
		return "", err
	}
	for _, prompt := range p.Prompts {
		topic, steps := playbook(prompt)
		s.Topic = cmp.Or(s.Topic, topic)
		s.Turn = uuid.NewString()
		s.emit(dialect.Event{Kind: dialect.Prompted, Text: prompt})
		var answer string
		for _, step := range steps {
			clock = clock.Add(pastStepTime)
			if pieces, _ := step.Speech(p.Prompts[0]); len(pieces) > 0 {
				answer = strings.Join(pieces, "")
				s.emit(dialect.Event{Kind: dialect.Said, Text: answer})
			}
			if step.Verb == script.Run || step.Verb == script.Write {
				call := newCall(step, p.Cwd)
				call.Output = cmp.Or(step.Output, "ok")
				s.emit(dialect.Event{Kind: dialect.Calling, Call: call})
				s.emit(dialect.Event{Kind: dialect.Returned, Call: call})
			}
		}
		s.emit(dialect.Event{Kind: dialect.Finished, Text: answer})
	}
	if s.Err != nil {
		return "", s.Err
	}
	return s.ID, os.Chtimes(s.Transcript, clock, clock)
}
