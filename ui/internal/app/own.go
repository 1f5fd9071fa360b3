package app

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// runOwn opens one of the user's own commands for a pane.
func (m *Model) runOwn(name string, pane api.Pane) {
	own, found := m.ctx.Config.Commands[name]
	if !found {
		m.ctx.Toast("That command is no longer in the config.")
		return
	}
	spec := api.Spec{Command: []string{"sh", "-c", own.Run}, Name: name, Host: string(pane.Host), Cwd: pane.Cwd, For: pane.ID}
	switch own.Open {
	case config.OpenSplit:
		spec.Beside = pane.ID
		spec.Below = m.splitsBetterDownwards(pane.ID)
	case config.OpenTab:
		spec.NewTab = true
		spec.TabName = name
	default:
		if popup, isOpen := m.popup(); isOpen {
			m.ctx.Toast(chrome.Name(&popup) + " is still open here. " + m.ctx.Chord(actions.Close) + " closes it.")
			return
		}
		inside := pageRoom(m.size)
		spec.Popup = true
		spec.Cols = max(inside.W, 1)
		spec.Rows = max(inside.H, 1)
	}
	m.openPane(spec)
}

// splitsBetterDownwards reports whether a pane's halves would be too narrow side by side.
func (m *Model) splitsBetterDownwards(pane string) bool {
	for _, tile := range m.client.tab().Tiles(m.plan().area) {
		if tile.Pane == pane {
			return tile.W/2 < m.ctx.Config.MinPaneCols
		}
	}
	return false
}

// popup returns the popup on show. A popup has no place in the layout: it lies
// over its parent, and shows whenever that has the focus.
func (m *Model) popup() (api.Pane, bool) {
	for _, pane := range slices.Backward(m.ctx.Panes) {
		if pane.Popup && string(pane.Parent) == m.client.focused && !m.client.layout.Has(pane.ID) {
			return pane, true
		}
	}
	return api.Pane{}, false
}

// front returns the pane that typing goes to: the focused one, or its popup.
func (m *Model) front() string {
	if popup, isOpen := m.popup(); isOpen {
		return popup.ID
	}
	return m.client.focused
}

// placeOf returns the pane of the layout by which a pane is reached: itself, or a popup's parent.
func (m *Model) placeOf(id string) string {
	if pane, _ := m.ctx.Pane(id); pane.Popup && !m.client.layout.Has(id) {
		return string(pane.Parent)
	}
	return id
}

// popupTile is where a view of the largest size would be.
func (m *Model) popupTile() (tile layout.Tile, isOpen bool) {
	popup, isOpen := m.popup()
	inside := pageRoom(m.size)
	rect := layout.Rect{X: inside.X - 1, Y: inside.Y - 1, W: inside.W + 2, H: inside.H + 2}
	return layout.Tile{Pane: popup.ID, Rect: rect}, isOpen && !m.tooSmall()
}

func (m *Model) popupCovers(x, y int) bool {
	tile, isOpen := m.popupTile()
	return isOpen && !m.sidebar.Browsing() && tile.Contains(x, y)
}

func (m *Model) drawPopup(tile layout.Tile, now time.Time) {
	pane, _ := m.ctx.Pane(tile.Pane)
	below, _ := m.ctx.Pane(m.client.focused)
	frame := m.frame(&pane, tile.Rect, now)
	frame.Note = "for " + chrome.Name(&below)
	if below.State == api.StateQuestion {
		frame.Note = chrome.Name(&below) + " asks a question"
	}
	scene := &m.drawn.scene
	scene.PopupFrame = m.border(frame)
	scene.Panes = append(scene.Panes, display.Pane{ID: tile.Pane, Area: areaOf(tile)})
}

// hasEndedPopup reports whether the popup on show only has output left to read.
func (m *Model) hasEndedPopup() bool {
	popup, isOpen := m.popup()
	return isOpen && popup.State == api.StateExited && !m.inCopyMode()
}

func (m *Model) endedPopupHints() []widget.Hint {
	return []widget.Hint{{Key: "esc", Does: "close"}, {Key: m.ctx.Chord(actions.CopyMode), Does: "scroll"}}
}

func closesPopup(key tea.KeyPressMsg) bool {
	return slices.Contains([]string{"esc", "ctrl+c"}, key.String())
}

func (m *Model) closePopup() {
	m.await(layoutRequest(api.Close, api.CloseParams{Pane: m.front()}))
}

// guardAfterPopup keeps a key too many, such as a second Esc or Enter, from the
// agent that a popup has uncovered, where it would answer or interrupt.
func (m *Model) guardAfterPopup(frontBefore api.Pane) {
	pane, _ := m.ctx.Pane(m.front())
	uncovered := frontBefore.Popup && pane.ID == string(frontBefore.Parent)
	if uncovered && (pane.State == api.StateQuestion || pane.State == api.StateWorking && pane.Agent != "") {
		m.keys.guard(chrome.Name(&frontBefore) + " has just closed; pause, then type")
	}
}
