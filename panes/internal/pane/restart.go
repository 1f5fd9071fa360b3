package pane

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Wake starts a suspended pane.
func (p *Pane) Wake(clientEnv []string) error {
	return p.startIf(clientEnv, api.StateSuspended)
}

// Revive starts a pane that is suspended or has exited.
func (p *Pane) Revive(clientEnv []string) error {
	return p.startIf(clientEnv, api.StateSuspended, api.StateExited)
}

func (p *Pane) startIf(clientEnv []string, states ...api.State) error {
	isDue := func() bool {
		info := p.Snapshot().Info
		return info.PID == nil && slices.Contains(states, info.State)
	}
	if !isDue() {
		return nil
	}
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if !isDue() { // somebody else was quicker
		return nil
	}
	return p.startAgain(clientEnv)
}

// Restart ends the pane's process, if it has one, and starts another. An agent
// keeps its session, and its model and effort unless others are named.
func (p *Pane) Restart(clientEnv []string, model, effort string) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	var record store.Pane
	var env []string
	err := p.call(func() error {
		record = p.record
		env = p.envFor(clientEnv)
		return nil
	})
	if err != nil {
		return err
	}
	if record.Agent() == "" && model+effort != "" {
		return api.Errorf(api.CodeUsage, "pane %s has no agent, so it takes no model or effort", p.ID)
	}
	record.Launch = record.NextLaunch()
	record.Launch.Model = cmp.Or(model, record.Launch.Model)
	record.Launch.Effort = cmp.Or(effort, record.Launch.Effort)
	// A pane that could not start again keeps the process that it has.
	if _, _, err := p.command(record, Start{Env: env}); err != nil {
		return err
	}

	p.untilFor(lastAnswerWait, func() bool { return !p.talk.IsReadingAnswer() })
	p.do(func() { p.talk.End(api.StateStarting, p.now) })
	p.endProcess(p.letGo(), false)
	p.do(func() {
		p.record.Launch = record.Launch
		p.record.ShellAgent = nil
	})
	return p.startAgain(clientEnv)
}

// becomeShell needs p.lifecycle.
func (p *Pane) becomeShell() {
	p.do(func() {
		was := p.record.Launch
		p.record.Launch = store.Launch{Cwd: was.Cwd, Env: was.Env, Worktree: was.Worktree}
		p.record.Session = store.Session{}
	})
	_ = p.startAgain(nil) // a failure shows in the pane
}

// startAgain needs p.lifecycle. If it fails, the pane has exited and says why.
func (p *Pane) startAgain(clientEnv []string) error {
	p.restoreSession(nil)
	_, missing := os.Stat(string(p.Snapshot().Info.Transcript))
	var env []string
	err := p.call(func() error {
		session := &p.record.Session
		session.Written = session.Written || missing == nil && session.ID != ""
		p.record.ShellAgent = nil
		env = p.envFor(clientEnv)
		return nil
	})
	if err != nil {
		return err
	}
	if _, err = p.start(Start{Env: env}); err != nil && context.Cause(p.active) == nil {
		p.do(func() { p.failToStart(err) })
	}
	p.flush()
	return err
}

func (p *Pane) failToStart(why error) {
	p.say(why.Error())
	p.talk.Exit(unknownExit, p.now)
}

// say writes a line of hailmux's own into a pane that has no process.
func (p *Pane) say(text string) {
	fmt.Fprintf(p.Terminal, "\r\n\x1b[0;2m%s\x1b[m\r\n", plain.Line(text))
}
