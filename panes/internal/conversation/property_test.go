package conversation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

// intent is an answer that was accepted, and the command of the question that its giver saw.
type intent struct{ command, option string }

// Prompts, fresh and stale answers and a person's typing race against dialogs
// that follow each other faster than the screen repaints, with their options shuffled.
func TestNoKeyReachesADialogThatItWasNotMeantFor(t *testing.T) {
	answered := 0
	for seed := range uint64(25) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			withFake(t, seed, func(t *testing.T, f *fake) {
				sent, intents := interleave(f, rand.New(rand.NewPCG(seed, 1)))
				f.do(func() {
					for _, d := range f.dialogs {
						answered += checkDialog(t, d, intents)
					}
					if len(f.ran) > len(sent) || len(slices.Compact(slices.Sorted(slices.Values(f.ran)))) != len(f.ran) ||
						slices.ContainsFunc(f.ran, func(prompt string) bool { return !slices.Contains(sent, prompt) }) {
						t.Errorf("sent %q, but ran %q", sent, f.ran)
					}
				})
			})
		})
	}
	if answered < 50 {
		t.Errorf("only %d dialogs were answered, which shows little", answered)
	}
}

func interleave(f *fake, random *rand.Rand) (sent []string, intents []intent) {
	var callers sync.WaitGroup
	var seen []*api.Question
	give := func(q *api.Question, pick int) bool {
		params := []api.AnswerParams{{Effect: api.EffectAllow}, {Effect: api.EffectAllow, Always: true}, {Effect: api.EffectDeny}}[pick]
		params.Question = q.ID
		_, err := f.c().answer(f.t.Context(), params)
		if err == nil {
			f.locked(func() { intents = append(intents, intent{q.Text, []string{yes, always, no}[pick]}) })
		}
		return err == nil
	}
	for step := range 100 {
		time.Sleep(time.Duration(random.Int64N(int64(300 * time.Millisecond))))
		if q := f.c().Status().Question; q != nil {
			seen = append(seen, q)
		}
		switch roll := random.IntN(20); {
		case roll < 4:
			sent = append(sent, fmt.Sprint("job", step, strings.Repeat(" ask", random.IntN(4))))
			f.send(sent[len(sent)-1])
		case roll < 14 && len(seen) > 0:
			q, pick := seen[max(0, len(seen)-1-random.IntN(3))], []int{0, 0, 1, 2}[random.IntN(4)]
			callers.Go(func() {
				for q != nil && give(q, pick) { // and at once the next, if there is one
					q = f.c().Status().Question
				}
			})
		case roll < 17:
			f.do(func() {
				if f.dialog != nil && roll < 16 {
					f.replace()
				} else if f.dialog != nil && f.c().Admit() == nil {
					f.pick("by a person")
				}
			})
		case roll == 17:
			f.types(engine.Text("z"))
		default:
			_, _ = f.c().queue(f.t.Context(), api.QueueParams{Action: api.QueueResume})
			f.do(func() { // the person thinks better of their draft
				if strings.Contains(f.draft, "z") {
					f.draft = ""
				}
			})
		}
	}
	callers.Wait()
	return sent, intents
}

// checkDialog returns the number of answers that the dialog was given.
func checkDialog(t *testing.T, d *fakeDialog, intents []intent) int {
	var given []string
	for _, in := range intents {
		if strings.Contains(in.command, d.command) {
			given = append(given, in.option)
		}
	}
	keys := slices.DeleteFunc(slices.Clone(d.keys), func(key string) bool { return key == "z" })
	arrows := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key != "\x1b[A" && key != "\x1b[B" })
	switch {
	case len(given) == 0 && len(keys) == 0:
	case len(given) == 0 && len(keys) == len(arrows) && d.picked == withdrawn:
	case len(given) == 1 && d.picked == given[0] && len(keys) == len(arrows)+1:
	default:
		t.Errorf("%s: the answers %q became the keys %q, which picked %q", d.command, given, keys, d.picked)
	}
	return len(given)
}
