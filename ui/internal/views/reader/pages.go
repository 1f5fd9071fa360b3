package reader

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

const (
	pageMessages = 40
	maxMessages  = 10 * pageMessages
	// The next page is read when the window comes within nearEnd messages of it.
	nearEnd = pageMessages / 4
)

// open replaces the entries with those around a position or a match.
func (p *Pager) open(window api.Window) tea.Cmd {
	window.Before = pageMessages / 2
	window.After = pageMessages / 2
	return p.read(window, func(page api.Excerpt) {
		if window.Find != "" && !page.Found {
			p.ctx.Toast("No more matches this way; N turns round.")
			return
		}
		p.excerpt = page
		p.entries = p.entriesOf(page)
		p.top = position{}
		p.cursor = position{}
		p.owedLines = 0
		p.unplaced = &window
		p.focus = page.Focus
	})
}

// readAhead reads the next page if the window is near an end of the entries.
func (p *Pager) readAhead() tea.Cmd {
	if p.job.Busy() || p.unplaced != nil {
		return nil
	}
	all := p.excerpt.All
	hasNothing := p.failure != nil || len(p.entries) == 0
	if hasNothing && p.mayHaveGrown {
		p.mayHaveGrown = false
		return p.open(api.Window{All: all})
	}
	if p.failure != nil {
		return nil
	}
	if p.excerpt.MoreBefore && p.top.entry < nearEnd {
		return p.read(api.Window{At: p.excerpt.First, Before: pageMessages, All: all}, p.prependPage)
	}
	if (p.excerpt.MoreAfter || p.mayHaveGrown) && p.entriesBelowWindow() <= nearEnd {
		p.mayHaveGrown = false
		return p.read(api.Window{At: p.excerpt.End, After: pageMessages, All: all}, p.appendPage)
	}
	return nil
}

func (p *Pager) entriesBelowWindow() int { return len(p.entries) - p.step(p.top, p.height).entry }

func (p *Pager) read(window api.Window, take func(api.Excerpt)) tea.Cmd {
	p.finding = window.Find != ""
	window.Tokens = true
	params := api.ExcerptParams{SessionRef: p.ref, Window: window}
	return views.Ask(p.ctx, p.owner, &p.job, api.HistoryRead, params, func(page api.Excerpt, err error) tea.Cmd {
		p.loaded = true
		p.failure = err
		if err != nil {
			return nil
		}
		following := p.isFollowing()
		take(page)
		p.markTurns(page.Turns)
		if following && p.unplaced == nil {
			p.moveTo(p.last())
		}
		if p.owedLines != 0 {
			p.scroll(0)
		}
		return nil
	})
}

func (p *Pager) entriesOf(page api.Excerpt) []*entry {
	var entries []*entry
	for _, message := range page.Messages {
		entries = append(entries, &entry{Message: message, folder: p.folder, open: p.unfoldAll})
	}
	return entries
}

// prependPage adds earlier messages, and lets go of those far below the cursor.
func (p *Pager) prependPage(page api.Excerpt) {
	p.entries = append(p.entriesOf(page), p.entries...)
	p.excerpt.First = page.First
	p.excerpt.MoreBefore = page.MoreBefore && len(page.Messages) > 0
	p.shiftPositions(len(page.Messages))

	cut := p.nextRecord(max(maxMessages, p.cursor.entry+pageMessages))
	if cut >= len(p.entries) {
		return
	}
	p.excerpt.End = p.entries[cut].At
	p.excerpt.MoreAfter = true
	p.entries = slices.Delete(p.entries, cut, len(p.entries))
}

// appendPage adds later messages, and lets go of those far above the window.
// A cursor at the end of the conversation stays at its end.
func (p *Pager) appendPage(page api.Excerpt) {
	following := p.isFollowing()
	p.entries = append(p.entries, p.entriesOf(page)...)
	p.excerpt.End = page.End
	p.excerpt.MoreAfter = page.MoreAfter && len(page.Messages) > 0
	if following {
		p.moveTo(p.last())
	}

	extra := len(p.entries) - maxMessages
	if extra <= 0 {
		return
	}
	cut := p.nextRecord(extra)
	if cut+nearEnd > p.top.entry {
		return
	}
	p.excerpt.First = p.entries[cut].At
	p.excerpt.MoreBefore = true
	p.entries = slices.Delete(p.entries, 0, cut)
	p.shiftPositions(-cut)
}

func (p *Pager) isFollowing() bool { return !p.excerpt.MoreAfter && p.cursor == p.last() }

// markTurns puts each turn's tokens below its last message, which changes while the turn goes on.
func (p *Pager) markTurns(turns []api.TurnTokens) {
	for _, turn := range turns {
		for i, e := range p.entries {
			if e.At == turn.Last && p.nextRecord(i) == i+1 {
				e.setTurn(turn)
			} else if e.turn.First == turn.First {
				e.setTurn(api.TurnTokens{})
			}
		}
	}
	if p.unplaced == nil { // An entry may have lost the line that they were on.
		p.top = p.step(p.top, 0)
		p.cursor = p.step(p.cursor, 0)
	}
}

// shiftPositions follows entries that were added or removed at the front.
func (p *Pager) shiftPositions(by int) {
	p.top.entry += by
	p.cursor.entry += by
}
