package pane

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// echoWait is how long after a key the screen may still lack it. No agent is suspended sooner.
const echoWait = time.Second

// suspension is what decides when a resting agent is suspended, and when it wakes.
type suspension struct {
	// viewers counts the terminals here, and the followers elsewhere, that show the pane.
	viewers int
	// ignoresViewers is set if it was suspended on show. It lasts until nobody shows it.
	ignoresViewers bool
	// restingSince is since when the timer could have taken it, or zero.
	restingSince time.Time
	// wasTried is set once the timer has tried. It tries once in each rest.
	wasTried bool
	isWaking bool
	// screen is the one to put back once its process has ended, or nil.
	screen *engine.Update
}

// Suspend ends a resting agent's process until the pane is shown or sent to. It
// refuses if that would lose anything, and does nothing to a pane that is suspended.
func (p *Pane) Suspend(ctx context.Context, _ api.PaneRef) (api.Pane, error) {
	var touchedAt time.Time
	p.do(func() { touchedAt = p.talk.TouchedAt() })
	select {
	case <-time.After(time.Until(touchedAt.Add(echoWait))):
	case <-ctx.Done():
		return api.Pane{}, ctx.Err()
	}
	err := p.suspend(func() string { return "" })
	return p.Snapshot().Info, err
}

// suspend asks whyUnwanted for one more reason against it, on the loop and at the last moment.
func (p *Pane) suspend(whyUnwanted func() string) error {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if p.Snapshot().Info.State == api.StateSuspended {
		return nil
	}
	var run *process
	err := p.call(func() error {
		run = p.process
		return p.refuseSuspend(p.whyNotSuspend())
	})
	if err != nil {
		return err
	}
	p.CatchUp()
	if err := p.refuseSuspend(p.whyNotResume(run)); err != nil {
		return err
	}
	// The last look and letting go are one message, so that no key or prompt can come between them.
	err = p.call(func() error {
		if err := p.refuseSuspend(cmp.Or(p.whyNotSuspend(), p.whyTooSoon(), whyUnwanted())); err != nil {
			return err
		}
		p.process = nil
		p.output.reader.Store(nil)
		p.record.Suspended = true
		p.suspension.screen = new(p.Terminal.Snapshot())
		p.suspension.ignoresViewers = p.suspension.viewers > 0
		p.talk.Suspend(p.now)
		return nil
	})
	if err != nil {
		return err
	}
	run.ignore()
	p.endKeepingScreen(run)
	return nil
}

// endKeepingScreen ends a process, and takes back what it has drawn on its way out. It needs p.lifecycle.
func (p *Pane) endKeepingScreen(run *process) {
	p.flush() // or the next server would take its exit for a failure
	p.endProcess(run, false, p.Trees())
	p.do(func() {
		p.Terminal.Apply(*p.suspension.screen)
		p.suspension.screen = nil
		p.Terminal.Resize(p.record.Cols, p.record.Rows)
	})
	p.shared.Screens.Finish(p.active, p.ID, run.ID.PID, p.Terminal)
}

func (p *Pane) refuseSuspend(why string) error {
	if why == "" {
		return nil
	}
	return api.Errorf(api.CodeRefused, "%s was not suspended: %s", p.Snapshot().Info.Name, why)
}

// whyNotSuspend has the reasons that the loop knows of. It returns "" if there is none.
func (p *Pane) whyNotSuspend() string {
	record := &p.record
	switch {
	case record.Agent() == "":
		return "it has no agent"
	case record.ShellAgent != nil:
		return "its agent was typed into a shell, which would end with it"
	case record.Ephemeral:
		return "it is ephemeral, so its session is not kept"
	case record.Owner.PID != 0:
		return "a run is using it"
	case p.process == nil:
		return "its agent is not running"
	case p.process.recorder != nil:
		return "it is being recorded"
	case p.saver.failure != nil:
		return "it cannot be saved"
	}
	if why := p.talk.WhyNotSuspend(); why != "" {
		return why
	}
	if !record.Session.Written {
		return "it has no session to resume yet"
	}
	return ""
}

// whyTooSoon is the reason against it while the screen may still lack somebody's keys, or "".
func (p *Pane) whyTooSoon() string {
	if p.now.Before(p.talk.TouchedAt().Add(echoWait)) {
		return "somebody is typing in it"
	}
	return ""
}

