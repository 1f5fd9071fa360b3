package history

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	headerLines = 2 // the field and the rule under it
	itemLines   = 2
	// The list takes two fifths of the width, within these limits.
	minListWidth = 40
	maxListWidth = 72
)

func (h *history) Draw(width, height int) views.Page {
	s := h.ctx.Styles
	scope := s.Cut(h.scope(), width/2)
	h.scopeColumn = width - widget.Width(scope) - 1
	field, cursor := h.field.Line(s, "", 0, 0, h.scopeColumn)
	lines := []string{field + scope, h.rule(width)}
	lines = append(lines, h.drawResults(width, max(height-headerLines, 0))...)
	return views.Page{Title: "History", Note: h.note(), Lines: lines, Hints: h.hints(), Cursor: cursor}
}

// rule parts the field from the list, and says so if that holds no matches.
func (h *history) rule(width int) string {
	s := h.ctx.Styles
	if !h.found.inexact {
		return s.Rule(width)
	}
	label := s.Cut(" No session matches. These are the closest. ", width)
	return s.Text.Bold(true).Render(label) + s.Rule(width-widget.Width(label))
}

// drawResults draws the list and the preview, or says why there are none.
func (h *history) drawResults(width, height int) []string {
	s := h.ctx.Styles
	session, ok := h.selected()
	if !ok {
		h.split = widget.Split{}
		headline, advice := h.whyEmpty()
		return s.Empty(headline, plain.Line(advice), width, height)
	}
	listWidth := widget.Clamp(width*2/5, minListWidth, maxListWidth)
	listHeight := height / 2 / itemLines * itemLines
	h.split = widget.NewSplit(image.Rect(0, headerLines, width, headerLines+height), listWidth, listHeight)
	list := h.list.Draw(s, h.split.List.Dx(), h.split.List.Dy(), h.row)

	detail := h.split.Detail
	preview := []string{s.Muted.Render(s.Cut(h.about(session), detail.Dx()))}
	preview = append(preview, h.preview.Draw(detail.Dx(), detail.Dy()-1)...)
	return h.split.Join(s, list, preview)
}

// scope names the filters that are on.
func (h *history) scope() string {
	s := h.ctx.Styles
	where := plain.Line(filepath.Base(h.project))
	if h.everywhere || h.found.widened {
		where = "all projects"
	}
	hidden := ""
	if h.withHidden {
		hidden = "with hidden"
	}
	return s.Badge.Render(" " + s.Dots(where, h.agent, hidden) + " ")
}

// rowKey is all that a row's looks depend on.
type rowKey struct {
	styles       *widget.Styles
	index, width int
	selected     bool
	age          string
	state        api.State // of the pane that has the session open, if one has
}

func (h *history) row(i int) []string {
	session := h.found.Sessions[i]
	pane, _ := resume.Pane(h.ctx, session)
	key := rowKey{
		styles:   h.ctx.Styles,
		index:    i,
		width:    h.split.List.Dx() - 2,
		selected: i == h.list.Index,
		age:      widget.Age(session.UpdatedAt),
		state:    pane.State,
	}
	if h.found.rows[key] == nil {
		h.found.rows[key] = []string{h.titleLine(key), h.detailLine(key)}
	}
	return h.found.rows[key]
}

// titleLine has the session's age, or its pane's state if it is open.
func (h *history) titleLine(row rowKey) string {
	s := row.styles
	session := h.found.Sessions[row.index]
	title := s.Cut(resume.Title(session), row.width)
	title = prose.Mark(s, h.found.wordsToMark(session), s.Text.Bold(row.selected).Render(title))
	if row.state == "" {
		return s.Spread("  "+title, s.Muted.Render(row.age), row.width)
	}
	style, glyph := s.State(row.state)
	return s.Spread(style.Render(glyph)+" "+title, style.Render(string(row.state)), row.width)
}

