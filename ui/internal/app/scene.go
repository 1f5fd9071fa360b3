package app

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// drawn is the last picture, with what is needed to aim the mouse at it and to
// draw the next one cheaply.
type drawn struct {
	scene       display.Scene
	top, bottom chrome.Bar
	sidebar     layout.Rect
	frames      chrome.Memo[chrome.Frame, []display.Layer]

	clocks  []*api.Pane // those whose clocks are on show
	tickDue time.Time   // of the next clockTicked

	sizes   map[string]layout.Size // as the viewer last heard them
	watched string
}

type clockTicked struct{}

// compose draws the scene, and tells the server what it shows.
func (m *Model) compose() {
	s, d, now := m.ctx.Styles, &m.drawn, time.Now()
	d.clocks = d.clocks[:0]
	d.scene = display.Scene{
		Reserved: m.reserved(), Current: m.seat.focused, Title: chrome.WindowTitle(s, m.ctx.Panes),
		Selection: s.Theme.Accent, Match: s.Theme.Question,
	}
	if m.paneHasKeys() && !m.keys.prefixed {
		d.scene.Keys = m.seat.focused
	}
	p := m.plan()
	if m.tooSmall() {
		d.scene.Chrome = []display.Layer{m.tooSmallNotice()}
	} else {
		d.top = chrome.TabBar(s, chrome.Tabs(m.seat.desk, m.ctx.Panes), m.seat.tabIndex(), m.ctx.Panes, m.size.Cols)
		d.scene.Chrome = []display.Layer{{Text: d.top.Text}}
		m.drawTiles(p, now)
		m.drawSidebar(p, now)
		m.drawBottom(m.drawView())
	}
	m.announce(p.tiles)
	m.start(d.wind(now))
}

func (m *Model) drawTiles(p plan, now time.Time) {
	d := &m.drawn
	if len(p.tiles) == 0 && m.views.top() == nil {
		d.scene.Chrome = append(d.scene.Chrome, m.welcome(p.area))
	}
	for _, tile := range p.tiles {
		pane, _ := m.ctx.Pane(tile.Pane)
		frame := chrome.Frame{
			Summary: chrome.Summarize(m.ctx, &pane, now), Styles: m.ctx.Styles,
			Rect: tile.Rect, Focused: pane.ID == m.seat.focused, Advice: m.advice(&pane),
		}
		if p.alone {
			frame.Note = m.aloneNote()
		}
		if chrome.Ticking(&pane) {
			d.clocks = append(d.clocks, &pane)
		}
		in := tile.Inside()
		d.scene.Chrome = append(d.scene.Chrome, d.frames.Get(frame, frame.Draw)...)
		d.scene.Panes = append(d.scene.Panes, display.Pane{ID: tile.Pane, Area: image.Rect(in.X, in.Y, in.X+in.W, in.Y+in.H)})
	}
	d.frames.Turn()
}

func (m *Model) aloneNote() string {
	if m.seat.zoomed {
		return "zoom"
	}
	panes := m.seat.tab().Panes()
	place := fmt.Sprintf("%d/%d", slices.Index(panes, m.seat.focused)+1, len(panes))
	if m.size.Cols < phoneCols {
		return place
	}
	return m.ctx.Styles.Dots(place, m.ctx.Chord(actions.FocusNext)+" next")
}

// advice says what to press in a pane whose program is not running.
func (m *Model) advice(pane *api.Pane) string {
	var next widget.Hint
	switch {
	case pane.StaleSince != nil:
		return m.ctx.Styles.Warning.Render("reconnecting; hailmux hosts list says why")
	case pane.State == api.StateExited && pane.Agent != "":
		next = widget.Hint{Key: "enter", Does: "resume"}
	case pane.State == api.StateExited:
		next = widget.Hint{Key: m.ctx.Chord(actions.Restart), Does: "run again"}
	case pane.State == api.StateSuspended && len(pane.Command) > 0:
		next = widget.Hint{Key: "enter", Does: "run again"}
	case pane.HeldBy == api.HeldByError || pane.HeldBy == api.HeldByInterrupt:
		held := m.ctx.Styles.Warning.Render(widget.Count(pane.Queued, "prompt") + " held   ")
		return held + m.ctx.Styles.Hints([]widget.Hint{{Key: m.ctx.Chord(actions.Queue), Does: "release or empty"}}, m.size.Cols)
	default:
		return ""
	}
	return m.ctx.Styles.Hints([]widget.Hint{next, {Key: m.ctx.Chord(actions.Close), Does: "close"}}, m.size.Cols)
}

func (m *Model) drawSidebar(p plan, now time.Time) {
	d := &m.drawn
	layers := &d.scene.Chrome
	if d.sidebar = p.sidebar; m.side.Browsing() {
		d.sidebar, layers = m.browseRect(), &d.scene.Overlays
		d.scene.Dim = true
		if s := m.ctx.Styles; d.sidebar.W < m.size.Cols {
			edge := slices.Repeat([]string{s.Accent.Render(s.Glyphs.Frame.Vertical)}, d.sidebar.H)
			*layers = append(*layers, display.Layer{X: d.sidebar.W, Y: d.sidebar.Y, Text: strings.Join(edge, "\n")})
		}
	}
	if d.sidebar.W == 0 {
		return
	}
	picture := m.side.Draw(d.sidebar.W, d.sidebar.H, now)
	*layers = append(*layers, display.Layer{Y: d.sidebar.Y, Text: picture.Text})
	d.clocks = append(d.clocks, picture.Ticking...)
	if at := picture.Cursor; at != nil {
		d.scene.Cursor = barCursor(at.X, d.sidebar.Y+at.Y)
	}
}

