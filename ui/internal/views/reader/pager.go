package reader

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// Pager is a window on a conversation of any length. It holds a few pages
// around the cursor, and lays out only the messages that come on show.
type Pager struct {
	ctx   *views.Context
	owner views.View
	job   views.Job

	ref       api.SessionRef
	folder    string // the session's
	query     string // what to mark
	unfoldAll bool

	excerpt      api.Excerpt // where the entries lie in the conversation
	entries      []*entry
	failure      error
	loaded       bool
	mayHaveGrown bool // the conversation may go on past the excerpt
	finding      bool // the last read is a search, which may go through the whole file

	top, cursor position
	owedLines   int         // to scroll when the next page comes
	unplaced    *api.Window // what was opened, until the size is known and the cursor is placed
	focus       int         // the entry that it was opened at

	// The entries are laid out for these.
	styles        *widget.Styles
	width, height int
}

// position is a line of an entry.
type position struct{ entry, line int }

func (a position) before(b position) bool {
	return a.entry < b.entry || a.entry == b.entry && a.line < b.line
}

// NewPager returns an empty pager whose results come to owner.
func NewPager(ctx *views.Context, owner views.View) *Pager { return &Pager{ctx: ctx, owner: owner} }

// Show goes to where a search matched in a session, or else to its end.
func (p *Pager) Show(session api.Session, query string) tea.Cmd {
	p.ref = session.Ref()
	p.folder = string(session.Cwd)
	p.query = query
	return p.open(api.Window{At: session.At})
}

// placeCursor puts the cursor in a page that was just opened, if the size is known by now.
func (p *Pager) placeCursor() {
	if p.unplaced == nil || p.height == 0 {
		return
	}
	window := *p.unplaced
	p.unplaced = nil
	if p.focus >= len(p.entries) {
		p.cursor = p.last()
		p.top = p.step(p.cursor, 1-p.height)
		return
	}
	// An entry begins with a blank line, which the cursor skips.
	p.cursor = position{p.focus, min(1, len(p.lines(p.focus))-1)}
	if fromStart := window.At == api.PositionStart && window.Find == ""; !fromStart {
		p.goToFirstMatch(window.Backward)
	}
	p.top = p.step(p.cursor, -p.height/3)
}

// goToFirstMatch enters the focused record from above, or from below if backward.
func (p *Pager) goToFirstMatch(backward bool) {
	outside := position{p.focus, -1}
	if backward {
		outside.entry = p.nextRecord(p.focus)
	}
	record := p.entries[p.focus].At
	p.unfoldMatches(record)
	if match, found := p.nextMatch(record, outside, backward); found {
		p.cursor = match
	}
}

// nextRecord returns the first entry after i that begins another record.
func (p *Pager) nextRecord(i int) int {
	next := i + 1
	for next < len(p.entries) && p.entries[next].At == p.entries[next-1].At {
		next++
	}
	return next
}

func (p *Pager) lines(i int) []string {
	e := p.entries[i]
	if e.lines == nil {
		e.lines = e.draw(p.ctx.Styles, p.width)
	}
	return e.lines
}

func (p *Pager) last() position {
	if len(p.entries) == 0 {
		return position{}
	}
	last := len(p.entries) - 1
	return position{last, len(p.lines(last)) - 1}
}

// step returns the position some lines away, stopping at the ends.
func (p *Pager) step(from position, by int) position {
	if len(p.entries) == 0 {
		return position{}
	}
	to := position{from.entry, from.line + by}
	for to.line < 0 && to.entry > 0 {
		to.entry--
		to.line += len(p.lines(to.entry))
	}
	for to.entry < len(p.entries)-1 && to.line >= len(p.lines(to.entry)) {
		to.line -= len(p.lines(to.entry))
		to.entry++
	}
	to.line = widget.Clamp(to.line, 0, len(p.lines(to.entry))-1)
	return to
}

// moveTo puts the cursor at a position and scrolls it into view.
func (p *Pager) moveTo(at position) {
	p.cursor = at
	if at.before(p.top) {
		p.top = at
		return
	}
	if highest := p.step(at, 1-p.height); p.top.before(highest) {
		p.top = highest
	}
}

