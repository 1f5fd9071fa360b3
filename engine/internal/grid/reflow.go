package grid

// A Place is a position in a history, which Rewrap moves with its text.
type Place struct {
	Line, X int
	// KeepsBlanks says that the blanks before the place count as text, as the one
	// after a prompt does before the cursor.
	KeepsBlanks bool
}

// Rewrap wraps the lines for a new width, and numbers them from 0. The last
// line must not be wrapped, and RestoreLimit must follow.
func (h *History) Rewrap(width int, places ...*Place) {
	old := *h
	*h = History{limit: h.limit, keep: h.keep}
	w := rewrapper{to: h, width: width}
	for _, p := range places {
		w.pending = append(w.pending, tracked{*p, p})
	}
	for _, c := range old.chunks {
		data := c.data
		for n := c.first; len(data) > 0; n++ {
			packed, wrapped, rest := nextLine(data)
			data = rest
			if n >= old.first {
				w.addRow(n, packed, wrapped)
			}
		}
	}
}

// A rewrapper joins wrapped rows and cuts them anew. It holds at most one old
// and one new row, however long the line is.
type rewrapper struct {
	to      *History
	width   int
	cells   []Cell // what is not yet in a new row
	table   Table
	pending []tracked // every place, at its old position
	current []tracked // the places in the line in hand; X is an index of cells
}

// tracked is a place on its way, and where to put its new position.
type tracked struct {
	Place
	result *Place
}

// addRow takes old row n.
func (w *rewrapper) addRow(n int, packed []byte, wrapped bool) {
	minCells := 0
	for _, p := range w.pending {
		if p.Line == n {
			p.X += len(w.cells)
			w.current = append(w.current, p)
			if p.KeepsBlanks {
				minCells = p.X
			}
		}
	}
	// A row has no more cells than bytes, so most need not be unpacked.
	if !wrapped && len(w.cells) == 0 && len(w.current) == 0 && len(packed) <= w.width {
		w.to.add(packed, false)
		return
	}
	if w.table.NeedsSweep() {
		w.table.Sweep(w.cells)
	}
	w.cells = unpack(w.cells, packed, &w.table)
	if !wrapped {
		w.finishLine(minCells)
		return
	}
	rest, _ := w.cutRows(w.cells, len(w.cells))
	w.cells = w.cells[:copy(w.cells, rest)]
}

// finishLine ends a line. Blanks at its end, even coloured ones, make no new row.
func (w *rewrapper) finishLine(minCells int) {
	for len(w.cells) < minCells {
		w.cells = append(w.cells, Cell{})
	}
	text := len(w.cells)
	for text > minCells && w.cells[text-1].IsBlank() {
		text--
	}
	rest, text := w.cutRows(w.cells, text)
	for _, p := range w.current {
		if p.X != text {
			p.X = min(p.X, w.width-1)
		}
		p.result.Line = w.to.end
		p.result.X = p.X
	}
	w.to.Append(Row{Cells: rest[:min(len(rest), w.width)], Table: &w.table})
	w.cells = w.cells[:0]
	w.current = w.current[:0]
}

// cutRows adds wrapped rows until the first text cells fit in one.
func (w *rewrapper) cutRows(cells []Cell, text int) (rest []Cell, restText int) {
	for text > w.width {
		cut := w.width
		if cells[cut].isTail() {
			cut--
		}
		later := w.current[:0]
		for _, p := range w.current {
			if p.X < cut {
				p.result.Line = w.to.end
				p.result.X = p.X
			} else {
				p.X -= cut
				later = append(later, p)
			}
		}
		w.current = later
		w.to.Append(Row{Cells: cells[:cut], Table: &w.table, Wrapped: true})
		cells = cells[cut:]
		text -= cut
	}
	return cells, text
}
