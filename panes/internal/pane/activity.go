package pane

import (
	"context"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/activity"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// heardDelay bounds how often marks and bells wake the loop.
const heardDelay = 20 * time.Millisecond

// programOf describes a launch that has no agent.
func programOf(l store.Launch, secret string) activity.Program {
	if l.IsShell() || launch.IsInteractiveShell(l.Command) {
		return activity.Program{Secret: secret}
	}
	return activity.Program{Argv: l.Command, Dir: l.Cwd}
}

// beginActivity comes before any output of a new process.
func (p *Pane) beginActivity(secret string) {
	l := p.record.Launch
	if l.Agent != "" {
		return
	}
	program := programOf(l, secret)
	p.listener.Begin(program, l.Patterns)
	p.activity.Begin(program, p.now)
	if c := p.activity.Command; c.CutOff {
		p.say("Interrupted by a restart: " + c.Text)
	}
}

// adoptActivity comes before the screen is restored, since the log may hold marks that the last server never took.
func (p *Pane) adoptActivity() {
	l := p.record.Launch
	if l.Agent != "" {
		return
	}
	program := programOf(l, p.activity.Secret)
	p.listener.Begin(program, l.Patterns)
	p.activity.Follow(program, p.now)
}

// followActivity is for an agent that comes or goes, or for a process that has none.
func (p *Pane) followActivity(hasAgent bool) {
	p.listener.SetAgent(hasAgent)
	if p.Snapshot().Info.Agent != "" {
		p.activity.Notification = ""
	}
	if hasAgent {
		p.activity.Yield()
		p.stopWatchingPorts()
	} else {
		p.activity.Follow(programOf(p.record.Launch, ""), p.now)
	}
}

// heardActivity runs on the PTY's goroutine.
func (p *Pane) heardActivity(event engine.Event) {
	if !p.listener.Hear(event) || p.output.hasNews.Swap(true) {
		return
	}
	time.AfterFunc(heardDelay, func() {
		p.output.hasNews.Store(false)
		p.do(func() {})
	})
}

// takeActivity comes before every message, so that a report follows the start of the command that makes it.
func (p *Pane) takeActivity() {
	if p.active.Err() != nil {
		return
	}
	marks, notification := p.listener.Take()
	isInSight := p.shared.Set.Looking(p.ID)
	for _, mark := range marks {
		if mark.End != nil {
			mark.End.Watched = mark.End.Watched && isInSight
			p.activity.Judge(p.listener.Verdict(), p.now)
		}
		p.activity.Mark(mark, p.now)
	}
	// The mark of an agent's own start may come after the agent has been admitted.
	if entered := p.record.ShellAgent; len(marks) > 0 && entered != nil && entered.Process.Alive() {
		p.activity.Yield()
	}
	p.activity.Judge(p.listener.Verdict(), p.now)
	if notification != "" && !isInSight {
		p.activity.Notify(notification, &p.Snapshot().Info, p.now)
	}
}

func (p *Pane) exitActivity(code int) {
	known := &code
	if code == unknownExit {
		known = nil
	}
	ending := p.listener.Exit(known)
	ending.Watched = ending.Watched && p.shared.Set.Looking(p.ID)
	p.activity.Exit(ending, p.now)
	p.stopWatchingPorts()
}

// settleActivity comes after every message.
func (p *Pane) settleActivity() {
	t := &p.activity
	hasAgent := p.record.Agent() != ""
	if p.active.Err() == nil {
		p.lookIfDue()
		p.alertIfDue()
	}
	if !p.record.Unseen {
		t.Notification = ""
	} else if !hasAgent && !t.WantsAttention() {
		p.record.Unseen = false
	}
	p.talk.ShowReport(t.Report.State, t.Report.Text, p.now, t.Report.Since)
	p.record.Activity = t.Record
	if hasAgent { // What it says belongs to its session, and could not be erased with that.
		p.record.Activity.Notification = ""
	}
}

func (p *Pane) alertIfDue() {
	if p.activity.TakeAlert(&p.Snapshot().Info, p.shared.Set.Looking(p.ID), p.now) {
		p.record.Unseen = true
		p.hasAlert = true
	}
}

// announceAlert leaves the text to the pane's description, so that the event log holds none of it.
func (p *Pane) announceAlert() {
	if p.hasAlert && p.opened {
		p.hasAlert = false
		p.emit(api.Event{Type: api.EventAttention})
	}
}

func (p *Pane) describeActivity(info *api.Pane) {
	info.Notification = api.NullString(p.activity.Notification)
	if info.Agent == "" {
		info.Activity = p.activity.Describe()
	}
}

// hasPlainProcess reports whether something runs in the pane that is no agent.
func (p *Pane) hasPlainProcess() bool {
	return p.process != nil && p.record.Agent() == "" && p.record.Setup == nil
}

func (p *Pane) front() activity.Front {
	front := activity.Front{TakesPastes: p.Terminal.Modes().BracketedPaste}
	if group, err := p.process.pty.Foreground(); err == nil && group != p.process.ID.PID {
		front.Group = group
	}
	return front
}

func (p *Pane) lookIfDue() {
	look := p.activity.TakeLook(p.now)
	if look == nil {
		return
	}
	if !p.hasPlainProcess() {
		p.activity.SkipLook()
		return
	}
	look.Front = p.front()
	look.Screen = p.listener.Screen
	run := p.process
	go func() {
		look.Run(run.ID)
		p.do(func() { p.hasLooked(run, look) })
	}()
}

func (p *Pane) hasLooked(run *process, look *activity.Look) {
	if run != p.process || !p.hasPlainProcess() {
		p.activity.SkipLook()
		return
	}
	wasRunning := p.activity.Command.Running
	watched := p.activity.HasLooked(look, p.now)
	if wasRunning && !p.activity.Command.Running {
		p.listener.ForgetVerdict()
	}
	p.activity.Judge(p.listener.Verdict(), p.now)
	p.watchPorts(run, watched)
}

// watchPorts has another look taken when one of the processes ends.
func (p *Pane) watchPorts(run *process, processes []proc.ID) {
	p.stopWatchingPorts()
	if len(processes) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(run.watched)
	p.unwatchPorts = cancel
	watched := map[proc.ID]bool{}
	for _, id := range processes {
		if watched[id] {
			continue
		}
		watched[id] = true
		go func() {
			if id.Wait(ctx) == nil {
				p.do(func() { p.activity.LookSoon(p.now) })
			}
		}()
	}
}

func (p *Pane) stopWatchingPorts() {
	if p.unwatchPorts != nil {
		p.unwatchPorts()
		p.unwatchPorts = nil
	}
}
