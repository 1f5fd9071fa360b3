package conversation_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// callLimit is longer than any timeout of hailmux's.
const callLimit = 3 * time.Minute

var (
	onClaude = setup{flavour: claude{}, rows: tallPane}
	onCodex  = setup{flavour: codex{}, rows: tallPane}
	// inShortCodex shows nothing that tells one dialog from its twin.
	inShortCodex = setup{flavour: codex{}, rows: shortPane}

	allow  = api.AnswerParams{Effect: api.EffectAllow}
	refuse = api.AnswerParams{Effect: api.EffectDeny}
)

func (s setup) withoutHooks() setup {
	s.noHooks = true
	return s
}

func (s setup) withViKeys() setup {
	s.viKeys = true
	return s
}

// story is a world with little lag, whose calls return when they are done. The
// judge watches it too, so a story fails if it breaks any promise.
type story struct {
	*world
	t *testing.T
}

func newStory(t *testing.T, on setup) *story {
	s := &story{world: newWorld(newClock(1), on, t.TempDir()), t: t}
	s.telling = true
	t.Cleanup(func() {
		for _, breach := range s.judge.broken {
			t.Error(breach)
		}
		if t.Failed() {
			t.Logf("the story:\n%s", &s.story)
		}
	})
	s.run(time.Second)
	return s
}

func inEach(t *testing.T, test func(*testing.T, *story), setups ...setup) {
	for _, on := range setups {
		t.Run(on.flavour.name(), func(t *testing.T) { test(t, newStory(t, on)) })
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

func wantFailure(t *testing.T, turn api.Turn, words string) {
	t.Helper()
	if turn.State != api.TurnFailed || turn.Error == nil || !strings.Contains(turn.Error.Text, words) {
		t.Errorf("the turn is %s with the error %v, want one that says %q", turn.State, turn.Error, words)
	}
}

func (s *story) until(what string, reached func() bool) {
	s.t.Helper()
	if !s.runUntil(callLimit, reached) {
		s.t.Fatalf("gave up waiting for %s", what)
	}
}

func (s *story) finish(c *call) error {
	s.t.Helper()
	s.until(c.name, func() bool { return c.returned })
	return c.err
}

func (s *story) send(text string) *sent {
	s.t.Helper()
	return s.sendWith(api.SendParams{Text: text})
}

func (s *story) sendWith(params api.SendParams) *sent {
	s.t.Helper()
	prompt := s.callSend(params)
	if err := s.finish(prompt.call); err != nil {
		s.t.Fatal(err)
	}
	return prompt
}

func (s *story) result(prompt *sent) api.Turn {
	s.t.Helper()
	reply := s.callResult(prompt, false)
	if err := s.finish(reply.call); err != nil {
		s.t.Fatal(err)
	}
	return reply.value
}

// turn returns a turn that no script of the story has sent.
func (s *story) turn(id string) api.Turn {
	s.t.Helper()
	turn, err := s.server.talk.Turn(id)
	if err != nil {
		s.t.Fatal(err)
	}
	return turn.Turn
}

func (s *story) wait(states ...api.State) api.Waited {
	s.t.Helper()
	reply := s.callWait(states...)
	if err := s.finish(reply.call); err != nil {
		s.t.Fatal(err)
	}
	return reply.value
}

// question waits for one, and until its dialog takes keys.
func (s *story) question() *api.Question {
	s.t.Helper()
	s.wait(api.StateQuestion)
	s.run(400 * time.Millisecond)
	return s.wait(api.StateQuestion).Question
}

func (s *story) answer(params api.AnswerParams) error {
	s.t.Helper()
	return s.finish(s.callAnswer(params).call)
}

func allowing(q *api.Question) api.AnswerParams {
	return api.AnswerParams{Effect: api.EffectAllow, Question: q.ID}
}

func (s *story) interrupt() error {
	s.t.Helper()
	return s.finish(s.callInterrupt().call)
}

// working sends a prompt, and returns once its turn is well under way.
func (s *story) working(text string) *sent {
	s.t.Helper()
	prompt := s.send(text)
	s.wait(api.StateWorking)
	s.run(time.Second)
	return prompt
}

// types presses a person's keys, none of which may be refused.
func (s *story) types(keys ...string) {
	s.t.Helper()
	for _, key := range keys {
		if err := s.personPresses(key); err != nil {
			s.t.Fatalf("%s is refused: %v", key, err)
		}
	}
}

// stall holds back all that goes this way for a while.
func (s *story) stall(way *lag, length time.Duration) { way.last = s.now.Add(length) }

func (s *story) restartServer() {
	s.server.crash(100*time.Millisecond, s.shown)
	s.until("the next server", s.server.isUp)
}

// wantTaken lets things settle, and checks the prompts that the agent has had.
func (s *story) wantTaken(prompts ...string) {
	s.t.Helper()
	s.run(30 * time.Second)
	var taken []string
	for _, w := range s.agent.works {
		if w.by != byAgent {
			taken = append(taken, w.prompt)
		}
	}
	if !slices.Equal(taken, prompts) {
		s.t.Errorf("the agent has had %q, want %q", taken, prompts)
	}
}

// wantPicked lets things settle, and checks the answer of every request so far.
func (s *story) wantPicked(options ...option) {
	s.t.Helper()
	s.run(30 * time.Second)
	var picked []option
	for _, r := range s.agent.requests {
		picked = append(picked, r.picked)
	}
	if !slices.Equal(picked, options) {
		s.t.Errorf("the requests got %v, want %v", picked, options)
	}
}

// presses counts how often hailmux has pressed a key.
func (s *story) presses(key string) (count int) {
	for _, read := range s.agent.read {
		if read.by == byHailmux && read.bytes == key {
			count++
		}
	}
	return count
}
