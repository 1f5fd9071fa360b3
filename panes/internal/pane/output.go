package pane

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/panes/internal/observe"
)

const (
	// plainOutputDelay is how long after output the loop of a pane with no agent hears of it.
	plainOutputDelay = 300 * time.Millisecond
	// modesDelay bounds the saves for a program that changes its modes thousands of times a second.
	modesDelay = 20 * time.Millisecond
)

// outputWatch is how the PTY's goroutine tells the loop of output. A flood must
// not wake the loop for each read, so only the first arms the timer.
type outputWatch struct {
	timer *time.Timer
	// first and last span the output that the loop has not taken. First is nil while there is none.
	first atomic.Pointer[time.Time]
	last  atomic.Int64 // as a duration after first
	// reader is nil unless an agent runs.
	reader atomic.Pointer[observe.Reader]
	// isStreaming is set while the agent's screen can go unread for a while.
	isStreaming atomic.Bool
	// detects is set while a program runs that may start an agent.
	detects atomic.Bool
	// looksForAgent is set while the process in front is about to be looked at.
	looksForAgent atomic.Bool
	modesChanged  atomic.Bool
	// hasNews is set while the loop is about to be woken for a mark or a bell.
	hasNews atomic.Bool
}

func (p *Pane) watchOutput() {
	p.output.timer = time.NewTimer(0)
	p.output.timer.Stop()
	p.Terminal.Watch(p.output.note)
	p.Terminal.Listen(func(event engine.Event) {
		p.survive(func() { p.heard(event) })
	})
}

func (w *outputWatch) note() {
	hasAgent := w.reader.Load() != nil
	if first := w.first.Load(); first != nil {
		if hasAgent {
			w.last.Store(int64(time.Since(*first)))
		}
		return
	}
	w.last.Store(0)
	w.first.Store(new(time.Now()))
	if hasAgent {
		w.timer.Reset(observe.ScanDelay(w.isStreaming.Load()))
	} else {
		w.timer.Reset(plainOutputDelay)
	}
}

// outputHasPaused reports whether it is time to take the output. If not, it arms the timer again.
func (p *Pane) outputHasPaused() bool {
	w := &p.output
	first := w.first.Load()
	if first == nil {
		return false
	}
	last := first.Add(time.Duration(w.last.Load()))
	if rest := time.Until(observe.ScanAt(*first, last)); rest > 0 {
		w.timer.Reset(rest)
		return false
	}
	return true
}

// scanIfUnread comes before every message, so that nothing acts on a screen that has changed unread.
func (p *Pane) scanIfUnread() {
	if p.output.reader.Load() != nil {
		p.takeOutput()
	}
}

func (p *Pane) takeOutput() {
	if p.output.first.Swap(nil) == nil || p.active.Err() != nil {
		return
	}
	p.talk.Scan(p.now)
	p.checkpointSoon()
	if p.hasPlainProcess() {
		p.activity.NoteOutput(p.front(), p.now)
	}
	if p.talk.IsStreaming() {
		return // An agent moves in a tool call, whose hook has the screen read again.
	}
	mayMove := p.record.Launch.IsShell() || p.agentMoves(p.record)
	if mayMove && p.now.Sub(p.folderFollowedAt) >= plainOutputDelay {
		p.folderFollowedAt = p.now
		go p.FollowFolder()
	}
}

// heard runs on the PTY's goroutine. The output waits for it, which keeps
// signals in order with the screens around them.
func (p *Pane) heard(event engine.Event) {
	switch event.Kind {
	case engine.EventTitle, engine.EventStatus, engine.EventProgress:
		p.heardSignal(event)
	case engine.EventModes:
		if !p.output.modesChanged.Swap(true) {
			time.AfterFunc(modesDelay, p.noteModes)
		}
	case engine.EventCrash:
		slog.Error("panic in a pane's emulator", "pane", p.ID, "cause", event.Text)
	default:
		p.heardActivity(event)
	}
}

func (p *Pane) heardSignal(event engine.Event) {
	reader := p.output.reader.Load()
	if reader == nil {
		if a := observe.Detect(event, p.shared.agents()); a != nil && p.output.detects.Load() {
			go p.detected(a)
		} else if p.output.detects.Load() && !p.output.looksForAgent.Swap(true) {
			time.AfterFunc(plainOutputDelay, p.lookForDefinedAgent)
		}
		return
	}
	if signal := reader.Read(event); signal != nil {
		p.do(func() {
			if p.output.reader.Load() == reader {
				p.talk.Signal(signal, p.now)
			}
		})
	}
}

func (p *Pane) noteModes() {
	p.do(func() {
		p.output.modesChanged.Store(false)
		p.record.Modes = p.Terminal.ModesSnapshot()
	})
}
