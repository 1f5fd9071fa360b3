package pane

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/observe"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const (
	// unknownExit stands for the code of a process that outlived its keeper.
	unknownExit = -1
	// SettleTime is how long the server must outlive an exit to be sure that the machine is not shutting down.
	SettleTime = 10 * time.Second
	// lastAnswerWait is how long an agent that has ended gets to have its last answer read.
	lastAnswerWait = time.Second
)

// process is one run of a program in a pane. Nobody changes it.
type process struct {
	keeper.Child
	pty       *engine.PTY
	start     Start
	secret    string            // of its marks, if it is a shell that sends any
	isAdopted bool              // an earlier server started it
	recorder  *observe.Recorder // nil unless it is recorded
	// watched ends when its exit is no longer news.
	watched context.Context
	ignore  context.CancelFunc
}

// Open starts the pane's first process and queues its first prompt. It calls
// placed once the pane is stored. Nobody hears of a pane that fails to open.
func (p *Pane) Open(ctx context.Context, first Start, placed func()) (api.Opened, error) {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	defer p.linkCaller(ctx)()
	p.restoreSession(first.Args)
	p.do(func() { p.introduce(first) })
	first = p.deferStart(first)
	var opened api.Opened
	var err error
	if opened.Warnings, err = p.start(first); err == nil {
		opened.Turn, err = p.Prompt(ctx, first.Prompt, first.Images...)
	}
	if isObstacle(err) && first.Prompt != "" {
		err = api.Errorf(api.CodeRefused, "%s", launch.Refusal(err.Error()))
	} else if isObstacle(err) {
		opened.Warnings = []string{p.waitForPerson(err).Error()}
		err = nil
	}
	if err != nil {
		run := p.currentProcess()
		p.discard(true, p.Trees()...)
		if run != nil {
			run.recorder.Discard()
		}
		return api.Opened{}, err
	}
	p.FollowFolder()
	p.do(func() {
		p.emit(api.Event{Type: api.EventPaneOpened})
		p.opened = true
	})
	p.flush()
	placed()
	p.followOwner()
	opened.Pane = p.Snapshot().Info
	return opened, nil
}

// AwaitOpened reports whether the pane is open. A pane's first program starts
// before Open has finished, and may name its own pane at once, so from then on
// it waits for Open.
func (p *Pane) AwaitOpened() bool {
	if p.Snapshot().Opened {
		return true
	}
	_ = p.await(context.Background(), func() bool { // It fails if the pane has closed.
		hasProgram := p.spawning || p.process != nil
		return p.opened || !hasProgram
	})
	return p.Snapshot().Opened
}

// start runs the pane's launch, or returns an [obstacle]. It needs p.lifecycle.
func (p *Pane) start(s Start) (warnings []string, err error) {
	if err := context.Cause(p.active); err != nil {
		return nil, err
	}
	record := p.Snapshot().Record
	if record.Launch, err = p.restored(record.Launch, s.Env, p.shownIn()); err != nil {
		return nil, err
	}
	if record.Setup != nil {
		return p.startAfterSetup(record, s)
	}
	return p.startProgram(record, s)
}

// startProgram takes a record whose environment is whole.
func (p *Pane) startProgram(record store.Pane, s Start) (warnings []string, err error) {
	cmd, warnings, err := p.command(record, s)
	if err != nil {
		return nil, err
	}
	if trouble := keeper.FolderTrouble(cmd.Dir); trouble != nil {
		warnings = append(warnings, trouble.Error())
	}
	run := &process{start: s, secret: launch.SecretIn(cmd.Env)}
	if s.RecordIn != "" {
		if run.recorder, err = observe.Record(s.RecordIn, p.Terminal); err != nil {
			return nil, err
		}
	}
	if err := p.spawn(run, cmd, record, p.begin); err != nil {
		run.recorder.Discard()
		return nil, err
	}
	p.readKeys()
	return warnings, nil
}

