package pane

import (
	"log/slog"

	"github.com/hailmux/hailmux/internal/api"
)

// StoreAgain writes all that is stored of the pane, since its files were deleted.
func (p *Pane) StoreAgain() {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	if p.active.Err() != nil {
		return
	}
	var run *process
	p.do(func() {
		run = p.process
		p.saver.filesLost = true
		p.saver.changes++
	})
	p.flush()
	if run != nil && !p.shared.Screens.HasLog(p.ID) {
		run.pty.RenewLog()
	}
	if record := p.Snapshot().Record; run != nil || record.State == api.StateExited || record.IsSuspended() {
		_ = p.shared.Screens.Write(p.active, p.ID, record.Process.PID, p.Terminal, nil) // a failure is a warning
	}
}

// Rewire writes the plugins and shims that the pane's process was started with.
// An agent looks for them again at each hook, and a shell at each command.
func (p *Pane) Rewire() {
	p.lifecycle.Lock()
	defer p.lifecycle.Unlock()
	run := p.currentProcess()
	if run == nil || p.active.Err() != nil {
		return
	}
	// Working out the command writes those files.
	if _, _, err := p.command(p.Snapshot().Record, Start{without: run.start.without}); err != nil {
		slog.Warn("cannot write a pane's wiring again; restart the pane", "pane", p.ID, "cause", err)
	}
}
