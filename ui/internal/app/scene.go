package app

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/text/plain"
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
	frames      widget.Memo[chrome.Frame, chrome.Border]

	changesAt time.Time // when time alone will change the picture, or zero
	tickDue   time.Time // when the next clockTicked comes

	// These are what the viewer last heard.
	sizes   map[string]layout.Size
	watched string
}

type clockTicked struct{}

// compose draws the scene, and tells the server what it shows.
func (m *Model) compose() {
	d := &m.drawn
	now := time.Now()
	p := m.plan()
	d.changesAt = time.Time{}
	d.scene = m.blankScene()
	if m.tooSmall() {
		d.scene.Chrome = []display.Layer{m.tooSmallNotice()}
	} else {
		m.drawTabBar()
		m.drawTiles(p, now)
		m.drawNumbers(p.tiles)
		m.drawSidebar(p, now)
		viewHints := m.drawView()
		m.drawBottom(viewHints)
	}
	if popup, isOpen := m.popupTile(); isOpen {
		p.tiles = append(p.tiles, popup)
	}
	m.announce(p.tiles)
	m.start(d.scheduleTick(now))
}

// blankScene says where input goes, and has nothing drawn on it yet.
func (m *Model) blankScene() display.Scene {
	s := m.ctx.Styles
	scene := display.Scene{
		Reserved:  m.reservedTest(),
		Hold:      m.calls.holdsInput(),
		Current:   m.front(),
		Title:     chrome.WindowTitle(s, m.ctx.Panes),
		Selection: s.Theme.Accent,
		Match:     s.Theme.Question,
	}
	if m.paneHasKeys() && !m.keys.prefixed && m.keys.numbered == nil {
		scene.Keys = m.front()
	}
	if m.calls.isSlow() {
		scene.Interrupts = m.prefixTest()
	}
	return scene
}

func (m *Model) drawTabBar() {
	if m.ctx.Alone {
		m.drawAloneTitle()
		return
	}
	d := &m.drawn
	tabs := chrome.Tabs(m.client.layout, m.ctx.Panes)
	d.top = chrome.TabBar(m.ctx.Styles, tabs, m.client.tabIndex(), m.ctx.Panes, m.size.Cols)
	d.scene.Chrome = append(d.scene.Chrome, display.Layer{Text: d.top.Text})
}

func (m *Model) drawTiles(p plan, now time.Time) {
	d := &m.drawn
	if len(p.tiles) == 0 && m.stack.top() == nil {
		d.scene.Chrome = append(d.scene.Chrome, m.welcome(p.area))
	}
	for _, tile := range p.tiles {
		pane, _ := m.ctx.Pane(tile.Pane)
		frame := m.frame(&pane, tile.Rect, now)
		if p.alone {
			frame.Note = m.aloneNote()
		}
		d.scene.Chrome = append(d.scene.Chrome, m.border(frame)...)
		d.scene.Panes = append(d.scene.Panes, display.Pane{ID: tile.Pane, Area: areaOf(tile)})
	}
	if tile, isOpen := m.popupTile(); isOpen {
		m.drawPopup(tile, now)
	}
	d.frames.EndPicture()
}

func (m *Model) frame(pane *api.Pane, rect layout.Rect, now time.Time) chrome.Frame {
	return chrome.Frame{
		Summary: chrome.Summarize(m.ctx, pane, now),
		Styles:  m.ctx.Styles,
		Rect:    rect,
		Focused: pane.ID == m.front(),
		Advice:  m.advice(pane),
	}
}

func (m *Model) border(frame chrome.Frame) []display.Layer {
	d := &m.drawn
	border := d.frames.Get(frame, frame.Draw)
	d.changesAt = clock.Earliest(d.changesAt, border.ChangesAt)
	return border.Sides
}

func areaOf(tile layout.Tile) image.Rectangle {
	inside := tile.Inside()
	return image.Rect(inside.X, inside.Y, inside.X+inside.W, inside.Y+inside.H)
}

// aloneNote says why only one pane of the tab is on show.
func (m *Model) aloneNote() string {
	if m.client.zoomed {
		return "zoom"
	}
	panes := m.client.tab().Panes()
	place := fmt.Sprintf("%d/%d", slices.Index(panes, m.client.focused)+1, len(panes))
	if m.size.Cols < phoneCols {
		return place
	}
	return m.ctx.Styles.Dots(place, m.ctx.Chord(actions.FocusNext)+" next")
}

