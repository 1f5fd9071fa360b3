package app

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// scrollBack opens copy mode. An agent on the alternate screen leaves no
// scrollback, so its conversation opens in the reader instead.
func (m *Model) scrollBack(pane api.Pane, how copymode.Opening) {
	screen := m.options.Panes.Screen(pane.ID)
	hasConversation := pane.Agent != "" && pane.SessionID != ""
	if hasConversation && screen != nil && lacksScrollback(screen) {
		m.ctx.Open(reader.Live(m.ctx, pane, how == copymode.AtSearch))
		return
	}
	m.options.Terminal.CopyMode(pane.ID, m.copyModeStyle(), how)
}

// copyModeStyle chooses the keys of copy mode. With tmux's keys it follows tmux, which
// takes vi's keys only for an editor with "vi" in its name.
func (m *Model) copyModeStyle() copymode.Style {
	keys := m.ctx.Config.Keys
	editor := filepath.Base(cmp.Or(m.ctx.Getenv("VISUAL"), m.ctx.Getenv("EDITOR")))
	switch {
	case keys.ModeKeys == config.ModeKeysEmacs:
		return copymode.Emacs
	case !keys.LikeTmux():
		return copymode.Vi
	case keys.ModeKeys == config.ModeKeysVi || strings.Contains(editor, "vi"):
		return copymode.TmuxVi
	}
	return copymode.Emacs
}

func (m *Model) copyModeHints() []widget.Hint {
	selects, copies, searches := "v", "y", "/ ?"
	switch m.copyModeStyle() {
	case copymode.TmuxVi:
		selects, copies = "space", "enter"
	case copymode.Emacs:
		selects, copies, searches = "^space", "^W", "^R ^S"
	case copymode.Vi:
	}
	return []widget.Hint{
		{Key: "q", Does: "leave"},
		{Key: selects, Does: "select"},
		{Key: copies, Does: "copy"},
		{Key: searches, Does: "search"},
		{Key: "n N", Does: "next match"},
	}
}

func (m *Model) pasteLast(pane api.Pane) {
	copies := m.ctx.Copies.All()
	if len(copies) == 0 {
		m.sayNothingCopied()
		return
	}
	m.pasteInto(pane, copies[0])
}

func (m *Model) pickCopy(pane api.Pane) {
	const (
		labelCols     = 46
		searchedBytes = 4096
	)
	var items []commands.Item
	for _, text := range m.ctx.Copies.All() {
		start := plain.Line(text[:min(len(text), searchedBytes)])
		items = append(items, commands.Item{
			Label:    plain.Fit(start, labelCols),
			Keywords: start,
			Aside:    plain.Count(strings.Count(text, "\n")+1, "line"),
			Run:      func() { m.pasteInto(pane, text) },
		})
	}
	if len(items) == 0 {
		m.sayNothingCopied()
		return
	}
	m.ctx.Open(commands.Pick(m.ctx, "Paste into "+chrome.Name(&pane), items, 0))
}

// pasteInto sends text the way that the person's keys go, past the same guards.
func (m *Model) pasteInto(pane api.Pane, text string) {
	switch {
	case pane.ID != m.front():
		m.start(m.status.showDropped(chrome.Name(&pane) + " no longer has the keys"))
	case m.keys.guarded():
		m.dropGuarded()
	default:
		m.options.Terminal.Paste(pane.ID, text)
	}
}

func (m *Model) forgetCopy() {
	if !m.ctx.Copies.ForgetLast() {
		m.sayNothingCopied()
		return
	}
	m.ctx.Toast("Forgot the last copy. The clipboard may still have it.")
}

func (m *Model) sayNothingCopied() {
	m.ctx.Toast("Nothing has been copied. " + m.ctx.Chord(actions.CopyMode) + " scrolls back and copies.")
}

// lacksScrollback also holds for a host's screen that has not arrived, whose modes are not known yet.
func lacksScrollback(screen *engine.Terminal) bool {
	return screen.Modes().AltScreen || strings.TrimSpace(screen.Text(engine.TextOptions{})) == ""
}
