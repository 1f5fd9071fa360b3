// Package help shows the table of actions with the person's own keys, which keys.go lists.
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
	columnGap   = 3
	maxColumns  = 3
)

type help struct {
	ctx    *views.Context
	top    int // the first line on show
	height int // of the last picture
}

// New returns the help view.
func New(ctx *views.Context) views.View { return &help{ctx: ctx} }

func (h *help) Init() tea.Cmd { return nil }

func (h *help) Update(msg tea.Msg) tea.Cmd {
	switch widget.KeyName(msg) {
	case "esc", "q", "?", "enter":
		h.ctx.Close(h)
	case "up", "k", "wheelup":
		h.top--
	case "down", "j", "wheeldown":
		h.top++
	case "pgup":
		h.top -= h.height
	case "pgdown", "space":
		h.top += h.height
	}
	return nil
}

func (h *help) Draw(width, height int) views.Page {
	s := h.ctx.Styles
	columns := widget.Clamp(width/columnWidth, 1, maxColumns)
	width = min(width, columns*(columnWidth+columnGap))
	blocks := append(h.keyBlocks(), stateBlock(s))
	lines := append([]string{""}, flow(s, blocks, columns, width/columns)...)

	page := views.Page{
		Title: "Keys: " + strings.Join(h.ctx.Config.Keys.Prefix, " or ") + ", then",
		Width: width,
		Hints: []widget.Hint{{Key: "esc", Does: "back"}},
	}
	h.top = widget.Clamp(h.top, 0, len(lines)-height)
	h.height = height
	if len(lines) > height {
		page.Hints = append(page.Hints,
			widget.Hint{Key: s.Glyphs.Up + s.Glyphs.Down, Does: "scroll"},
			widget.Hint{Key: "space", Does: "next page"},
		)
	}
	if h.top+height < len(lines) {
		page.Note = s.Glyphs.Down + " more"
	}
	page.Lines = lines[h.top:]
	return page
}

// stateBlock explains the glyphs of the states.
func stateBlock(s *widget.Styles) []string {
	const (
		statesInRow = 3
		stateWidth  = 12
	)
	lines := []string{"  " + s.Bold.Render("States") + s.Muted.Render("    bold until seen")}
	for row := range slices.Chunk(api.States(), statesInRow) {
		line := "  "
		for _, state := range row {
			style, glyph := s.State(state)
			line += s.Fit(style.Render(glyph+" "+string(state)), stateWidth)
		}
		lines = append(lines, line)
	}
	return lines
}

// flow sets whole blocks in count columns that are as short as they can be.
func flow(s *widget.Styles, blocks [][]string, count, width int) []string {
	height := 1
	for len(fillColumns(blocks, height)) > count {
		height++
	}
	columns := fillColumns(blocks, height)
	tallest := slices.MaxFunc(columns, func(a, b []string) int { return len(a) - len(b) })
	lines := make([]string, len(tallest))
	for _, column := range columns {
		for i, line := range widget.Fill(column, len(lines)) {
			lines[i] += s.Fit(line, width)
		}
	}
	return lines
}

// fillColumns starts a new column for each block that would make one taller than height.
func fillColumns(blocks [][]string, height int) [][]string {
	var columns [][]string
	var column []string
	for _, block := range blocks {
		if len(column) > 0 && len(column)+len(block)+1 > height {
			columns = append(columns, column)
			column = nil
		}
		column = append(column, block...)
		column = append(column, "")
	}
	return append(columns, column)
}
