//go:build real

package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/testkit"
)

// patience is for one call, which may wait for a whole turn on a crowded machine.
const patience = 3 * testkit.Patience

var (
	// A tag is in one prompt only, and in that prompt's answer.
	tagPattern = regexp.MustCompile(`tag-p\d+-\d+-end`)
	// A mark is a file to which a command adds a line each time that it runs.
	markPattern = regexp.MustCompile(`marks/p\d+-\d+`)
)

// prompt is one that was given to hailmux, and what hailmux says came of it.
type prompt struct {
	tag  string
	text string
	turn api.Turn
	// marks are those of its commands that hailmux has confirmed to be allowed.
	marks []string
}

// driver works one pane. The scenes run on its own goroutine.
type driver struct {
	t     *testing.T
	h     *testkit.Home
	agent string
	pane  string
	rand  *rand.Rand

	scene   string
	prompts []*prompt
	// approvals says for each mark how often its command may have run.
	approvals map[string]int
	figures   figures
}

func newDriver(t *testing.T, h *testkit.Home, agent, pane string, stream uint64) *driver {
	return &driver{
		t: t, h: h, agent: agent, pane: pane, rand: rand.New(rand.NewPCG(*seed, stream)),
		approvals: map[string]int{}, figures: figures{},
	}
}

// play goes through the scenes in one order after another, so that a short run has most of them.
func (d *driver) play(actions int) {
	for {
		for _, i := range d.rand.Perm(len(scenes)) {
			if d.figures.actions() >= actions {
				return
			}
			if s := scenes[i]; s.only == "" || s.only == d.agent {
				d.scene = s.name
				s.play(d)
			}
		}
	}
}

func call[P, R any](d *driver, method api.Method[P, R], params P) (R, error) {
	ctx, cancel := context.WithTimeout(d.t.Context(), patience)
	defer cancel()
	return method.Call(ctx, rpc.DialerFor(d.h.Dirs.Socket(), d.h.Env), params)
}

// must is for a call without which the pane is of no more use. Its failure ends the driver.
func must[P, R any](d *driver, method api.Method[P, R], params P) R {
	result, err := call(d, method, params)
	if err != nil {
		d.stop("%s failed: %v", method.Name, err)
	}
	return result
}

func (d *driver) stop(format string, args ...any) {
	d.t.Error(d.describe(format, args...))
	runtime.Goexit()
}

// describe adds the pane's screen and signals, which will soon be gone, to a message.
func (d *driver) describe(format string, args ...any) string {
	signals := d.h.Try("explain", d.pane).Stdout
	message := fmt.Sprintf(format, args...)
	return fmt.Sprintf("%s in %s, %s: %s\n%s\n%s", d.agent, d.pane, d.scene, message, d.h.Screen(d.pane), signals)
}

// doubt counts an action that hailmux has reported as unconfirmed or not sent.
func (d *driver) doubt(kind, report string) {
	d.figures[kind]++
	d.t.Log(d.describe("%s", report))
}

// compose returns a prompt whose answer begins with its tag.
func (d *driver) compose(rest string) *prompt {
	tag := fmt.Sprintf("tag-%s-%d-end", d.pane, len(d.prompts)+1)
	return &prompt{tag: tag, text: "[say " + tag + "] " + rest}
}

func (d *driver) send(rest string) *prompt {
	p := d.compose(rest)
	d.enter(p, must(d, api.Send, api.SendParams{Pane: d.pane, Text: p.text}))
	return p
}

// enter puts a prompt on the record. Nobody else starts turns, so their ids have no gaps.
func (d *driver) enter(p *prompt, turn api.Turn) {
	previous := 0
	if len(d.prompts) > 0 {
		previous = number(d.prompts[len(d.prompts)-1].turn)
	}
	if number(turn) != previous+1 {
		d.t.Error(d.describe("turn %s follows t%d, so there was a turn that nobody asked for", turn.ID, previous))
	}
	p.turn = turn
	d.prompts = append(d.prompts, p)
	d.figures[prompts]++
}

func number(turn api.Turn) (n int) {
	_, _ = fmt.Sscanf(turn.ID, "t%d", &n) // Any other id is reported as a gap.
	return n
}

// command returns a command with a new mark.
func (d *driver) command() string {
	mark := fmt.Sprintf("marks/%s-%d", d.pane, len(d.approvals)+1)
	d.approvals[mark] = 0
	return "echo >> " + mark
}