// advice says what to press in a pane that will not go on by itself.
func (m *Model) advice(pane *api.Pane) string {
	s := m.ctx.Styles
	orClose := func(key, does string) string {
		return s.Hints([]widget.Hint{{Key: key, Does: does}, {Key: m.ctx.Chord(actions.Close), Does: "close"}}, m.size.Cols)
	}
	canSend := pane.ID == m.front() && pane.Activity != nil && pane.Activity.CanSend && pane.Activity.SentTo == ""
	send := widget.Hint{Key: m.ctx.Chord(actions.SendFailure), Does: "send to an agent"}
	switch {
	case pane.StaleSince != nil:
		return s.Warning.Render("reconnecting; hailmux hosts list says why")
	case pane.WaitsFor != "" && pane.PID != nil:
		return s.Warning.Render("Prompts are held while the agent skips its permission checks")
	case pane.WaitsFor != "":
		return orClose("enter", "go on")
	case pane.Setup != nil && pane.Setup.Error != "":
		return orClose("enter", "set up again")
	case pane.State == api.StateExited && pane.Agent != "":
		return orClose("enter", "resume")
	case canSend && pane.State == api.StateExited:
		return s.Hints([]widget.Hint{send, {Key: m.ctx.Chord(actions.Restart), Does: "run again"}}, m.size.Cols)
	case pane.State == api.StateExited:
		return orClose(m.ctx.Chord(actions.Restart), "run again")
	case pane.State == api.StateSuspended && len(pane.Command) > 0:
		return orClose("enter", "run again")
	case pane.SuspendedFrom != "" && !pane.Unfinished:
		return orClose("enter", "wake")
	case pane.Unfinished && (pane.Limited || pane.State != api.StateQuestion && (pane.QueuedNow() == 0 || pane.CutOff)):
		return m.unfinishedAdvice(pane)
	case pane.Activity != nil && pane.Activity.CutOff:
		return s.Hints([]widget.Hint{{Key: m.ctx.Chord(actions.Rerun), Does: "run again"}}, m.size.Cols)
	case canSend:
		return s.Hints([]widget.Hint{send}, m.size.Cols)
	case pane.HeldBy == api.HeldByError || pane.HeldBy == api.HeldByInterrupt:
		held := s.Warning.Render(plain.Count(pane.QueuedNow(), "prompt") + " waiting   ")
		return held + s.Hints([]widget.Hint{{Key: m.ctx.Chord(actions.Queue), Does: "resume or clear"}}, m.size.Cols)
	case pane.ID == m.client.focused && chrome.EndedFailing(pane):
		hints := []widget.Hint{{Key: m.ctx.Chord(actions.FixCheck), Does: "give to the agent"}, {Key: m.ctx.Chord(actions.Check), Does: "output"}}
		return s.Hints(hints, m.size.Cols)
	case pane.ID == m.client.focused && pane.State == api.StateDone && pane.Work != nil && pane.Work.PR.HasFailed():
		hints := []widget.Hint{{Key: m.ctx.Chord(actions.FixCheck), Does: "give to the agent"}}
		return chrome.PullRequestOf(pane).Draw(s) + widget.HintGap + s.Hints(hints, m.size.Cols)
	}
	return ""
}

// unfinishedAdvice offers to continue a turn, and says when its usage limit ends.
func (m *Model) unfinishedAdvice(pane *api.Pane) string {
	s := m.ctx.Styles
	hint := widget.Hint{Key: m.ctx.Chord(actions.Continue), Does: "continue"}
	hints := []widget.Hint{hint}
	var notice string
	switch {
	case pane.Limited:
		notice = inbox.DescribeLimit(pane, time.Now())
		hints = []widget.Hint{{Key: hint.Key, Does: "try now"}, {Key: m.ctx.Chord(actions.Handoff), Does: "hand off"}}
	case pane.QueuedNow() > 0:
		notice = plain.Count(pane.QueuedNow(), "prompt") + " waiting"
	default:
		return s.Hints(hints, m.size.Cols)
	}
	return s.Warning.Render(notice+widget.HintGap) + s.Hints(hints, m.size.Cols)
}