// whyNotResume has the reasons that take a look at files and processes. It returns "" if there is none.
func (p *Pane) whyNotResume(run *process) string {
	record := p.Snapshot().Record
	a := p.agentOf(record)
	if a == nil {
		return "its agent is not known any more"
	}
	transcript := cmp.Or(a.FindTranscript(p.agentEnv(record), record.Session.ID), string(p.Snapshot().Info.Transcript))
	if !a.Transcripts.Exists(transcript) {
		return "the transcript of its session is missing"
	}
	if hasLeft := a.Resuming.HasLeft; hasLeft != nil && hasLeft(record.Process.PID, record.Session.ID, transcript) {
		return "its agent has gone on to a session that has had no prompt yet"
	}
	if name := leftRunning(record.Process); name != "" {
		return fmt.Sprintf("%s, which it has started, would end with it", name)
	}
	// The next server could not read the environment from the process.
	kept := record.Launch.Environment
	kept.Whole = nil
	whole, why := launch.Restored(p.shared.agents(), kept, record.Launch.Wrapper, p.shownIn(), os.Environ())
	if why != "" {
		return "its environment would be lost if the server restarted: " + why
	}
	record.Launch.Whole = whole
	if _, _, err := p.command(record, Start{without: run.start.without}); err != nil {
		return "it could not be started again: " + err.Error()
	}
	return ""
}

// leftRunning names a program that an agent has started and let go of, as with nohup, or returns "".
func leftRunning(agent proc.ID) string {
	family := proc.Family(agent.PID)
	for _, id := range proc.Offspring(agent.PID) {
		if argv := proc.Args(id.PID); len(argv) > 0 && !slices.Contains(family, id) {
			return launch.ProgramName(argv)
		}
	}
	return ""
}

// AddViewer says that somebody shows the pane, until remove is called.
func (p *Pane) AddViewer() (remove func()) {
	s := &p.suspension
	p.do(func() { s.viewers++ })
	return func() {
		p.do(func() {
			s.viewers--
			s.ignoresViewers = s.ignoresViewers && s.viewers > 0
		})
	}
}

// wakeForViewer wakes an agent that is shown, unless it was suspended while it was.
func (p *Pane) wakeForViewer(clientEnv []string) {
	var isIgnored bool
	p.do(func() { isIgnored = p.record.IsSuspended() && p.suspension.ignoresViewers })
	if !isIgnored {
		_ = p.Wake(clientEnv) // a failure shows in the pane
	}
}

// followRest comes after every message. It suspends an agent that has rested
// for long enough, and wakes one that has got a prompt.
func (p *Pane) followRest() {
	s := &p.suspension
	if !p.isInService() {
		return
	}
	if p.talk.NeedsWaking() && p.waitsFor == "" && !s.isWaking {
		s.isWaking = true
		go func() {
			_ = p.Wake(nil) // A pane that cannot start says why, and its prompt waits until it does.
			p.do(func() { s.isWaking = false })
		}()
	}
	if p.shared.Config.Get().SuspendAfter == 0 || s.viewers > 0 || p.whyNotSuspend() != "" {
		s.restingSince = time.Time{}
		s.wasTried = false
		return
	}
	if s.restingSince.IsZero() {
		s.restingSince = p.now
	}
	if echoedAt := p.talk.TouchedAt().Add(echoWait); echoedAt.After(s.restingSince) { // A key begins a new rest.
		s.restingSince = echoedAt
		s.wasTried = false
	}
	if clock.Due(p.suspendAt(), p.now) {
		s.wasTried = true
		go p.suspendUnasked(s.restingSince)
	}
}

// suspendAt is when the timer takes the pane, or zero.
func (p *Pane) suspendAt() time.Time {
	s := &p.suspension
	if s.restingSince.IsZero() || s.wasTried {
		return time.Time{}
	}
	return s.restingSince.Add(p.shared.Config.Get().SuspendAfter)
}

func (p *Pane) suspendUnasked(restingSince time.Time) {
	err := p.suspend(func() string {
		if !p.suspension.restingSince.Equal(restingSince) {
			return "it has been shown or used meanwhile"
		}
		return ""
	})
	if err != nil {
		slog.Info("a resting agent keeps its process", "pane", p.ID, "cause", err)
	}
}

// isPartOfSuspension reports whether a change to a state comes of being suspended or of waking, which shows a person nothing.
func (p *Pane) isPartOfSuspension(state api.State) bool {
	return p.record.Suspended && (state == api.StateSuspended || state == api.StateStarting || state == api.StateIdle)
}
