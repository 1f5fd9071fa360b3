package pane

import "github.com/hailmux/hailmux/internal/api"

// Fit gives the pane the size of its place in the layout, unless its size is held.
func (p *Pane) Fit(cols, rows int) {
	if now := p.Snapshot(); !now.Record.FitsPlace || cols == now.Info.Cols && rows == now.Info.Rows {
		return
	}
	p.do(func() { p.resize(cols, rows) })
}

// HoldSize says whether a program has chosen the pane's size, which [Pane.Fit] then leaves alone.
func (p *Pane) HoldSize(held bool) {
	if p.Snapshot().Record.FitsPlace == held {
		p.do(func() { p.record.FitsPlace = !held })
	}
}

// Show sizes the pane as a terminal shows it, and wakes it.
func (p *Pane) Show(how api.ShowParams, clientEnv []string) {
	before := p.Snapshot()
	if how.Cols > 0 && how.Rows > 0 && (how.Cols != before.Info.Cols || how.Rows != before.Info.Rows) {
		p.do(func() { p.resize(how.Cols, how.Rows) })
	}
	if len(clientEnv) > 0 {
		p.do(func() { p.viewerEnv = clientEnv })
	}
	if how.Focused {
		p.MarkSeen()
		p.lookAtPR()
	}
	// A command might do harm if it ran again unasked, so it waits for Enter.
	if now := p.Snapshot(); now.Info.State == api.StateSuspended && len(now.Record.Launch.Command) == 0 {
		go p.wakeForViewer(clientEnv)
	}
}

func (p *Pane) resize(cols, rows int) {
	if p.process == nil || p.process.pty.Resize(cols, rows) != nil {
		p.Terminal.Resize(cols, rows)
	}
	p.record.Cols, p.record.Rows = p.Terminal.Size()
	p.talk.ViewMoved()
}
