package pane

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
