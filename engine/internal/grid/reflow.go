package grid

// A Place is a position in a history, which Rewrap moves with its text.
type Place struct {
	Line, X int
	// Holds says that the blanks before the place count as text, as the one
	// after a prompt does before the cursor.
	Holds bool
}

// Rewrap wraps the lines for a new width, and numbers them from 0. The last
// line must not be wrapped, and Settle must follow.
func (h *History) Rewrap(width int, places ...*Place) {
	old := *h
	*h = History{limit: h.limit, keep: h.keep}
	w := rewrapper{to: h, width: width}
	for _, p := range places {
		w.coming = append(w.coming, tracked{*p, p})
	}
	for _, c := range old.chunks {
		for n, data := c.first, c.data; len(data) > 0; n++ {
			packed, wrapped, rest := nextLine(data)
			if data = rest; n >= old.first {
				w.take(n, packed, wrapped)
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
	coming  []tracked // by their old positions
	carried []tracked // X is an index of cells
}

type tracked struct {
	Place
	result *Place
}

func (w *rewrapper) take(n int, packed []byte, wrapped bool) {
	held := 0
	for _, p := range w.coming {
		if p.Line == n {
			p.X += len(w.cells)
			w.carried = append(w.carried, p)
			if p.Holds {
				held = p.X
			}
		}
	}
	// A row has no more cells than bytes, so most need not be unpacked.
	if !wrapped && len(w.cells) == 0 && len(w.carried) == 0 && len(packed) <= w.width {
		w.to.add(packed, false)
		return
	}
	if w.table.Crowded() {
		w.table.Sweep(w.cells)
	}
	w.cells = unpack(w.cells, packed, &w.table)
	if !wrapped {
		w.finish(held)
		return
	}
	rest, _ := w.cutRows(w.cells, len(w.cells))
	w.cells = w.cells[:copy(w.cells, rest)]
}

// finish ends a line. Blanks at its end, even coloured ones, make no new row.
func (w *rewrapper) finish(held int) {
	for len(w.cells) < held {
		w.cells = append(w.cells, Cell{})
	}
	text := len(w.cells)
	for text > held && w.cells[text-1].IsBlank() {
		text--
	}
	rest, text := w.cutRows(w.cells, text)
	for _, p := range w.carried {
		if p.X != text {
			p.X = min(p.X, w.width-1)
		}
		p.result.Line, p.result.X = w.to.end, p.X
	}
	w.to.Append(Row{Cells: rest[:min(len(rest), w.width)], Table: &w.table})
	w.cells, w.carried = w.cells[:0], w.carried[:0]
}

// cutRows adds wrapped rows until the first text cells fit in one.
func (w *rewrapper) cutRows(cells []Cell, text int) (rest []Cell, restText int) {
	for text > w.width {
		cut := w.width
		if cells[cut].isTail() {
			cut--
		}
		later := w.carried[:0]
		for _, p := range w.carried {
			if p.X < cut {
				p.result.Line, p.result.X = w.to.end, p.X
			} else {
				p.X -= cut
				later = append(later, p)
			}
		}
		w.carried = later
		w.to.Append(Row{Cells: cells[:cut], Table: &w.table, Wrapped: true})
		cells, text = cells[cut:], text-cut
	}
	return cells, text
}
