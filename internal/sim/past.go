package sim

import (
	"cmp"
	"io"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// Past is a finished session.
type Past struct {
	Cwd     string
	Age     time.Duration
	Prompts []string
}

// Write saves the session's transcript under home, as the agent would have,
// and returns its id. No tool is run.
func (p Past) Write(a *agent.Agent, home string, playbook Playbook) (string, error) {
	s := newSession(a, p.Cwd, func(name string) string { return map[string]string{"HOME": home}[name] }, io.Discard)
	clock := time.Now().Add(-p.Age)
	s.Now = func() time.Time { return clock }
	imitate, err := imitator(a)
	if err != nil {
		return "", err
	}
	manner := imitate(a, s, nil)
	clear(s.Hooks)
	if err := manner.Open(); err != nil {
		return "", err
	}
	for _, prompt := range p.Prompts {
		topic, steps := playbook(prompt)
		s.Topic, s.Turn = cmp.Or(s.Topic, topic), uuid.NewString()
		manner.Play(dialect.Beat{Moment: dialect.Prompted, Text: prompt})
		var answer string
		for _, step := range steps {
			clock = clock.Add(time.Millisecond)
			if pieces, _ := step.Speech(p.Prompts[0]); len(pieces) > 0 {
				answer = strings.Join(pieces, "")
				manner.Play(dialect.Beat{Moment: dialect.Said, Text: answer})
			} else if step.Verb == script.Run || step.Verb == script.Write {
				call := newCall(step, p.Cwd)
				call.Output = "ok"
				manner.Play(dialect.Beat{Moment: dialect.Calling, Call: call})
				manner.Play(dialect.Beat{Moment: dialect.Returned, Call: call})
			}
		}
		manner.Play(dialect.Beat{Moment: dialect.Finished, Text: answer})
	}
	return s.ID, cmp.Or(s.Err, os.Chtimes(s.Transcript, clock, clock))
}
