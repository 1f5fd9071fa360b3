package panes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

const (
	// unknownExit stands for the code of a process that outlived its keeper.
	unknownExit = -1
	// settleAfter is how long the server must outlive an exit to be sure that the machine is not shutting down.
	settleAfter = 10 * time.Second
)

// process is one run of a program in a pane.
type process struct {
	keeper.Child
	pty    *engine.PTY
	start  start
	watch  context.Context // ends when its exit is no longer news
	ignore context.CancelFunc
}

// start runs the pane's recipe. It needs p.renewing.
func (p *pane) start(s start) (warnings []string, err error) {
	cmd, warnings, err := p.m.command(p.record(), s)
	if err != nil {
		return nil, err
	}
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	p.resizing.Lock()
	defer p.resizing.Unlock()
	var recorder *observe.Recorder
	p.endRecording()
	if s.record != "" {
		if recorder, err = observe.Record(s.record, p.term); err != nil {
			return nil, err
		}
		p.endRecording = sync.OnceFunc(func() { _ = recorder.Close() })
	}
	began, rec := time.Now(), p.record()
	child, err := p.m.keeper.Spawn(cmd, rec.Cols, rec.Rows)
	if err != nil {
		return nil, err
	}
	p.term.Apply(engine.Update{Snapshot: true, Cols: rec.Cols, Rows: rec.Rows})
	p.mu.Lock()
	p.env = s.env
	p.rec.Process, p.rec.Started, p.rec.Settled, p.rec.Modes = child.ID, began, false, nil
	p.mu.Unlock()
	p.talk.Begin(conversation.Process{Adapter: p.m.agents().Named(rec.Recipe.Agent), Terminal: p.term, Trust: s.trust, Recorder: recorder})
	return warnings, p.pump(child, s)
}

// pump connects a child to the pane's terminal and waits for its exit.
func (p *pane) pump(child keeper.Child, s start) error {
	run := &process{Child: child, start: s}
	run.watch, run.ignore = context.WithCancel(p.life)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.rec.Recipe.Agent == "" {
		context.AfterFunc(run.watch, observe.Detect(p.term, p.m.agents(), func(a *agent.Agent) { go p.detected(a) }))
	}
	master, err := unix.FcntlInt(uintptr(child.Master), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		if run.pty, err = engine.StartPTY(master, p.term); err != nil {
			_ = syscall.Close(master)
		}
	}
	if err != nil {
		run.ignore()
		go p.m.dismiss(child)
		return fmt.Errorf("cannot read the pane's PTY: %w", err)
	}
	p.run = run
	go p.awaitExit(run)
	return nil
}

// dismiss ends a child that no pane has.
func (m *Manager) dismiss(child keeper.Child) {
	proc.End(false, child.Tree())
	m.keeper.Release(child.ID)
}

func (p *pane) awaitExit(run *process) {
	code, err := p.m.keeper.Wait(run.watch, run.ID)
	if err != nil {
		return
	}
	p.renewing.Lock()
	defer p.renewing.Unlock()
	if run.watch.Err() != nil {
		return
	}
	run.pty.Drain()
	p.m.drainSpool() // its last hooks come before its exit
	// The keeper forgets the exit only once the pane's record has it.
	defer p.m.keeper.Release(run.ID)
	defer func() { _ = p.m.store.Flush() }()
	p.letGo(run)
	_ = run.pty.Close()

	exit := *cmp.Or(code, new(unknownExit))
	switch rec := p.record(); {
	case rec.Recipe.isShell():
		p.m.noteWave(rec)
		p.discard()
		p.endRecording()
		proc.End(false, run.Tree())
	case exit != 0 && p.retryWithoutWiring(run, rec):
	default:
		p.talk.Exit(exit)
		p.publish()
		p.checkpoint()
		p.tap.end()
		if rec.Recipe.ThenShell {
			p.m.noteWave(rec)
			p.becomeShell()
		} else {
			p.settleLater(rec)
		}
	}
}

// letGo makes run no longer the pane's process, so that its hooks and its exit change nothing.
func (p *pane) letGo(run *process) {
	run.ignore()
	p.occupancy.Lock()
	defer p.occupancy.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.run = nil
}

// retryWithoutWiring starts an agent again if it refused a flag that hailmux added.
func (p *pane) retryWithoutWiring(run *process, rec record) bool {
	a, again := p.m.agents().Named(rec.Recipe.Agent), run.start
	if a == nil || again.env == nil || rec.State != api.StateStarting && rec.State != api.StateIdle {
		return false
	}
	rejected := a.Rejected(p.term.Text(engine.TextOptions{Scrollback: true, Join: true}))
	if rejected == "" || slices.Contains(again.without, rejected) {
		return false
	}
	again.without, again.record = append(again.without, rejected), ""
	p.talk.End(api.StateStarting)
	_, err := p.start(again)
	p.publish()
	return err == nil
}

func (p *pane) settleLater(exited record) {
	timer := time.AfterFunc(settleAfter, func() {
		p.update(func(rec *record) { rec.Settled = rec.Process == exited.Process })
		p.save()
	})
	context.AfterFunc(p.life, func() { timer.Stop() })
}

// trees is the pane's last process, if it had one. What that started may outlive it.
func (p *pane) trees() []proc.Tree {
	if last := (keeper.Child{Pane: p.id, ID: p.record().Process}); last.ID.PID != 0 {
		return []proc.Tree{last.Tree()}
	}
	return nil
}

// endProcess returns when the process and all that it started are gone. It needs p.renewing.
func (p *pane) endProcess(kill bool) {
	run := p.process()
	if run == nil {
		proc.End(kill, p.trees()...)
		return
	}
	p.letGo(run)
	proc.End(kill, run.Tree()) // the pump still runs, so that nobody blocks on a last word
	run.pty.Drain()
	_ = run.pty.Close()
	p.m.keeper.Release(run.ID)
}
