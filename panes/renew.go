package panes

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// becomeShell needs p.renewing.
func (p *pane) becomeShell() {
	p.update(func(rec *record) {
		rec.Recipe = recipe{Cwd: rec.Recipe.Cwd, Env: rec.Recipe.Env, Worktree: rec.Recipe.Worktree}
		rec.Session = session{}
	})
	_ = p.startAgain(nil) // a failure shows in the pane
}

// wake starts a suspended pane.
func (p *pane) wake(clientEnv []string) error {
	return p.startIf(clientEnv, api.StateSuspended)
}

// revive starts a pane that is suspended or has exited.
func (p *pane) revive(clientEnv []string) error {
	return p.startIf(clientEnv, api.StateSuspended, api.StateExited)
}

func (p *pane) startIf(clientEnv []string, states ...api.State) error {
	p.renewing.Lock()
	defer p.renewing.Unlock()
	if p.process() != nil || !slices.Contains(states, p.record().State) {
		return nil
	}
	return p.startAgain(clientEnv)
}

// restart ends the pane's process, if it has one, and starts another.
func (p *pane) restart(clientEnv []string, change func(*recipe)) error {
	p.renewing.Lock()
	defer p.renewing.Unlock()
	if err := p.renewable(); err != nil {
		return err
	}
	rec := p.record()
	rec.Recipe = rec.recipeWithGuest()
	change(&rec.Recipe)
	// A pane that could not start again keeps the process that it has.
	if _, _, err := p.m.command(rec, start{env: p.envFor(clientEnv)}); err != nil {
		return err
	}
	p.talk.End(api.StateStarting)
	p.endProcess(false)
	p.update(func(stored *record) { stored.Recipe, stored.Guest = rec.Recipe, nil })
	return p.startAgain(clientEnv)
}

// renewable needs p.renewing.
func (p *pane) renewable() error {
	switch {
	case p.life.Err() != nil:
		return api.Errorf(api.CodeRefused, "pane %s is closing", p.id)
	case p.left:
		return errLeaving
	}
	return nil
}

// startAgain needs p.renewing. If it fails, the pane has exited and says why.
func (p *pane) startAgain(clientEnv []string) error {
	if err := p.renewable(); err != nil {
		return err
	}
	if _, err := os.Stat(string(p.info.Load().Transcript)); err == nil {
		p.update(func(rec *record) { rec.Session.Written = rec.Session.ID != "" })
	}
	p.update(func(rec *record) {
		if rec.Guest = nil; !rec.Session.Written {
			rec.Session.ID = ""
		}
	})
	_, err := p.start(start{env: p.envFor(clientEnv)})
	if err != nil {
		p.say(err.Error())
		p.talk.Exit(unknownExit)
	}
	p.publish()
	_ = p.m.store.Flush()
	return err
}

// envFor is the environment that the pane had, or after a restart of the server what can be had of it.
func (p *pane) envFor(clientEnv []string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.env != nil {
		return p.env
	}
	return launch.RestoredEnv(p.m.agents(), p.rec.Recipe.Env, callerEnv(context.Background(), clientEnv))
}

// say writes a line of hailmux's own into a pane that has no process.
func (p *pane) say(text string) {
	fmt.Fprintf(p.term, "\r\n\x1b[0;2m%s\x1b[m\r\n", plain.Line(text))
}