// spawn has the keeper start a process. Begin runs on the loop, before any hook from it.
func (p *Pane) spawn(run *process, cmd keeper.Command, record store.Pane, begin func(*process, time.Time) error) (err error) {
	p.do(func() {
		p.spawning = true
		p.waitsFor = ""
		p.record.Launch.Environment = record.Launch.Environment
	})
	began := time.Now()
	run.Child, err = p.shared.Keeper.Spawn(cmd, record.Cols, record.Rows)
	p.do(func() {
		p.spawning = false
		if err == nil {
			err = begin(run, began)
		}
	})
	return err
}

// beginScreen gives a process that has just started a blank screen, and its place in the record.
func (p *Pane) beginScreen(run *process, began time.Time) {
	p.Terminal.Apply(engine.Update{Snapshot: true, Cols: p.record.Cols, Rows: p.record.Rows})
	p.shared.Screens.Begin(p.ID, run.ID.PID, p.Terminal)
	p.record.Process = run.ID
	p.record.Left = nil
	p.record.Started = began
	p.record.Settled = false
	p.record.Modes = nil
	p.settleAt = time.Time{}
}

// begin makes a process that has just started the pane's.
func (p *Pane) begin(run *process, began time.Time) error {
	p.expectMode()
	p.beginScreen(run, began)
	p.record.Setup = nil
	p.awaitsSession = true
	p.record.Handoff.To = ""
	p.beginActivity(run.secret)
	a := p.shared.agents().InPane(p.record.Launch.Agent)
	argsResume := a != nil && a.Program.Resumes(run.start.Args)
	resumes := p.record.Session.Written || p.record.Session.Parent() != "" || argsResume
	p.follow(conversation.Process{Agent: a, Trust: run.start.Trust, Resumes: resumes})
	p.returnToPlanMode()
	p.count.isDue = p.record.Session.Written || p.record.Session.ForkOf != ""
	return p.connect(run)
}

// follow has the conversation follow a program, which is a shell or a command if it has no agent.
func (p *Pane) follow(program conversation.Process) {
	program.Terminal = p.Terminal
	if program.Agent != nil {
		program.Zone = p.agentZone()
		program.Images = p.shared.imagesOf(p.ID)
	}
	p.talk.Begin(program, p.now)
	p.followActivity(program.Agent != nil)
	p.output.reader.Store(readerFor(program.Agent))
	p.output.detects.Store(program.Agent == nil)
	p.output.first.Store(nil) // so that the next output arms the timer with this program's delay
	p.output.note()
}

func readerFor(a *agent.Agent) *observe.Reader {
	if a == nil {
		return nil
	}
	return &observe.Reader{Agent: a}
}

// connect joins a process to the pane's terminal, and waits for its exit.
func (p *Pane) connect(run *process) error {
	master, err := unix.FcntlInt(uintptr(run.Master), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		if run.pty, err = engine.StartPTY(master, p.Terminal); err != nil {
			_ = syscall.Close(master)
		}
	}
	if err != nil {
		go p.shared.Dismiss(run.Child)
		return fmt.Errorf("cannot read the pane's PTY: %w", err)
	}
	// A resize may have come while it started, or a crash between the two halves of one.
	_ = run.pty.Resize(p.record.Cols, p.record.Rows)
	run.watched, run.ignore = context.WithCancel(p.active)
	p.process = run
	go p.awaitExit(run)
	return nil
}

// Dismiss ends a process that no pane has.
func (s *Shared) Dismiss(child keeper.Child) {
	proc.End(false, child.Tree())
	s.Keeper.Release(child.ID)
}

func (p *Pane) awaitExit(run *process) {
	code, err := p.shared.Keeper.Wait(run.watched, run.ID)
	if err != nil {
		return
	}
	left := p.Snapshot().Record.Left
	if !run.Exited { // or else it ended before this server began, and its pid may have been used since
		left = proc.LeftBy(run.ID)
	}
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if run.watched.Err() != nil {
		return
	}
	p.do(func() { p.record.Left = left })
	run.pty.Drain()
	p.shared.Set.DrainHooks() // its last hooks come before its exit
	p.letGo()
	_ = run.pty.Close()
	p.takeExit(run, *cmp.Or(code, new(unknownExit)))
	// The keeper forgets the exit only once the pane's record has it.
	p.flush()
	p.shared.Keeper.Release(run.ID)
}

