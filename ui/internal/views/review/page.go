package review

import (
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// aboveFile stands for a line before the first, under which go the comments that have no other.
const aboveFile = -1

// A page is one file's patch with its comments. Its rows are never counted: only
// the lines near the cursor are wrapped, so its length costs a key nothing.
type page struct {
	file    api.ChangedFile
	failure error // why the patch could not be read
	isCut   bool
	// isPreview is set if it has only the first lines, and the rest are on their way.
	isPreview bool
	diff      *diff.Diff

	comments map[int][]api.Comment // by the line that they follow
	wrapped  map[int][]row

	width, height int
	top, cursor   position
	anchor        *int       // the line where a selection began
	hasJumped     bool       // so the cursor needs some lines around it
	shown         []position // in the last picture
}

// A position is one of the rows of a line and its comments.
type position struct{ line, row int }

func (a position) isBefore(b position) bool {
	return a.line < b.line || a.line == b.line && a.row < b.row
}

// A row is part of a line of code, or else of a comment or a note.
type row struct {
	code    *diff.Row
	comment *api.Comment
	note    string // says something about the comment or the file
	text    string // of the comment
}

func newPage(file api.ChangedFile, patch api.Patch, failure error) *page {
	p := &page{file: file, failure: failure, isCut: patch.Cut, diff: diff.New(file.Path, patch.Lines)}
	p.top.line = aboveFile
	p.cursor.line = slices.IndexFunc(patch.Lines, isChange)
	return p
}

func isChange(line api.PatchLine) bool { return line.Kind == diff.Added || line.Kind == diff.Removed }

// follow takes over from the page before. In the same file, the cursor stays with its line.
func (p *page) follow(before *page) {
	p.width = before.width
	p.height = before.height
	if before.isPreview && isSameChange(before.file, p.file) {
		p.extend(before)
		return
	}
	line, isOnLine := before.line()
	if before.file.Path != p.file.Path || !isOnLine || len(p.diff.Lines) == 0 {
		return
	}
	index, found := findLines(p.diff.Lines, []api.PatchLine{line}, false)
	if !found {
		index = nearestNumber(p.diff.Lines, line.Number)
	}
	p.cursor = position{line: index}
	p.top = position{line: index - (before.cursor.line - before.top.line)}
}

// extend takes over from its own preview. Whoever went to the end of that meant the real end.
func (p *page) extend(preview *page) {
	p.diff.Inherit(preview.diff)
	p.top = p.clamp(preview.top)
	p.cursor = p.clamp(preview.cursor)
	if preview.cursor == preview.last() {
		p.jump(p.last())
	}
	if p.failure == nil {
		p.anchor = preview.anchor
	}
}

// line returns the line of the patch that the cursor is on.
func (p *page) line() (line api.PatchLine, found bool) {
	if p.cursor.line == aboveFile {
		return line, false
	}
	return p.diff.Lines[p.cursor.line], true
}

func (p *page) setComments(all []api.Comment) {
	p.comments = placeComments(all, p.file, p.diff.Lines)
	if p.isPreview {
		delete(p.comments, aboveFile) // Their lines may be yet to come.
	}
	p.wrapped = map[int][]row{}
}

// rows returns a line's rows and those of its comments. Only aboveFile may have none.
func (p *page) rows(line int) []row {
	rows, known := p.wrapped[line]
	if known {
		return rows
	}
	if line != aboveFile {
		for _, code := range p.diff.Rows(line, p.width) {
			rows = append(rows, row{code: &code})
		}
	} else if len(p.diff.Lines) == 0 {
		for _, text := range widget.Wrap(p.whyNoLines(), p.width-p.diff.Gutter()) {
			rows = append(rows, row{note: text})
		}
	}
	for _, comment := range p.comments[line] {
		if note := commentNote(comment, line); note != "" {
			rows = append(rows, row{comment: &comment, note: note})
		}
		for _, text := range prose.Lines(comment.Text, p.width-p.diff.Gutter()) {
			rows = append(rows, row{comment: &comment, text: text})
		}
	}
	p.wrapped[line] = rows
	return rows
}

// clamp returns the nearest position that has a row.
func (p *page) clamp(at position) position {
	at.line = widget.Clamp(at.line, aboveFile, len(p.diff.Lines)-1)
	if len(p.rows(at.line)) == 0 {
		return position{}
	}
	at.row = widget.Clamp(at.row, 0, len(p.rows(at.line))-1)
	return at
}

func (p *page) rowAt(at position) row {
	at = p.clamp(at)
	return p.rows(at.line)[at.row]
}

func (p *page) lastRowOf(line int) position { return position{line, len(p.rows(line)) - 1} }

func (p *page) last() position { return p.lastRowOf(len(p.diff.Lines) - 1) }

// step returns the position some rows below another, stopping at the ends.
func (p *page) step(from position, by int) position {
	at := p.clamp(from)
	at.row += by
	for at.row < 0 && at.line > aboveFile {
		at.line--
		at.row += len(p.rows(at.line))
	}
	for at.row >= len(p.rows(at.line)) && at.line < len(p.diff.Lines)-1 {
		at.row -= len(p.rows(at.line))
		at.line++
	}
	return p.clamp(at)
}

func (p *page) move(by int) { p.cursor = p.step(p.cursor, by) }

// scroll moves the rows, and the cursor with them.
func (p *page) scroll(by int) {
	p.top = p.step(p.top, by)
	p.move(by)
}

func (p *page) jump(to position) {
	p.cursor = p.clamp(to)
	p.hasJumped = true
}

// seekHunk goes to the first change of the next or the previous hunk, if there is one.
func (p *page) seekHunk(by int) (found bool) {
	wanted := p.hunk() + by
	hunk := -1
	for i, line := range p.diff.Lines {
		if line.Kind == diff.Heading {
			hunk++
		}
		if hunk == wanted && isChange(line) {
			p.jump(position{line: i})
			return true
		}
	}
	return false
}

func (p *page) hunk() int { return p.hunkAt(p.cursor.line) }

// hunkAt counts the hunks before a line's. Above the first, it is -1.
func (p *page) hunkAt(index int) int {
	hunk := -1
	for _, line := range p.diff.Lines[:index+1] {
		if line.Kind == diff.Heading {
			hunk++
		}
	}
	return hunk
}

// selection returns the first and the last selected line, which may both be the cursor's.
func (p *page) selection() (first, last int) {
	if p.anchor == nil {
		return p.cursor.line, p.cursor.line
	}
	return min(*p.anchor, p.cursor.line), max(*p.anchor, p.cursor.line)
}

func (p *page) toggleSelection() {
	if p.anchor == nil {
		p.anchor = new(p.cursor.line)
	} else {
		p.anchor = nil
	}
}

// selectedLines leaves out the headings of hunks.
func (p *page) selectedLines() []api.PatchLine {
	first, last := p.selection()
	lines := slices.Clone(p.diff.Lines[max(first, 0) : last+1])
	return slices.DeleteFunc(lines, func(line api.PatchLine) bool { return line.Kind == diff.Heading })
}

// layOut scrolls the cursor into a picture of that size, and works out which rows it has.
func (p *page) layOut(width, height int) {
	if width != p.width {
		clear(p.wrapped)
	}
	p.width = width
	p.height = max(height, 1)
	p.cursor = p.clamp(p.cursor)
	p.top = p.clamp(p.top)

	// All of the cursor's line is on show if it fits, with its comments.
	highest := p.step(p.lastRowOf(p.cursor.line), 1-p.height)
	if p.hasJumped && (p.cursor.isBefore(p.top) || p.top.isBefore(p.step(p.cursor, -p.height*2/3))) {
		p.top = p.step(p.cursor, -p.height/3)
	}
	p.hasJumped = false
	if p.top.isBefore(highest) {
		p.top = highest
	}
	for _, lowest := range []position{p.cursor, p.step(p.last(), 1-p.height)} {
		if lowest.isBefore(p.top) {
			p.top = lowest
		}
	}

	p.shown = append(p.shown[:0], p.top)
	for at := p.top; len(p.shown) < p.height && at != p.last(); {
		at = p.step(at, 1)
		p.shown = append(p.shown, at)
	}
}