// drawView draws the top view, if there is one, and returns its hints.
func (m *Model) drawView() []widget.Hint {
	w, scene := m.views.top(), &m.drawn.scene
	if w == nil {
		return nil
	}
	box, page := w.draw(m.ctx.Styles, m.size)
	scene.Overlays, scene.Dim = append(scene.Overlays, box), !page.Preview
	if at := page.Cursor; at != nil {
		scene.Cursor = barCursor(w.origin.X+at.X, w.origin.Y+at.Y)
	}
	return page.Hints
}

func barCursor(x, y int) *tea.Cursor {
	cursor := tea.NewCursor(x, y)
	cursor.Shape = tea.CursorBar
	return cursor
}

// drawBottom draws the bottom line as an overlay, so that it is never dimmed.
func (m *Model) drawBottom(viewHints []widget.Hint) {
	s, d, width := m.ctx.Styles, &m.drawn, m.size.Cols
	switch {
	case m.keys.prefixed:
		d.bottom = chrome.HintLine(m.ctx, true, "", width)
	case m.views.top() != nil:
		d.bottom = chrome.Bar{Text: chrome.ModeLine(s, "", viewHints, width)}
	case m.side.Browsing():
		d.bottom = chrome.Bar{Text: chrome.ModeLine(s, "", m.side.Hints(), width)}
	case m.status.copying[m.seat.focused]:
		hints := []widget.Hint{{Key: "q", Does: "leave"}, {Key: "v", Does: "select"}, {Key: "y", Does: "copy"}, {Key: "/ ?", Does: "search"}, {Key: "n N", Does: "next match"}}
		d.bottom = chrome.Bar{Text: chrome.ModeLine(s, "copy", hints, width)}
	default:
		d.bottom = chrome.HintLine(m.ctx, false, m.trouble(), width)
	}
	if m.status.toast.Text != "" {
		if text, boxed := chrome.Toast(s, m.status.toast, width); boxed {
			// At the top, since agents put their dialogs at the bottom.
			first, _, _ := strings.Cut(text, "\n")
			d.scene.Overlays = append(d.scene.Overlays, display.Layer{X: width - widget.Width(first), Y: 2, Text: text})
		} else {
			d.bottom = chrome.Bar{Text: text}
		}
	}
	d.scene.Overlays = append(d.scene.Overlays, display.Layer{Y: m.size.Rows - 1, Text: d.bottom.Text})
}

// welcome fills an empty desk, where actions need no prefix.
func (m *Model) welcome(area layout.Rect) display.Layer {
	s, keymap := m.ctx.Styles, m.ctx.Keymap
	lines := []string{s.Bold.Render("No panes are open."), ""}
	for _, hint := range []widget.Hint{
		{Key: "enter", Does: "start an agent or a shell"},
		{Key: keymap.Key(actions.History), Does: "resume a past session"},
		{Key: keymap.Key(actions.Reopen), Does: "reopen the last closed pane"},
		{Key: keymap.Key(actions.Detach), Does: "leave"},
	} {
		if hint.Key != "" {
			lines = append(lines, s.Heading.Render(fmt.Sprintf("%-7s", hint.Key))+s.Muted.Render(hint.Does))
		}
	}
	const width = 34
	return display.Layer{X: max(area.W-width, 0) / 2, Y: area.Y + max(area.H-len(lines), 0)/2, Text: strings.Join(lines, "\n")}
}

func (m *Model) tooSmallNotice() display.Layer {
	text := fmt.Sprintf("Too small: enlarge to %dx%d, or %s to detach", leastCols, leastRows, m.ctx.Chord(actions.Detach))
	return display.Layer{Text: strings.Join(widget.Wrap(text, m.size.Cols), "\n")}
}

// announce tells the server the panes' sizes, and which one the person sees.
// A pane under a view, or in a window that has lost the focus, is not seen.
func (m *Model) announce(tiles []layout.Tile) {
	sizes := make(map[string]layout.Size, len(tiles))
	for _, tile := range tiles {
		sizes[tile.Pane] = tile.Inside().Size()
	}
	watched := ""
	if m.paneHasKeys() && !m.away {
		watched = m.seat.focused
	}
	if d := &m.drawn; watched != d.watched || !maps.Equal(sizes, d.sizes) {
		d.sizes, d.watched = sizes, watched
		m.options.Viewer.Show(maps.Clone(sizes), watched)
	}
}

// wind asks for a tick while a clock is on show: each second, or each minute
// once every clock is past the hour and shows no seconds.
func (d *drawn) wind(now time.Time) tea.Cmd {
	if len(d.clocks) == 0 {
		return nil
	}
	every := time.Minute
	if slices.ContainsFunc(d.clocks, func(p *api.Pane) bool { return now.Sub(p.Since) < time.Hour }) {
		every = time.Second
	}
	if due := now.Add(every); !d.tickDue.After(now) || d.tickDue.After(due) {
		d.tickDue = due
		return tea.Tick(every, func(time.Time) tea.Msg { return clockTicked{} })
	}
	return nil
}
