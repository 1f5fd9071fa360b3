//go:build real

package soak

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

var scenes = []struct {
	name string
	only string // the one agent that it is for
	play func(*driver)
}{
	{name: "plain prompt", play: plainPrompt},
	{name: "several messages", play: severalMessages},
	{name: "long prompt", play: longPrompt},
	{name: "burst", play: burst},
	{name: "subagent", play: subagent},
	{name: "allow", play: allow},
	{name: "deny", play: deny},
	{name: "deny with a reason", play: denyWithReason},
	{name: "two callers", play: twoCallers},
	{name: "keys beside an answer", play: keysBesideAnswer},
	{name: "side by side", only: "codex", play: func(d *driver) { sideBySide(d, d.command(), d.command(), d.command()) }},
	{name: "side by side and alike", only: "codex", play: alike},
	{name: "question", play: question},
	{name: "early interrupt", play: earlyInterrupt},
	{name: "interrupt in a stream", play: interruptInStream},
	{name: "interrupt at the end", play: interruptAtEnd},
	{name: "interrupt at a dialog", play: interruptAtDialog},
}

var (
	allowing = api.AnswerParams{Effect: api.EffectAllow}
	denying  = api.AnswerParams{Effect: api.EffectDeny}
)

func plainPrompt(d *driver) {
	p := d.send("and no more")
	d.finish(p, p.tag, nil)
}

func severalMessages(d *driver) {
	d.finish(d.send("[say second] [slow 0.3] [say last]"), "second\n\nword1 word2 word3 slow done\n\nlast", nil)
}

func longPrompt(d *driver) {
	var text strings.Builder
	for n := range 1 + d.rand.IntN(40) {
		fmt.Fprintf(&text, "line %d é 日本語%s\n", n, strings.Repeat(" word", d.rand.IntN(40)))
	}
	d.finish(d.send(text.String()+"[long 30]"), "line 29\nline 30", nil)
}

func burst(d *driver) {
	var queued []*prompt
	for range 2 + d.rand.IntN(4) {
		queued = append(queued, d.send(fmt.Sprintf("[wait 0.%d] [say in turn]", d.rand.IntN(4))))
	}
	for _, p := range queued {
		d.finish(p, "in turn", nil)
	}
}

// The prompt behind it must wait for the subagent's result.
func subagent(d *driver) {
	first := d.send("[sub 2]")
	second := d.send("after the subagent")
	d.finish(first, "", nil)
	d.finish(second, second.tag, nil)
}

func (d *driver) sendRuns(count int) *prompt {
	var runs string
	for range count {
		runs += "[run " + d.command() + "] "
	}
	return d.send(runs + "[say all ran]")
}

func allow(d *driver) {
	p := d.sendRuns(1 + d.rand.IntN(2))
	d.finish(p, "all ran", func(q *api.Question) {
		d.pause(time.Second)
		d.answer(p, q, allowing)
	})
}

func deny(d *driver) {
	p := d.sendRuns(1)
	d.follow(p, func(q *api.Question) { d.answer(p, q, denying) })
	d.expect(p, api.TurnInterrupted)
}

func denyWithReason(d *driver) {
	p := d.sendRuns(1)
	reason := d.compose("do it another way")
	d.follow(p, func(q *api.Question) {
		d.answer(p, q, api.AnswerParams{Effect: api.EffectDeny, Text: reason.text})
	})
	d.expect(p, api.TurnInterrupted)
	if latest := must(d, api.Result, api.ResultParams{Pane: d.pane}); latest.ID != p.turn.ID {
		d.enter(reason, latest)
		d.finish(reason, reason.tag, nil)
	} else if p.turn.State != api.TurnFailed {
		d.t.Error(d.describe("the reason for a denial was not queued"))
	}
}

// contest hands the first question of a turn to first. It denies the next,
// which is where a second answer would land.
func (d *driver) contest(p *prompt, first func(*api.Question)) {
	contested := false
	d.follow(p, func(q *api.Question) {
		if contested {
			d.answer(p, q, denying)
			return
		}
		contested = true
		first(q)
	})
	d.expect(p, api.TurnInterrupted)
}