func (m *Model) drawSidebar(p plan, now time.Time) {
	d := &m.drawn
	if !m.sidebar.Browsing() {
		d.sidebar = p.sidebar
		if d.sidebar.W > 0 {
			d.scene.Chrome = append(d.scene.Chrome, m.sidebarLayer(now))
		}
		return
	}
	d.sidebar = m.browseRect()
	d.scene.Dim = true
	if d.sidebar.W < m.size.Cols {
		d.scene.Overlays = append(d.scene.Overlays, m.sidebarEdge())
	}
	d.scene.Overlays = append(d.scene.Overlays, m.sidebarLayer(now))
}

func (m *Model) sidebarLayer(now time.Time) display.Layer {
	d := &m.drawn
	picture := m.sidebar.Draw(d.sidebar.W, d.sidebar.H, now)
	d.changesAt = clock.Earliest(d.changesAt, picture.ChangesAt)
	if at := picture.Cursor; at != nil {
		d.scene.Cursor = barCursor(at.X, d.sidebar.Y+at.Y)
	}
	return display.Layer{Y: d.sidebar.Y, Text: picture.Text}
}

// sidebarEdge parts the sidebar from the panes that it covers.
func (m *Model) sidebarEdge() display.Layer {
	s := m.ctx.Styles
	rect := m.drawn.sidebar
	edge := slices.Repeat([]string{s.Accent.Render(s.Glyphs.Frame.Vertical)}, rect.H)
	return display.Layer{X: rect.W, Y: rect.Y, Text: strings.Join(edge, "\n")}
}

// drawView draws the top view, if there is one, and returns its hints.
func (m *Model) drawView() []widget.Hint {
	w := m.stack.top()
	if w == nil {
		return nil
	}
	scene := &m.drawn.scene
	box, page := w.draw(m.ctx.Styles, m.size)
	scene.Overlays = append(scene.Overlays, box)
	scene.Dim = !page.Preview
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

// welcome fills the screen while there are no panes, when actions need no prefix.
func (m *Model) welcome(area layout.Rect) display.Layer {
	s := m.ctx.Styles
	lines := []string{s.Bold.Render("No panes are open."), ""}
	for _, hint := range []widget.Hint{
		{Key: "enter", Does: "start an agent or a shell"},
		{Key: m.bareKey(actions.History), Does: "resume a past session"},
		{Key: m.bareKey(actions.Up), Does: "open this project's tabs"},
		{Key: m.bareKey(actions.Reopen), Does: "reopen the last closed pane"},
		{Key: m.bareKey(actions.Detach), Does: "leave"},
	} {
		if hint.Key != "" {
			lines = append(lines, s.Heading.Render(fmt.Sprintf("%-7s", hint.Key))+s.Muted.Render(hint.Does))
		}
	}
	const width = 34
	return display.Layer{
		X:    max(area.W-width, 0) / 2,
		Y:    area.Y + max(area.H-len(lines), 0)/2,
		Text: strings.Join(lines, "\n"),
	}
}

// bareKey is the key of an action while there are no panes, or "".
func (m *Model) bareKey(id actions.ID) string {
	action := m.ctx.Keymap.Action(id)
	return cmp.Or(slices.Concat(action.Keys, action.Direct)...)
}

func (m *Model) tooSmallNotice() display.Layer {
	leave := m.ctx.Chord(actions.Detach)
	if m.ctx.Alone {
		leave = "^C"
	}
	text := fmt.Sprintf("Too small: enlarge to %dx%d, or %s to detach", minCols, minRows, leave)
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
	if m.paneHasKeys() && !m.blurred {
		watched = m.front()
	}
	d := &m.drawn
	if m.ctx.Alone || watched == d.watched && maps.Equal(sizes, d.sizes) {
		return
	}
	d.sizes = sizes
	d.watched = watched
	m.options.Viewer.Show(maps.Clone(sizes), watched)
}

// scheduleTick asks for a tick at the moment when an age on show changes.
func (d *drawn) scheduleTick(now time.Time) tea.Cmd {
	alreadyScheduled := d.tickDue.After(now) && !d.tickDue.After(d.changesAt)
	if d.changesAt.IsZero() || alreadyScheduled {
		return nil
	}
	d.tickDue = d.changesAt
	return tea.Tick(d.changesAt.Sub(now), func(time.Time) tea.Msg { return clockTicked{} })
}
