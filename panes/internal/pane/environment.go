package pane

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// obstacle is why a launch cannot start as it was. A pane waits for a person then.
type obstacle string

func (o obstacle) Error() string { return string(o) }

func isObstacle(err error) bool {
	_, found := errors.AsType[obstacle](err)
	return found
}

// restored returns a launch with its whole environment, or an [obstacle]. What the
// server does not hold any more must be in a client's environment, or its own.
func (p *Pane) restored(l store.Launch, clients ...[]string) (store.Launch, error) {
	env, why := launch.Restored(p.shared.agents(), l.Environment, l.Wrapper, append(clients, os.Environ())...)
	if why != "" {
		return l, obstacle(why)
	}
	l.Whole = env
	return l, nil
}

// shownIn returns the environment of the terminal that last showed the pane, or nil.
func (p *Pane) shownIn() (env []string) {
	p.do(func() { env = p.viewerEnv })
	return env
}

// withClientEnv returns a launch that starts with a client's environment, as a person has asked.
func (p *Pane) withClientEnv(l store.Launch, clientEnv []string) store.Launch {
	if len(clientEnv) == 0 {
		clientEnv = p.shownIn()
	}
	if len(clientEnv) == 0 {
		clientEnv = os.Environ()
	}
	l.Environment = l.Replaced(p.shared.agents(), clientEnv)
	l.Wrapper.Opaque = ""
	return l
}

// givesWayToShell reports whether Enter opens a shell in place of an agent that
// cannot come back. Only the person knows the alias, the function or the wrapper that started it.
func givesWayToShell(l store.Launch) bool {
	return l.Wrapper.Opaque != "" || l.ThenShell && l.Wrapper.Command == nil
}

// waysOn says how a person lets a pane that waits go on.
func (p *Pane) waysOn(record store.Pane) string {
	switch {
	case givesWayToShell(record.Launch):
	case record.Launch.IsMarked():
		return fmt.Sprintf("take the present ones with Enter in the pane; or run `hailmux restart %s` where they are set as they were, "+
			"or `hailmux restart %[1]s --current-env` for the present ones", p.ID)
	default:
		return fmt.Sprintf("take the present one with Enter in the pane; or run `hailmux restart %s --current-env`", p.ID)
	}
	resume := "start it again"
	if record.Session.Written {
		resume = "resume the session " + record.Session.ID
	}
	return fmt.Sprintf("press Enter in the pane for a shell in which to %s; or start the plain agent with `hailmux restart %s --current-env`", resume, p.ID)
}

// waitForPerson has a pane with no process say which [obstacle] keeps it from
// starting. It returns the error for the caller.
func (p *Pane) waitForPerson(why error) error {
	text := why.Error() + "; " + p.waysOn(p.Snapshot().Record)
	p.do(func() {
		if p.waitsFor != text {
			p.say("This pane waits: " + forScreen(text))
		}
		p.waitsFor = text
		if state := p.Snapshot().Info.State; state != api.StateExited && state != api.StateSuspended {
			p.talk.End(api.StateSuspended, p.now)
		}
	})
	return p.errWaiting(text)
}

func (p *Pane) errWaiting(why string) error {
	return api.Errorf(api.CodeRefused, "pane %s waits: %s", p.ID, why)
}

// recoverEnv reads the environments that an earlier server held from the processes that still have them.
func (p *Pane) recoverEnv(record store.Pane) {
	agents := p.shared.agents()
	l := record.Launch
	var added []string
	if _, how, err := launch.Describe(p.shared.Config.Get(), api.Spec{Agent: l.Agent, Profile: l.Profile}); err == nil {
		added = how.Env
	}
	own := l.Recovered(agents, environOf(record.Process), added)
	var entered *store.ShellAgent
	if record.ShellAgent != nil {
		entered = new(*record.ShellAgent)
		if entered.IsMarked() {
			entered.Environment = entered.Recovered(agents, environOf(entered.Starter), nil)
		} else if entered.Process.Alive() {
			p.describeStart(entered, record.Process.PID)
		}
	}
	p.do(func() {
		p.record.Launch.Environment = own
		p.record.ShellAgent = entered
	})
}

func environOf(process proc.ID) []string {
	if !process.Alive() {
		return nil
	}
	return slices.DeleteFunc(proc.Environ(process.PID), func(entry string) bool { return entry == "" })
}