// detailLine has the match, unless the title shows it, and where the session was held.
func (h *history) detailLine(row rowKey) string {
	const spacing = 5 // the indent, the gap and a margin
	s := row.styles
	session := h.found.Sessions[row.index]
	folder := filepath.Base(string(session.Cwd))
	where := plain.Line(s.Dots(session.Agent, string(session.Host), folder, flags(session)))
	detail := s.Muted.Render(s.Dots(plain.Line(string(session.Branch)), plain.Count(session.Messages, "message")))
	if session.Snippet != "" && session.Snippet != session.Title {
		detail = h.snippet(session, row.width-widget.Width(where)-spacing)
	}
	return s.Spread("  "+detail, " "+s.Muted.Render(where), row.width)
}

// snippet returns the text around the match, starting near enough to show it.
func (h *history) snippet(session api.Session, width int) string {
	s := h.ctx.Styles
	text := plain.Line(string(session.Snippet))
	query := h.found.wordsToMark(session)
	matches := search.Highlight(query, text)
	if len(matches) > 0 && widget.Width(text[:matches[0].End]) >= width {
		start := matches[0].Start
		// The word before the match comes along if it is short.
		space := strings.LastIndexByte(text[:max(start-1, 0)], ' ')
		if space >= 0 && start-space < width/2 {
			start = space + 1
		}
		text = s.Glyphs.Ellipsis + text[start:]
	}
	return prose.Mark(s, query, s.Muted.Render(s.Cut(text, max(width, 1))))
}

func flags(session api.Session) string {
	switch {
	case session.Archived:
		return "archived"
	case session.Scripted:
		return "scripted"
	case session.Kept:
		return "kept copy"
	}
	return ""
}

func (h *history) about(session api.Session) string {
	folder := h.ctx.Tilde(string(session.Cwd))
	messages := plain.Count(session.Messages, "message")
	return plain.Line(h.ctx.Styles.Dots(folder, string(session.Branch), string(session.Model), messages))
}

func (h *history) note() string {
	f := h.found
	var parts []string
	for _, warning := range f.Warnings {
		parts = append(parts, h.ctx.Reword("", warning))
	}
	if f.Progress.Done < f.Progress.Total {
		parts = append(parts, fmt.Sprintf("indexing %d%%", 100*f.Progress.Done/f.Progress.Total))
	}
	if len(f.Pending) > 0 {
		parts = append(parts, "waiting for "+strings.Join(f.Pending, ", "))
	}
	if f.widened && len(f.Sessions) > 0 && !f.inexact {
		parts = append(parts, "none in "+filepath.Base(h.project))
	}
	if f.Next != "" {
		parts = append(parts, fmt.Sprintf("%d of %d+", h.list.Index+1, len(f.Sessions)))
	} else if len(f.Sessions) > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d", h.list.Index+1, len(f.Sessions)))
	}
	return h.ctx.Styles.Dots(parts...)
}

// whyEmpty says why the list is empty, and what to do next.
func (h *history) whyEmpty() (headline, advice string) {
	switch {
	case h.failure != nil:
		return "The history could not be searched", h.failure.Error()
	case h.found.Progress.Done < h.found.Progress.Total:
		return "Still indexing", "Sessions appear as they are read, the newest first."
	case !h.current && h.query() == "":
		return "", ""
	case h.query() != "" || h.agent != "":
		return "No session matches", "Try fewer words. Shift+Tab changes the agent, and Ctrl+T adds archived and scripted sessions."
	}
	return "No history yet", "Every conversation with an agent appears here, also those held outside hailmux. Start one from the launcher."
}

func (h *history) hints() []widget.Hint {
	enter := "resume"
	archive := "archive"
	if session, ok := h.selected(); ok {
		if _, open := resume.Pane(h.ctx, session); open {
			enter = "go to pane"
		}
		if session.Archived {
			archive = "unarchive"
		}
	}
	scope := "all projects"
	if h.everywhere {
		scope = "this project"
	}
	return []widget.Hint{
		{Key: "enter", Does: enter},
		{Key: "^R", Does: "read"},
		{Key: "tab", Does: scope},
		{Key: "^F", Does: "fork"},
		{Key: "esc", Does: "close"},
		{Key: "^O", Does: "hand off"},
		{Key: "^S", Does: "export"},
		{Key: "^X", Does: archive},
		{Key: "^D", Does: "delete"},
		{Key: "shift+tab", Does: "agent"},
		{Key: "^T", Does: "hidden"},
		{Key: "^Y", Does: "copy id"},
	}
}
