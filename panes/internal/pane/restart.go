package pane

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/internal/text/reword"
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

// goOn is a person's Enter in a pane with no process. If the pane had said why
// it waits, that is their consent to the environment that there is.
func (p *Pane) goOn(clientEnv []string, wasTold bool) {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	snapshot := p.Snapshot()
	l := snapshot.Record.Launch
	switch {
	case snapshot.Info.PID != nil: // somebody else was quicker
		return
	case !wasTold:
	case givesWayToShell(l):
		if !l.IsMarked() { // The shell's is lost with the agent's.
			l = p.withClientEnv(l, clientEnv)
			p.do(func() { p.record.Launch = l })
		}
		p.becomeShell(clientEnv)
		if session := snapshot.Record.Session; session.Written {
			p.do(func() { p.say("The session to resume is " + session.ID) })
		}
		return
	default:
		l = p.withClientEnv(l, clientEnv)
		p.do(func() { p.record.Launch = l })
	}
	_ = p.startAgain(clientEnv) // a failure shows in the pane
}

// Restart ends the pane's process, if it has one, and starts another. An agent
// keeps its session and what that had last, except for what params name.
func (p *Pane) Restart(clientEnv []string, params api.RestartParams) error {
	return p.restartIf(clientEnv, params, func() error {
		if wanted := &p.record.Session.Wanted; *wanted != (agent.SessionSettings{}) { // The later word counts.
			*wanted = agent.SessionSettings{Model: params.Model, Effort: params.Effort}.Over(*wanted)
		}
		return nil
	})
}

// restartIf is Restart, unless mayEnd fails. That runs on the loop, at the last moment.
func (p *Pane) restartIf(clientEnv []string, params api.RestartParams, mayEnd func() error) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	next, err := p.launchForRestart(clientEnv, params)
	if isObstacle(err) && p.Snapshot().Info.PID == nil {
		return p.waitForPerson(err)
	}
	if err != nil {
		return p.refuseRestart(err)
	}
	chosen := agent.SessionSettings{Model: params.Model, Effort: params.Effort}

	p.awaitAnswer(lastAnswerWait)
	err = p.call(func() error {
		if err := mayEnd(); err != nil {
			return err
		}
		p.talk.End(api.StateStarting, p.now)
		return nil
	})
	if err != nil {
		return err
	}
	p.endProcess(p.letGo(), false, p.Trees())
	p.do(func() {
		p.record.Launch = next
		p.record.ShellAgent = nil
		p.record.Session.Last = chosen.Over(p.record.Session.Last)
		p.record.Session.ReadAt = p.now
	})
	if err := p.startAgain(clientEnv); err != nil {
		return err
	}
	return p.confirmSaved("pane " + p.ID + " is restarted")
}

// CanRestart fails as [Pane.Restart] would before it ends anything.
func (p *Pane) CanRestart(clientEnv []string) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	_, err := p.launchForRestart(clientEnv, api.RestartParams{})
	return p.refuseRestart(err)
}

// launchForRestart fails for a pane that could not start again, so that it keeps the process that it has.
func (p *Pane) launchForRestart(clientEnv []string, params api.RestartParams) (next store.Launch, err error) {
	if err := context.Cause(p.active); err != nil {
		return next, err
	}
	if p.Snapshot().Record.Agent() == "" && params.Model+params.Effort != "" {
		return next, api.Errorf(api.CodeUsage, "pane %s has no agent, so it takes no model or effort", p.ID)
	}
	p.CatchUp()
	record := p.Snapshot().Record
	record.Session.Last = agent.SessionSettings{Model: params.Model, Effort: params.Effort}.Over(record.Session.Last)
	next = record.NextLaunch()
	next.Model = cmp.Or(params.Model, next.Model)
	if params.CurrentEnv {
		next = p.withClientEnv(next, clientEnv)
	}
	if record.Launch, err = p.restored(next, clientEnv, p.shownIn()); err != nil {
		return next, err
	}
	if record.Setup != nil { // That may bring what is missing.
		return record.Launch, nil
	}
	_, _, err = p.command(record, Start{})
	return record.Launch, err
}

// refuseRestart words an [obstacle], and passes any other error on.
func (p *Pane) refuseRestart(why error) error {
	if !isObstacle(why) {
		return why
	}
	return api.Errorf(api.CodeRefused, "pane %s was not restarted: %v; add --current-env to start it from this environment all the same", p.ID, why)
}

// becomeShell starts a shell in place of the pane's agent. It needs p.lifecycle.
func (p *Pane) becomeShell(clientEnv []string) {
	p.do(func() {
		was := p.record.Launch
		env := *cmp.Or(was.ShellEnv, &was.Environment)
		p.record.Launch = store.Launch{Cwd: was.Cwd, Environment: env, Worktree: was.Worktree, Patterns: was.Patterns}
		p.record.Session = store.Session{}
	})
	_ = p.startAgain(clientEnv) // a failure shows in the pane
}

// startAgain starts the next process of a pane that has none. If that fails, the pane
// waits or has exited, and says why. It needs p.lifecycle.
func (p *Pane) startAgain(clientEnv []string) error {
	p.restoreSession(nil)
	p.CatchUp()
	was := p.Snapshot()
	a := p.agentOf(was.Record)
	hasTranscript := a != nil && a.Transcripts.Exists(string(was.Info.Transcript))
	err := p.call(func() error {
		session := &p.record.Session
		session.Written = session.Written || hasTranscript && session.ID != ""
		p.record.ShellAgent = nil
		return nil
	})
	if err != nil {
		return err
	}
	_, err = p.start(Start{Env: clientEnv})
	if isObstacle(err) {
		err = p.waitForPerson(err)
	} else if err != nil && context.Cause(p.active) == nil {
		p.do(func() { p.failToStart(err) })
	}
	p.flush()
	return err
}

func (p *Pane) failToStart(why error) {
	p.waitsFor = ""
	if p.record.Setup != nil {
		p.stopSetup(forScreen(why.Error()))
	} else {
		p.say(forScreen(why.Error()))
	}
	p.talk.Exit(unknownExit, p.now)
	p.exitActivity(unknownExit)
}

// forScreen words a message for the pane's own screen, where the pane needs no name.
func forScreen(message string) string {
	return reword.ForScreen(message, func(string) string { return "" })
}

// say writes a line of hailmux's own into a pane that has no process.
func (p *Pane) say(text string) {
	// The line may end a title that the last agent left half written. As a signal, that would have the loop wait for itself.
	if p.process == nil {
		p.output.reader.Store(nil)
	}
	fmt.Fprintf(p.Terminal, "\r\n\x1b[0;2m%s\x1b[m\r\n", plain.Line(text))
}
