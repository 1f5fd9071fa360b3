package reader

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// A Pager holds a few pages around the cursor, and lays out only the messages
// that come on show.
const (
	pageMessages = 40
	maxMessages  = 10 * pageMessages
	nearEnd      = pageMessages / 4
)

// Pager is a window on a conversation of any length.
type Pager struct {
	ctx   *views.Context
	owner views.View
	job   views.Job

	ref     api.SessionRef
	query   string      // what to mark
	extent  api.Excerpt // where the entries lie in the conversation
	entries []*entry
	failure error
	loaded  bool
	grown   bool // the conversation may go on past extent
	finding bool // the last read is a search, which may go through the whole file
	unfold  bool

	top, cursor   spot
	owed          int    // lines to scroll when the next page comes
	land          func() // places the cursor, once the size is known
	styles        *widget.Styles
	width, height int
}

// spot is a line of an entry.
type spot struct{ entry, line int }

func (a spot) before(b spot) bool { return a.entry < b.entry || a.entry == b.entry && a.line < b.line }

// NewPager returns an empty pager whose results come to owner.
func NewPager(ctx *views.Context, owner views.View) *Pager { return &Pager{ctx: ctx, owner: owner} }

// Show goes to where a search matched in a session, or else to its end.
func (p *Pager) Show(session api.Session, query string) tea.Cmd {
	p.ref, p.query = session.Ref(), query
	return p.open(api.Window{At: session.At})
}

// open replaces the entries with those around a position or a match.
func (p *Pager) open(window api.Window) tea.Cmd {
	window.Before, window.After = pageMessages/2, pageMessages/2
	return p.read(window, func(page api.Excerpt) {
		if window.Find != "" && !page.Found {
			p.ctx.Toast("No more matches this way; N turns round.")
			return
		}
		p.extent, p.entries, p.top, p.cursor, p.owed = page, p.enter(page), spot{}, spot{}, 0
		p.land = func() {
			if page.Focus >= len(p.entries) {
				p.top = p.step(p.last(), 1-p.height)
				p.cursor = p.last()
				return
			}
			p.cursor = spot{page.Focus, -1}
			if window.Backward {
				p.cursor = spot{p.nextRecord(page.Focus), -1}
			}
			if window.At == api.PositionStart && window.Find == "" || !p.seek(window.Backward, p.entries[page.Focus].At) {
				p.cursor = spot{page.Focus, min(1, len(p.lines(page.Focus))-1)} // past the blank line
			}
			p.top = p.step(p.cursor, -p.height/3)
		}
	})
}

func (p *Pager) read(window api.Window, got func(api.Excerpt)) tea.Cmd {
	p.finding = window.Find != ""
	return views.Ask(p.ctx, p.owner, &p.job, api.HistoryRead, api.ExcerptParams{SessionRef: p.ref, Window: window}, func(page api.Excerpt, err error) tea.Cmd {
		if p.loaded, p.failure = true, err; err == nil {
			if got(page); p.owed != 0 {
				p.scroll(0)
			}
		}
		return nil
	})
}

func (p *Pager) enter(page api.Excerpt) (entries []*entry) {
	for _, message := range page.Messages {
		entries = append(entries, &entry{Message: message, open: p.unfold})
	}
	return entries
}

// fill reads the next page if the window is near an end of the entries.
func (p *Pager) fill() tea.Cmd {
	x := p.extent
	switch {
	case p.job.Busy() || p.land != nil:
	case p.grown && (p.failure != nil || len(p.entries) == 0):
		p.grown = false
		return p.open(api.Window{All: x.All})
	case p.failure != nil:
	case x.MoreBefore && p.top.entry < nearEnd:
		return p.read(api.Window{At: x.First, Before: pageMessages, All: x.All}, p.prepend)
	case (x.MoreAfter || p.grown) && len(p.entries)-p.step(p.top, p.height).entry <= nearEnd:
		p.grown = false
		return p.read(api.Window{At: x.End, After: pageMessages, All: x.All}, p.append)
	}
	return nil
}

func (p *Pager) prepend(page api.Excerpt) {
	p.entries = append(p.enter(page), p.entries...)
	p.extent.First, p.extent.MoreBefore = page.First, page.MoreBefore && len(page.Messages) > 0
	p.shift(len(page.Messages))
	if cut := p.nextRecord(max(maxMessages, p.cursor.entry+pageMessages)); cut < len(p.entries) {
		p.extent.End, p.extent.MoreAfter = p.entries[cut].At, true
		p.entries = slices.Delete(p.entries, cut, len(p.entries))
	}
}

func (p *Pager) append(page api.Excerpt) {
	following := !p.extent.MoreAfter && p.cursor == p.last()
	p.entries = append(p.entries, p.enter(page)...)
	p.extent.End, p.extent.MoreAfter = page.End, page.MoreAfter && len(page.Messages) > 0
	if following {
		p.moveTo(p.last())
	}
	if extra := len(p.entries) - maxMessages; extra > 0 {
		if cut := p.nextRecord(extra); cut+nearEnd <= p.top.entry {
			p.extent.First, p.extent.MoreBefore = p.entries[cut].At, true
			p.entries = slices.Delete(p.entries, 0, cut)
			p.shift(-cut)
		}
	}
}

