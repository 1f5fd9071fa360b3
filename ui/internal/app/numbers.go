package app

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// showNumbers numbers the tab's panes until the next key. They never go by
// themselves, since a digit that came late could answer a dialog.
func (m *Model) showNumbers() {
	const digits = 9
	panes := m.client.tab().Panes()
	m.client.zoomed = false
	m.keys.numbered = panes[:min(len(panes), digits)]
}

func (m *Model) pressNumber(key tea.KeyPressMsg) {
	panes := m.keys.numbered
	m.keys.numbered = nil
	number, err := strconv.Atoi(keyname.Of(key))
	switch {
	case err == nil && number >= 1 && number <= len(panes):
		m.focus(panes[number-1])
	case m.prefixTest()(key):
		m.keys.prefixed = true
	}
}

func (m *Model) drawNumbers(tiles []layout.Tile) {
	s := m.ctx.Styles
	for _, tile := range tiles {
		index := slices.Index(m.keys.numbered, tile.Pane)
		if index < 0 {
			continue
		}
		label := s.Badge.Render("  " + strconv.Itoa(index+1) + "  ")
		layer := display.Layer{X: tile.X + (tile.W-widget.Width(label))/2, Y: tile.Y + tile.H/2, Text: label}
		m.drawn.scene.Overlays = append(m.drawn.scene.Overlays, layer)
	}
}

// numberHints also name the panes that a small terminal does not show.
func (m *Model) numberHints() []widget.Hint {
	var hints []widget.Hint
	for i, id := range m.keys.numbered {
		pane, _ := m.ctx.Pane(id)
		hints = append(hints, widget.Hint{Key: strconv.Itoa(i + 1), Does: chrome.Name(&pane)})
	}
	return append(hints, widget.Hint{Key: "esc", Does: "back"})
}
