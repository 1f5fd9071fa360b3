package review

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A press is where the mouse button went down in the diff.
type press struct {
	at       position
	isSecond bool // the cursor was there already
}

func (r *review) mouse(msg tea.MouseMsg) tea.Cmd {
	at := image.Pt(msg.Mouse().X, msg.Mouse().Y)
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		return r.wheel(wheel, at)
	}
	if r.draft.isOpen || r.search.isOpen {
		return nil
	}
	switch msg.(type) {
	case tea.MouseClickMsg:
		return r.click(at)
	case tea.MouseMotionMsg:
		r.drag(at)
	case tea.MouseReleaseMsg:
		return r.release()
	}
	return nil
}

func (r *review) wheel(msg tea.MouseWheelMsg, at image.Point) tea.Cmd {
	if at.In(r.split.List) {
		r.files.Update(msg)
		return r.loadPatch()
	}
	if r.page != nil {
		r.page.scroll(widget.WheelLines(msg))
	}
	return nil
}

func (r *review) click(at image.Point) tea.Cmd {
	r.press = nil
	if key, found := r.buttons.At(at.X, at.Y); found {
		return r.runKey(key, nil)
	}
	if at.In(r.split.List) {
		return r.clickFile(at)
	}
	row := at.Y - r.firstDiffRow()
	if r.page == nil || !at.In(r.split.Detail) || row < 0 || row >= len(r.page.shown) {
		return nil
	}
	clicked := r.page.shown[row]
	r.press = &press{at: clicked, isSecond: clicked == r.page.cursor}
	r.page.cursor = r.page.clamp(clicked)
	if !r.press.isSecond {
		r.page.anchor = nil
	}
	return nil
}

func (r *review) firstDiffRow() int { return r.split.Detail.Min.Y + headingLines }

// clickFile shows a file, or turns its mark on or off.
func (r *review) clickFile(at image.Point) tea.Cmd {
	index, found := r.files.ItemAt(at.Y - r.split.List.Min.Y)
	if !found {
		return nil
	}
	if at.X < markColumns && index < len(r.changedFiles()) {
		return r.setViewed(index, !r.file(index).Viewed)
	}
	return r.selectFile(index)
}

// drag selects from the line that was pressed. Past the edge, the rows scroll.
func (r *review) drag(at image.Point) {
	if r.press == nil || r.page == nil {
		return
	}
	p := r.page
	p.cursor = p.step(p.top, widget.Clamp(at.Y-r.firstDiffRow(), -1, p.height))
	if p.cursor != r.press.at {
		p.anchor = new(r.press.at.line)
		r.press.isSecond = false
	}
}

// release begins a comment after a second click. The press could not, as it may have begun a drag.
func (r *review) release() tea.Cmd {
	pressed := r.press
	r.press = nil
	if pressed == nil || !pressed.isSecond {
		return nil
	}
	return r.beginComment()
}
