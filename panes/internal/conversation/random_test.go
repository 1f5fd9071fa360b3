package conversation_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// busyTime is how long the person and the scripts act in a run.
const busyTime = 12 * time.Second

// randomRun is one seed's world, with those who act in it.
type randomRun struct {
	*world
	isRough   bool
	hasPerson bool
	steers    bool
	sentCount int
}

func newRandomRun(seed uint64, dir string, telling bool) *randomRun {
	c := newClock(seed)
	s := setup{flavour: oneOf[flavour](c, claude{}, codex{}), rows: tallPane, noHooks: c.chance(0.2), viKeys: c.chance(0.1)}
	if s.flavour == (codex{}) && c.chance(0.5) {
		s.rows = shortPane
	}
	r := &randomRun{world: newWorld(c, s, dir), isRough: c.chance(0.7), hasPerson: c.chance(0.6)}
	r.steers = seed%2 == 1
	r.telling = telling
	r.server.neverCrashes = !r.isRough || r.chance(0.7)
	r.tell("world", "%s, %d rows, no hooks: %v, vi keys: %v", s.flavour.name(), s.rows, s.noHooks, s.viKeys)
	return r
}

func (r *randomRun) play() {
	defer os.Remove(r.agent.transcript)
	r.run(time.Second)
	end := r.now.Add(busyTime)
	if r.isRough {
		r.lags.roughen(r.clock)
		r.tell("world", "input, paint, output, hooks, transcript and disk lag: %v", r.lags.all())
		r.planMishaps()
	}
	r.repeat(end, 1500*time.Millisecond, r.scriptActs)
	r.repeat(end, 1500*time.Millisecond, r.scriptActs)
	if r.steers {
		r.repeat(end, 3*time.Second, r.scriptSteers)
	}
	if r.hasPerson {
		r.repeat(end, 1200*time.Millisecond, r.personActs)
	}
	r.run(busyTime)
	r.windDown()
	r.judge.atRest()
}

// repeat acts at random moments until the end, and often twice in quick succession.
func (r *randomRun) repeat(end time.Time, pause time.Duration, act func()) {
	r.after(r.within(oneOf(r.clock, pause, pause, pause/10)), func() {
		if r.now.After(end) {
			return
		}
		if r.server.isUp() {
			r.judge.tally.actions++
			act()
		}
		r.repeat(end, pause, act)
	})
}

func (r *randomRun) planMishaps() {
	if r.chance(0.2) {
		from := r.within(busyTime)
		r.after(from, func() { r.server.fillDisk(true) })
		r.after(from+r.within(5*time.Second), func() { r.server.fillDisk(false) })
	}
	if !r.server.neverCrashes {
		r.after(r.within(busyTime), func() {
			checkpoint := r.shown
			r.after(r.within(time.Second), func() { r.server.crash(r.within(2*time.Second), checkpoint) })
		})
	}
}

func (r *randomRun) newPrompt() string {
	r.sentCount++
	steps := oneOf(r.clock, "", "talk talk", "slow", "talk slow", "ask", "talk ask talk", "ask slow", "pair", "twins", "twins", "job", "delegate", "talk fail")
	return strings.TrimSpace(fmt.Sprintf("task-%d%s%s", r.sentCount, oneOf(r.clock, " ", " ", "\n"), steps))
}

func (r *randomRun) scriptActs() {
	pane := r.server.pane
	roll := r.random.IntN(100)
	switch {
	case pane.Question != nil && roll < 75, roll < 3:
		r.scriptAnswers(questionID(pane))
	case pane.HeldBy != "" && roll < 50:
		r.tell("script", "resumes the queue")
		r.server.queue(api.QueueResume)
	case pane.Queued < 2 && roll < 70:
		r.callSend(api.SendParams{Text: r.newPrompt()})
	case roll < 85:
		r.scriptWaits()
	case roll < 97:
		r.callInterrupt()
	default:
		r.tell("script", "clears the queue")
		r.server.queue(api.QueueClear)
	}
}

// scriptAnswers answers the open question at once, or by its id after a while.
func (r *randomRun) scriptAnswers(id string) {
	params := api.AnswerParams{Effect: api.EffectAllow}
	if r.chance(0.15) {
		params.Effect = api.EffectDeny
	}
	if id == "" || r.chance(0.3) {
		r.callAnswer(params)
		return
	}
	params.Question = id
	r.after(r.within(oneOf(r.clock, 50*time.Millisecond, 2*time.Second)), func() {
		r.server.whenUp(func() { r.callAnswer(params) })
	})
}

func (r *randomRun) scriptWaits() {
	prompts := r.judge.prompts
	if len(prompts) == 0 || r.chance(0.5) {
		r.callWait()
		return
	}
	if s := oneOf(r.clock, prompts...); s.turn != "" && !s.lost {
		r.callResult(s, r.chance(0.5))
	}
}

// personActs goes by the screen alone. Their y approves in a dialog of Codex.
func (r *randomRun) personActs() {
	var key string
	switch shown := r.shown; {
	case shown.rewinding:
		key = "Escape"
	case shown.dialog != nil:
		key = oneOf(r.clock, "Enter", "Enter", "Enter", "1", "y", "Down", "Up", "Escape")
	case shown.draft != "":
		key = oneOf(r.clock, "Enter", "Enter", "Enter", "z", "C-u")
	default:
		key = oneOf(r.clock, "", "", "", "", "", "z", "y", "Enter", "Escape")
	}
	if key != "" {
		_ = r.personPresses(key) // A key that is refused is lost.
	}
}

// windDown ends the lags and the mishaps, and then removes whatever is in the
// way, as a patient person would, until every prompt has its result.
func (r *randomRun) windDown() {
	r.tell("world", "winds down")
	r.lags.calm()
	r.run(5 * time.Second)
	for range 100 {
		if r.isQuiet() {
			break
		}
		r.clearTheWay()
		r.run(2 * time.Second)
	}
	r.run(time.Minute)
	for _, s := range r.judge.prompts {
		if s.turn != "" && !s.lost {
			r.callResult(s, true)
		}
	}
	r.run(time.Second)
}

func (r *randomRun) isQuiet() bool {
	isOnItsWay := func(l *lag) bool { return l.last.After(r.now) }
	agentRests := !r.agent.isBusy() && r.agent.jobs == 0 && !r.agent.rewinding && !r.agent.painting
	return r.agent.hasQuit || agentRests && r.server.pane.Queued == 0 && !slices.ContainsFunc(r.lags.all(), isOnItsWay)
}

func (r *randomRun) clearTheWay() {
	switch pane := r.server.pane; {
	case r.shown.rewinding:
		_ = r.personPresses("Escape")
	case pane.Question != nil:
		r.callAnswer(api.AnswerParams{Effect: api.EffectAllow, Question: pane.Question.ID})
	case pane.HeldBy == api.HeldByDraft:
		if r.agent.normalMode {
			_ = r.personPresses("i")
		}
		_ = r.personPresses("C-u")
	case pane.HeldBy != "":
		r.server.queue(api.QueueResume)
	}
}