func (p *Pager) shift(by int) {
	p.top.entry += by
	p.cursor.entry += by
}

// nextRecord returns the first entry after i that begins another record.
func (p *Pager) nextRecord(i int) int {
	for i++; i < len(p.entries) && p.entries[i].At == p.entries[i-1].At; {
		i++
	}
	return i
}

func (p *Pager) lines(i int) []string {
	e := p.entries[i]
	if e.lines == nil {
		e.lines = e.draw(p.ctx.Styles, p.width)
	}
	return e.lines
}

func (p *Pager) last() spot {
	if len(p.entries) == 0 {
		return spot{}
	}
	return spot{len(p.entries) - 1, len(p.lines(len(p.entries)-1)) - 1}
}

// step returns the spot some lines away, stopping at the ends.
func (p *Pager) step(from spot, by int) spot {
	if len(p.entries) == 0 {
		return spot{}
	}
	to := spot{from.entry, from.line + by}
	for to.line < 0 && to.entry > 0 {
		to.entry--
		to.line += len(p.lines(to.entry))
	}
	for to.entry < len(p.entries)-1 && to.line >= len(p.lines(to.entry)) {
		to.line -= len(p.lines(to.entry))
		to.entry++
	}
	return spot{to.entry, max(min(to.line, len(p.lines(to.entry))-1), 0)}
}

// moveTo puts the cursor at a spot and scrolls it into view.
func (p *Pager) moveTo(at spot) {
	if p.cursor = at; at.before(p.top) {
		p.top = at
	} else if highest := p.step(at, 1-p.height); p.top.before(highest) {
		p.top = highest
	}
}

// Scroll moves the window by some lines, and reads on if need be.
func (p *Pager) Scroll(by int) tea.Cmd {
	p.scroll(by)
	return p.fill()
}

// scroll also makes up what earlier scrolling lost by outrunning the pages that were loaded.
func (p *Pager) scroll(by int) {
	if by < 0 == (p.owed < 0) || by == 0 {
		by += p.owed
	}
	top, cursor := p.step(p.top, by), p.step(p.cursor, by)
	switch {
	case by < 0 && p.extent.MoreBefore:
		p.owed = by + p.distance(top, p.top)
	case by > 0 && p.extent.MoreAfter:
		p.owed = by - p.distance(p.cursor, cursor)
	default:
		p.owed = 0
	}
	p.top = top
	p.moveTo(cursor)
}

// distance counts the lines from one spot to a later one.
func (p *Pager) distance(from, to spot) int {
	lines := to.line - from.line
	for i := from.entry; i < to.entry; i++ {
		lines += len(p.lines(i))
	}
	return lines
}

// seek moves the cursor to the next line in a record that the query matches,
// and unfolds the message if that is where the match is.
func (p *Pager) seek(backward bool, record api.Position) bool {
	var found []spot
	for i, e := range p.entries {
		if e.At != record || len(search.Highlight(p.query, e.Text)) == 0 {
			continue
		}
		e.setOpen(true)
		for n, line := range p.lines(i) {
			at := spot{i, n}
			if ahead := p.cursor.before(at); at != p.cursor && ahead != backward && prose.Matches(p.query, line) {
				found = append(found, at)
			}
		}
	}
	if backward {
		slices.Reverse(found)
	}
	if len(found) > 0 {
		p.cursor = found[0]
	}
	return len(found) > 0
}

// settle places the cursor in a new page, if the size is known by now.
func (p *Pager) settle() {
	if p.land != nil && p.height > 0 {
		p.land()
		p.land = nil
	}
}

// Draw returns the lines on show, each at most width wide.
func (p *Pager) Draw(width, height int) []string {
	s := p.ctx.Styles
	if width != p.width || s != p.styles {
		p.width, p.styles = width, s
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
	p.settle()
	p.top = p.step(p.step(p.top, p.height-1), 1-p.height) // no blank space below the end
	p.moveTo(p.cursor)
	var lines []string
	for i, skip := p.top.entry, p.top.line; i < len(p.entries) && len(lines) < height; i, skip = i+1, 0 {
		rest := p.lines(i)[skip:]
		for _, line := range rest[:min(len(rest), height-len(lines))] {
			lines = append(lines, prose.Mark(s, p.query, line))
		}
	}
	return widget.Fill(lines, height)
}

// relayout forgets every layout, and keeps the cursor in its message.
func (p *Pager) relayout() {
	for _, e := range p.entries {
		e.lines = nil
	}
	if len(p.entries) > 0 && p.land == nil {
		p.top.line = min(p.top.line, len(p.lines(p.top.entry))-1)
		p.cursor.line = min(p.cursor.line, len(p.lines(p.cursor.entry))-1)
	}
}