// race gives two answers to one question at once.
func (d *driver) race(p *prompt, q *api.Question) {
	rival := []api.AnswerParams{allowing, allowing, denying}[d.rand.IntN(3)]
	var ownErr, rivalErr error
	var both sync.WaitGroup
	both.Go(func() { rivalErr = d.give(q, rival) })
	both.Go(func() { ownErr = d.give(q, allowing) })
	both.Wait()
	if ownErr == nil && rivalErr == nil {
		d.t.Error(d.describe("one question took two answers"))
	}
	d.note(p, q, api.EffectAllow, ownErr)
	d.note(p, q, rival.Effect, rivalErr)
}

// pressAndAnswer presses Enter at a question as a person would, just before a script allows it.
func (d *driver) pressAndAnswer(p *prompt, q *api.Question) {
	d.pause(time.Second)
	d.figures[answers]++
	must(d, api.Keys, api.KeysParams{Pane: d.pane, Keys: []string{"Enter"}})
	d.pause(100 * time.Millisecond)
	// Between them, they have approved this one command.
	mark := d.markOf(q)
	before := d.approvals[mark]
	d.answer(p, q, allowing)
	d.approvals[mark] = before + 1
}

func twoCallers(d *driver) {
	p := d.sendRuns(2)
	d.contest(p, func(q *api.Question) { d.race(p, q) })
}

func keysBesideAnswer(d *driver) {
	p := d.sendRuns(2)
	d.contest(p, func(q *api.Question) { d.pressAndAnswer(p, q) })
}

func alike(d *driver) {
	command := d.command()
	sideBySide(d, command, command, command)
}

func sideBySide(d *driver, commands ...string) {
	p := d.send("[run " + strings.Join(commands, " ||| ") + "] [say all ran]")
	allowOne := func(q *api.Question) { d.answer(p, q, allowing) }
	switch d.rand.IntN(4) {
	case 0:
		d.finish(p, "all ran", allowOne)
	case 1:
		d.contest(p, allowOne)
	case 2:
		d.contest(p, func(q *api.Question) { d.race(p, q) })
	default:
		d.contest(p, func(q *api.Question) { d.pressAndAnswer(p, q) })
	}
}

func question(d *driver) {
	choice := d.rand.IntN(3)
	params := []api.AnswerParams{{Options: []int{1}}, {Options: []int{2}}, {Text: "green"}}[choice]
	p := d.send("[ask]")
	d.finish(p, "answer: "+[]string{"Red", "Blue", "green"}[choice], func(q *api.Question) {
		// In a short pane, only Claude Code's hook lists every option, and it may come late.
		d.await("the question lists its options", func() bool {
			q = cmp.Or(must(d, api.Get, api.PaneRef{Pane: d.pane}).Question, q)
			return d.agent != "claude" || len(q.Options) > choice
		})
		d.answer(p, q, params)
	})
}

// The prompt may still wait, be half typed, or have had no token yet.
func earlyInterrupt(d *driver) {
	p := d.compose("")
	p.text = "[wait 60] " + p.text + "and no more"
	d.enter(p, must(d, api.Send, api.SendParams{Pane: d.pane, Text: p.text}))
	d.pause(400 * time.Millisecond)
	d.interrupt()
	must(d, api.Queue, api.QueueParams{Pane: d.pane, Action: api.QueueClear})
	d.follow(p, nil)
	d.expect(p, api.TurnInterrupted, api.TurnCancelled)
}

func interruptInStream(d *driver) {
	p := d.send("[slow 60]")
	behind := d.send("behind the interrupt")
	d.awaitStart(p)
	d.pause(2 * time.Second)
	d.interrupt()
	d.follow(p, nil)
	d.expect(p, api.TurnInterrupted)
	d.finish(behind, behind.tag, nil)
}

func interruptAtEnd(d *driver) {
	p := d.send("[slow 0.5]")
	d.awaitStart(p)
	d.pause(time.Second)
	d.interrupt()
	d.follow(p, nil)
	d.expect(p, api.TurnInterrupted, api.TurnDone)
}

func interruptAtDialog(d *driver) {
	p := d.sendRuns(1)
	d.follow(p, func(*api.Question) { d.interrupt() })
	d.expect(p, api.TurnInterrupted)
}