// Scroll moves the window by some lines, and reads on if need be.
func (p *Pager) Scroll(by int) tea.Cmd {
	p.scroll(by)
	return p.readAhead()
}

// scroll also makes up what earlier scrolling lost by outrunning the pages that were loaded.
func (p *Pager) scroll(by int) {
	sameDirection := (by < 0) == (p.owedLines < 0)
	if sameDirection || by == 0 {
		by += p.owedLines
	}
	top := p.step(p.top, by)
	cursor := p.step(p.cursor, by)
	switch {
	case by < 0 && p.excerpt.MoreBefore:
		p.owedLines = by + p.distance(top, p.top)
	case by > 0 && p.excerpt.MoreAfter:
		p.owedLines = by - p.distance(p.cursor, cursor)
	default:
		p.owedLines = 0
	}
	p.top = top
	p.moveTo(cursor)
}

// distance counts the lines from one position to a later one.
func (p *Pager) distance(from, to position) int {
	lines := to.line - from.line
	for i := from.entry; i < to.entry; i++ {
		lines += len(p.lines(i))
	}
	return lines
}

// holdsMatch reports whether an entry is part of a record and matches the query.
func (p *Pager) holdsMatch(e *entry, record api.Position) bool {
	return e.At == record && len(search.Highlight(p.query, e.Text)) > 0
}

// unfoldMatches opens those entries of a record that the query matches.
func (p *Pager) unfoldMatches(record api.Position) {
	for _, e := range p.entries {
		if p.holdsMatch(e, record) {
			e.setOpen(true)
		}
	}
}

// nextMatch returns the nearest line of a record after from, or before it if
// backward, that the query matches.
func (p *Pager) nextMatch(record api.Position, from position, backward bool) (match position, found bool) {
	var matches []position
	for i, e := range p.entries {
		if !p.holdsMatch(e, record) {
			continue
		}
		for n, line := range p.lines(i) {
			at := position{i, n}
			ahead := from.before(at)
			if backward {
				ahead = at.before(from)
			}
			if ahead && prose.Matches(p.query, line) {
				matches = append(matches, at)
			}
		}
	}
	if len(matches) == 0 {
		return position{}, false
	}
	if backward {
		return matches[len(matches)-1], true
	}
	return matches[0], true
}

// Draw returns the lines on show, each at most width wide.
func (p *Pager) Draw(width, height int) []string {
	s := p.ctx.Styles
	if width != p.width || s != p.styles {
		p.width = width
		p.styles = s
		p.relayout()
	}
	p.height = max(height, 1)
	switch {
	case api.CodeOf(p.failure) == api.CodeNotFound:
		return s.Empty("No transcript", "The agent has not saved this conversation yet, or it was deleted.", width, height)
	case p.failure != nil:
		return s.Empty("This conversation cannot be read", plain.Line(p.failure.Error()), width, height)
	case len(p.entries) == 0 && p.loaded:
		return s.Empty("Nothing has been said yet", "The conversation appears here after its first prompt.", width, height)
	case len(p.entries) == 0:
		return widget.Fill(nil, height)
	}
	p.placeCursor()
	// Going down a page and up again leaves no blank space below the end.
	bottom := p.step(p.top, p.height-1)
	p.top = p.step(bottom, 1-p.height)
	p.moveTo(p.cursor)

	var lines []string
	skip := p.top.line
	for i := p.top.entry; i < len(p.entries) && len(lines) < height; i++ {
		rest := p.lines(i)[skip:]
		for _, line := range rest[:min(len(rest), height-len(lines))] {
			lines = append(lines, prose.Mark(s, p.query, line))
		}
		skip = 0
	}
	return widget.Fill(lines, height)
}

// relayout forgets every layout, and keeps the cursor in its message.
func (p *Pager) relayout() {
	for _, e := range p.entries {
		e.lines = nil
	}
	if len(p.entries) > 0 && p.unplaced == nil {
		p.top.line = min(p.top.line, len(p.lines(p.top.entry))-1)
		p.cursor.line = min(p.cursor.line, len(p.lines(p.cursor.entry))-1)
	}
}