func (p *Pane) takeExit(run *process, code int) {
	run.recorder.Exit(code)
	run.recorder.Close()
	record := p.Snapshot().Record
	if record.Setup != nil {
		p.endSetup(run, code)
		return
	}
	if record.Launch.IsShell() {
		p.shared.Set.NoteExit(record)
		p.discard(false) // As in any terminal, the jobs that it has left go on.
		return
	}
	if code == 0 && record.For != "" { // After a failure it stays, so that its output can be read.
		p.discard(false)
		return
	}
	if code != 0 {
		if hasRestarted := p.retryWithoutWiring(run, record); hasRestarted {
			return
		}
	}
	p.do(func() { p.talk.Exiting(code, p.now) })
	p.awaitAnswer(lastAnswerWait)
	p.do(func() {
		p.talk.Exit(code, p.now)
		p.exitActivity(code)
		p.settleAt = p.now.Add(SettleTime)
	})
	p.shared.Screens.Finish(p.active, p.ID, run.ID.PID, p.Terminal)
	p.tap.end()
	if record.Launch.ThenShell {
		p.CatchUp()
		p.shared.Set.NoteExit(record)
		p.becomeShell(nil)
	}
}

// awaitAnswer gives a turn that has just ended some time to have its answer read.
func (p *Pane) awaitAnswer(limit time.Duration) {
	p.untilFor(limit, func() bool { return !p.talk.IsReadingAnswer() })
}

// currentProcess asks the loop for the pane's process, which is nil while there is none.
func (p *Pane) currentProcess() (run *process) {
	p.do(func() { run = p.process })
	return run
}

// letGo takes the process from the pane, so that its hooks and its exit change
// nothing. It returns nil if there was none.
func (p *Pane) letGo() (run *process) {
	p.do(func() {
		run = p.process
		p.process = nil
		p.output.detects.Store(false)
	})
	if run != nil {
		run.ignore()
	}
	return run
}

// retryWithoutWiring starts an agent again if it refused a flag that hailmux
// added, and reports whether it did.
func (p *Pane) retryWithoutWiring(run *process, record store.Pane) bool {
	a := p.shared.agents().Named(record.Launch.Agent)
	wasStarting := record.State == api.StateStarting || record.State == api.StateIdle
	if a == nil || run.isAdopted || !wasStarting {
		return false
	}
	rejected := a.Rejected(p.Terminal.Text(engine.TextOptions{Scrollback: true, Join: true}))
	if rejected == "" || slices.Contains(run.start.without, rejected) {
		return false
	}
	again := run.start
	again.without = append(slices.Clone(again.without), rejected)
	run.recorder.Discard() // The start that counts is recorded in its place.
	p.do(func() { p.talk.End(api.StateStarting, p.now) })
	_, err := p.start(again)
	return err == nil
}

// Trees is the pane's last process, if it had one. What that started may outlive it.
func (p *Pane) Trees() []proc.Tree {
	record := p.Snapshot().Record
	if record.Process.PID == 0 {
		return nil
	}
	tree := keeper.Child{Pane: p.ID, ID: record.Process}.Tree()
	tree.Left = record.Left
	return []proc.Tree{tree}
}

// endProcess ends the trees, and then closes the PTY of a process that was let
// go, if there is one. It needs p.lifecycle.
func (p *Pane) endProcess(run *process, kill bool, trees []proc.Tree) {
	// The PTY is still read meanwhile, so that nobody blocks on a last word.
	proc.End(kill, trees...)
	if run == nil {
		return
	}
	run.pty.Drain()
	_ = run.pty.Close()
	run.recorder.Close()
	p.shared.Keeper.Release(run.ID)
}
