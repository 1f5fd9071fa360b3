// Package help shows the table of actions with the person's own keys.
package help

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	columnWidth = 39
	keysWidth   = 10
	mostColumns = 3
)

type help struct {
	ctx       *views.Context
	top, page int
}

// New returns the help view.
func New(ctx *views.Context) views.View { return &help{ctx: ctx} }

func (h *help) Init() tea.Cmd { return nil }

func (h *help) Update(msg tea.Msg) tea.Cmd {
	switch widget.Pressed(msg) {
	case "esc", "q", "?", "enter":
		h.ctx.Close(h)
	case "up", "k", "wheelup":
		h.top--
	case "down", "j", "wheeldown":
		h.top++
	case "pgup":
		h.top -= h.page
	case "pgdown", "space":
		h.top += h.page
	}
	return nil
}

func (h *help) Draw(width, height int) views.Page {
	s := h.ctx.Styles
	columns := min(max(width/columnWidth, 1), mostColumns)
	width = min(width, columns*(columnWidth+3))
	lines := append([]string{""}, flow(s, h.groups(), columns, width/columns)...)

	page := views.Page{
		Title: "Keys: " + strings.Join(h.ctx.Config.Keys.Prefix, " or ") + ", then", Width: width,
		Hints: []widget.Hint{{Key: "esc", Does: "back"}},
	}
	h.top, h.page = max(min(h.top, len(lines)-height), 0), height
	if len(lines) > height {
		page.Hints = append(page.Hints, widget.Hint{Key: s.Glyphs.Up + s.Glyphs.Down, Does: "scroll"}, widget.Hint{Key: "space", Does: "next page"})
	}
	if h.top+height < len(lines) {
		page.Note = s.Glyphs.Down + " more"
	}
	page.Lines = lines[h.top:]
	return page
}

// groups returns a block of lines for each group of actions, and one that
// explains the states.
func (h *help) groups() [][]string {
	s := h.ctx.Styles
	g := s.Glyphs
	arrows := strings.NewReplacer("left", g.Left, "right", g.Right, "up", g.Up, "down", g.Down)
	var groups [][]string
	for i, action := range h.ctx.Keymap {
		if i == 0 || action.Group != h.ctx.Keymap[i-1].Group {
			groups = append(groups, []string{"  " + s.Bold.Render(action.Group)})
		}
		keys := arrows.Replace(action.Label())
		if widget.Width(keys) >= keysWidth {
			keys = arrows.Replace(action.Keys[0])
		}
		line := "  " + s.Heading.Render(keys) + widget.Spaces(max(keysWidth-widget.Width(keys), 1)) + s.Text.Render(action.Help)
		groups[len(groups)-1] = append(groups[len(groups)-1], line)
	}

	legend := []string{"  " + s.Bold.Render("States") + s.Muted.Render("    bold until seen")}
	for row := range slices.Chunk(api.States(), 3) {
		line := "  "
		for _, state := range row {
			style, glyph := s.State(state)
			line += s.Fit(style.Render(glyph+" "+string(state)), 12)
		}
		legend = append(legend, line)
	}
	return append(groups, legend)
}

// flow deals whole groups into columns as short as they can be.
func flow(s *widget.Styles, groups [][]string, count, width int) []string {
	for height := 1; ; height++ {
		columns := [][]string{nil}
		for _, group := range groups {
			if last := columns[len(columns)-1]; last != nil && len(last)+len(group)+1 > height {
				columns = append(columns, nil)
			}
			columns[len(columns)-1] = append(append(columns[len(columns)-1], group...), "")
		}
		if len(columns) > count {
			continue
		}
		lines := make([]string, len(slices.MaxFunc(columns, func(a, b []string) int { return len(a) - len(b) })))
		for _, column := range columns {
			for i, line := range widget.Fill(column, len(lines)) {
				lines[i] += s.Fit(line, width)
			}
		}
		return lines
	}
}
