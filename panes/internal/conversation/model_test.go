package conversation_test

import (
	"flag"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

var (
	runs      = flag.Int("runs", 500, "how many seeds the model test tries")
	firstSeed = flag.Uint64("seed", 0, "the first of those seeds")
)

// survey is the sum of many runs.
type survey struct {
	all      tally
	calm     tally // of the runs with little lag and no mishap
	calmRuns int
	failing  map[promise][]uint64
}

func (t *tally) add(other tally) {
	t.actions += other.actions
	t.approvals += other.approvals
	t.interrupts += other.interrupts
	t.results += other.results
	t.steers += other.steers
	t.unconfirmed += other.unconfirmed
}

func surveySeeds(dir string, first uint64, count int) survey {
	s := survey{failing: map[promise][]uint64{}}
	for seed := first; seed < first+uint64(count); seed++ {
		r := newRandomRun(seed, dir, false)
		r.play()
		s.all.add(r.judge.tally)
		if !r.isRough {
			s.calm.add(r.judge.tally)
			s.calmRuns++
		}
		for p := range r.judge.broken {
			s.failing[p] = append(s.failing[p], seed)
		}
	}
	return s
}

// Try more seeds with -runs, and one alone with -seed N -runs 1.
func TestThePromisesHoldInRandomRuns(t *testing.T) {
	dir := t.TempDir()
	s := surveySeeds(dir, *firstSeed, *runs)
	t.Logf("%d runs: %+v", *runs, s.all)
	t.Logf("%d of them with little lag: %+v", s.calmRuns, s.calm)
	for _, p := range slices.Sorted(maps.Keys(s.failing)) {
		t.Errorf("these seeds break the promise that %s: %v", p, s.failing[p])
	}
	if t.Failed() {
		seed := slices.Min(slices.Concat(slices.Collect(maps.Values(s.failing))...))
		r := newRandomRun(seed, dir, true)
		r.play()
		t.Fatalf("the story of seed %d:\n%s", seed, &r.story)
	}
	if s.calmRuns >= 100 { // Fewer say nothing of rates.
		wantWorkDone(t, s)
	}
}

// wantWorkDone keeps a conversation from passing by refusing everything.
func wantWorkDone(t *testing.T, s survey) {
	for _, floor := range []struct {
		what       string
		count      int
		perCalmRun int
	}{
		{"approvals", s.calm.approvals, 3},
		{"interrupts", s.calm.interrupts, 2},
		{"whole results", s.calm.results, 4},
		{"steers that joined a turn", s.calm.steers, 1},
	} {
		if floor.count < floor.perCalmRun*s.calmRuns {
			t.Errorf("%d runs with little lag had only %d %s", s.calmRuns, floor.count, floor.what)
		}
	}
	if done := s.calm.approvals + s.calm.interrupts + s.calm.results; s.calm.unconfirmed*200 > done {
		t.Errorf("with little lag, %d calls were unconfirmed beside %d that succeeded", s.calm.unconfirmed, done)
	}
}

// In this run a person's prompt follows a turn that has left a subagent, while its hooks and transcript lag.
func TestATurnThatAnotherFollowsWaitsForItsTranscript(t *testing.T) {
	if failing := surveySeeds(t.TempDir(), 5768, 1).failing; len(failing) > 0 {
		t.Errorf("it breaks %v", failing)
	}
}

func TestARunIsDecidedByItsSeed(t *testing.T) {
	for seed := range uint64(10) {
		var stories [2]string
		for i := range stories {
			r := newRandomRun(seed, t.TempDir(), true)
			r.play()
			stories[i] = r.story.String()
		}
		if stories[0] != stories[1] {
			t.Errorf("seed %d has two stories", seed)
		}
	}
}

// fault spoils what a conversation does.
type fault func(*server, *conversation.Effects)

// repeatsKeys is the naive typist, who presses a key again when the screen has not changed in time.
func repeatsKeys(s *server, effects *conversation.Effects) {
	for _, key := range effects.Keys {
		before := s.shown.bytes
		s.laterOnWallClock(300*time.Millisecond, func() {
			if s.shown.bytes == before {
				must(s.terminal.Input(key))
			}
		})
	}
}

func clearsTheBox(s *server, effects *conversation.Effects) {
	if s.pane.Queued > 0 && s.shown.draft == "z" {
		effects.Keys = append(effects.Keys, engine.Text(ctrlU))
	}
}

func losesFirstMessages(s *server, _ *conversation.Effects) {
	for i, exchange := range s.lastRead.exchanges {
		s.lastRead.exchanges[i].Answers = exchange.Answers[max(len(exchange.Answers)-1, 0):]
	}
}

func overlooksSubagents(s *server, _ *conversation.Effects) {
	for i := range s.lastRead.exchanges {
		s.lastRead.exchanges[i].Delegated = false
	}
}

func repeatsEvents(_ *server, effects *conversation.Effects) {
	effects.Events = slices.Repeat(effects.Events, 2)
}

func forgetsItsTimer(_ *server, effects *conversation.Effects) { effects.Deadline = time.Time{} }

func TestTheJudgeNoticesFaults(t *testing.T) {
	const maxSeeds = 300
	dir := t.TempDir()
	for p, spoil := range map[promise]fault{
		approvesWhatWasShown: repeatsKeys,
		sendsOnce:            repeatsKeys,
		interruptsOnly:       repeatsKeys,
		keepsDrafts:          clearsTheBox,
		resultIsOwn:          losesFirstMessages,
		doneMeansDone:        overlooksSubagents,
		eventsInOrder:        repeatsEvents,
		comesToRest:          forgetsItsTimer,
	} {
		noticed := false
		for seed := uint64(0); seed < maxSeeds && !noticed; seed++ {
			r := newRandomRun(seed, dir, false)
			r.server.tamper = spoil
			r.play()
			noticed = r.judge.broken[p] != ""
		}
		if !noticed {
			t.Errorf("no run broke the promise that %s", p)
		}
	}
}

// In this run a second interrupt comes after the first has ended its turn, which hailmux does not know yet.
func TestAnInterruptBehindAnotherDoesNotClaimTheNextTurn(t *testing.T) {
	if failing := surveySeeds(t.TempDir(), 1493, 1).failing; len(failing) > 0 {
		t.Errorf("it breaks %v", failing)
	}
}