// follow waits for a turn's end, and hands each of its questions to answer.
func (d *driver) follow(p *prompt, answer func(*api.Question)) {
	deadline := time.Now().Add(patience)
	for {
		p.turn = must(d, api.Result, api.ResultParams{Pane: d.pane, Turn: p.turn.ID, Wait: true})
		switch {
		case p.turn.State.Ended():
			d.count(p)
			return
		case time.Now().After(deadline), p.turn.Question != nil && answer == nil:
			d.stop("turn %s does not end: %+v", p.turn.ID, p.turn)
		case p.turn.Question != nil:
			answer(p.turn.Question)
		default:
			must(d, api.Queue, api.QueueParams{Pane: d.pane, Action: api.QueueResume})
		}
	}
}

func (d *driver) count(p *prompt) {
	d.figures[string(p.turn.State)]++
	switch {
	case p.wasNotSent():
		d.doubt(notSent, p.turn.Error.Text)
	case p.turn.State == api.TurnFailed: // The model itself never fails here.
		d.doubt(unconfirmed, p.turn.Error.Text)
	}
}

func (p *prompt) wasNotSent() bool {
	return p.turn.State == api.TurnFailed && strings.HasPrefix(p.turn.Error.Text, "the prompt was not sent")
}

// expect checks that a turn had one of the outcomes, unless it has been counted as a doubt.
func (d *driver) expect(p *prompt, outcomes ...api.TurnState) {
	if p.turn.State != api.TurnFailed && !slices.Contains(outcomes, p.turn.State) {
		d.t.Error(d.describe("turn %s is %s, want %v", p.turn.ID, p.turn.State, outcomes))
	}
}

// finish follows a turn that must be done, with an answer that ends so.
func (d *driver) finish(p *prompt, ending string, answer func(*api.Question)) {
	d.follow(p, answer)
	d.expect(p, api.TurnDone)
	if p.turn.State == api.TurnDone && !strings.HasSuffix(string(p.turn.Response), ending) {
		d.t.Error(d.describe("the answer of %s is %q, and should end in %q", p.turn.ID, p.turn.Response, ending))
	}
}

// give makes the call that answers q. Several may run at once.
func (d *driver) give(q *api.Question, params api.AnswerParams) error {
	params.Pane = d.pane
	params.Question = q.ID
	_, err := call(d, api.Answer, params)
	return err
}

// note puts what came of an answer on the record.
func (d *driver) note(p *prompt, q *api.Question, effect api.Effect, err error) {
	d.figures[answers]++
	code := api.CodeOf(err)
	if effect == api.EffectAllow && (err == nil || code == api.CodeUnconfirmed) {
		d.approvals[d.markOf(q)]++
	}
	switch code {
	case "":
		if effect == api.EffectAllow {
			p.marks = append(p.marks, d.markOf(q))
		}
	case api.CodeNoQuestion: // Somebody was quicker, or the question has come again with a new id.
		d.figures["answers-too-late"]++
		d.awaitAnother(q)
	case api.CodeUsage:
		d.stop("the answer was refused: %v", err)
	default:
		d.doubt(unconfirmed, err.Error())
	}
}

func (d *driver) answer(p *prompt, q *api.Question, params api.AnswerParams) {
	d.note(p, q, params.Effect, d.give(q, params))
}

// markOf returns the mark of the command that a question shows. In a short
// pane, Codex names it only in an option.
func (d *driver) markOf(q *api.Question) string {
	mark := markPattern.FindString(fmt.Sprint(q.Text, q.Options))
	if mark == "" {
		d.t.Error(d.describe("the question does not show its command: %+v", q))
	}
	return mark
}

// awaitAnother waits while a question that has had its answer is still shown.
func (d *driver) awaitAnother(q *api.Question) {
	d.await("the answered question closes", func() bool {
		open := must(d, api.Get, api.PaneRef{Pane: d.pane}).Question
		return open == nil || open.ID != q.ID
	})
}

func (d *driver) await(what string, holds func() bool) {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.stop("waited in vain until %s", what)
		}
	}
}

func (d *driver) awaitStart(p *prompt) {
	d.await("the turn starts", func() bool {
		state := must(d, api.Result, api.ResultParams{Pane: d.pane, Turn: p.turn.ID}).State
		return state == api.TurnRunning || state.Ended()
	})
}

func (d *driver) interrupt() {
	d.figures[interrupts]++
	if _, err := call(d, api.Interrupt, api.PaneRef{Pane: d.pane}); err != nil {
		d.doubt(unconfirmed, err.Error())
	}
}

// pause lets up to that much time pass, to vary where the next action lands.
func (d *driver) pause(most time.Duration) {
	time.Sleep(time.Duration(d.rand.Int64N(int64(most))))
}
