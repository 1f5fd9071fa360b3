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

func (h *history) Draw(width, height int) views.Page {
	s := h.ctx.Styles
	page := views.Page{Title: "History", Note: h.note(), Hints: h.hints()}
	scope := s.Cut(h.scope(), width/2)
	h.scopeAt = width - widget.Width(scope) - 1
	var field string
	field, page.Cursor = h.field.Line(s, "", 0, 0, h.scopeAt)
	page.Lines = []string{field + scope, s.Rule(width)}

	session, ok := h.selected()
	if !ok {
		h.split = widget.Split{}
		headline, advice := h.nothing()
		page.Lines = append(page.Lines, s.Empty(headline, plain.Line(advice), width, height-2)...)
		return page
	}
	h.split = widget.NewSplit(image.Rect(0, 2, width, max(height, 2)), min(max(width*2/5, 40), 72), (height-2)/4*2)
	list := h.list.Draw(s, h.split.List.Dx(), h.split.List.Dy(), h.row)
	detail := h.split.Detail
	preview := append([]string{s.Muted.Render(s.Cut(h.about(session), detail.Dx()))}, h.preview.Draw(detail.Dx(), detail.Dy()-1)...)
	page.Lines = append(page.Lines, h.split.Join(s, list, preview)...)
	return page
}

// scope names the filters that are on.
func (h *history) scope() string {
	s := h.ctx.Styles
	where, hidden := plain.Line(filepath.Base(h.project)), ""
	if h.everywhere || h.found.widened {
		where = "all projects"
	}
	if h.hidden {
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
	pane, _ := resume.Pane(h.ctx, h.found.Sessions[i])
	key := rowKey{h.ctx.Styles, i, h.split.List.Dx() - 2, i == h.list.Index, prose.Age(h.found.Sessions[i].UpdatedAt), pane.State}
	if h.found.rows[key] == nil {
		h.found.rows[key] = h.drawRow(key)
	}
	return h.found.rows[key]
}

func (h *history) drawRow(row rowKey) []string {
	s, session, width := row.styles, h.found.Sessions[row.index], row.width
	mark, when := " ", s.Muted.Render(row.age)
	if row.state != "" {
		state, glyph := s.State(row.state)
		mark, when = state.Render(glyph), state.Render(string(row.state))
	}
	title := prose.Mark(s, h.found.query, s.Text.Bold(row.selected).Render(s.Cut(resume.Title(session), width)))
	where := plain.Line(s.Dots(session.Agent, string(session.Host), filepath.Base(string(session.Cwd)), flags(session)))
	below := s.Muted.Render(s.Dots(plain.Line(string(session.Branch)), widget.Count(session.Messages, "message")))
	if session.Snippet != "" && session.Snippet != session.Title {
		below = h.snippet(session, width-widget.Width(where)-5)
	}
	return []string{s.Spread(mark+" "+title, when, width), s.Spread("  "+below, " "+s.Muted.Render(where), width)}
}

// snippet returns the text around the match, starting near enough to show it.
func (h *history) snippet(session api.Session, width int) string {
	s, text := h.ctx.Styles, plain.Line(string(session.Snippet))
	if matches := search.Highlight(h.found.query, text); len(matches) > 0 && widget.Width(text[:matches[0].End]) >= width {
		start := matches[0].Start
		if space := strings.LastIndexByte(text[:max(start-1, 0)], ' '); space >= 0 && start-space < width/2 {
			start = space + 1
		}
		text = s.Glyphs.Ellipsis + text[start:]
	}
	return prose.Mark(s, h.found.query, s.Muted.Render(s.Cut(text, max(width, 1))))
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
	return plain.Line(h.ctx.Styles.Dots(h.ctx.Tilde(string(session.Cwd)), string(session.Branch), string(session.Model), widget.Count(session.Messages, "message")))
}

func (h *history) note() string {
	f := h.found
	parts := append([]string(nil), f.Warnings...)
	if f.Progress.Done < f.Progress.Total {
		parts = append(parts, fmt.Sprintf("indexing %d%%", 100*f.Progress.Done/f.Progress.Total))
	}
	if len(f.Pending) > 0 {
		parts = append(parts, "waiting for "+strings.Join(f.Pending, ", "))
	}
	if f.widened && len(f.Sessions) > 0 {
		parts = append(parts, "none in "+filepath.Base(h.project))
	}
	if f.Next != "" {
		parts = append(parts, fmt.Sprintf("%d of %d+", h.list.Index+1, len(f.Sessions)))
	} else if len(f.Sessions) > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d", h.list.Index+1, len(f.Sessions)))
	}
	return h.ctx.Styles.Dots(parts...)
}

// nothing says why the list is empty, and what to do next.
func (h *history) nothing() (headline, advice string) {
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
	enter, scope, archive := "resume", "all projects", "archive"
	if session, ok := h.selected(); ok {
		if _, open := resume.Pane(h.ctx, session); open {
			enter = "go to pane"
		}
		if session.Archived {
			archive = "unarchive"
		}
	}
	if h.everywhere {
		scope = "this project"
	}
	return []widget.Hint{
		{Key: "enter", Does: enter}, {Key: "^R", Does: "read"}, {Key: "tab", Does: scope}, {Key: "^F", Does: "fork"}, {Key: "esc", Does: "close"},
		{Key: "^S", Does: "export"}, {Key: "^X", Does: archive}, {Key: "shift+tab", Does: "agent"}, {Key: "^T", Does: "hidden"}, {Key: "^Y", Does: "copy id"},
	}
}
