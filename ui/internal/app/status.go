package app

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	toastDuration   = 3 * time.Second
	failureDuration = 10 * time.Second
	maxToastCols    = 500
	keptToasts      = 100
)

// status is what the bottom line has to say besides its hints.
type status struct {
	toast    views.ToastMsg
	past     []pastToast         // the latest last
	toastID  int                 // counts the toasts, to tell whose time is up
	copyMode display.CopyModeMsg // the latest news of copy mode
	warnings []string            // the server's, as last heard
}

type pastToast struct {
	views.ToastMsg
	at time.Time
}

type toastExpired struct{ id int }

func (s *status) show(toast views.ToastMsg) tea.Cmd {
	if toast.Failed {
		return s.showFor(toast, failureDuration)
	}
	return s.showFor(toast, toastDuration)
}

// showLong is for news that a person has not asked for, and may take a moment to notice.
func (s *status) showLong(text string) tea.Cmd {
	return s.showFor(views.ToastMsg{Text: text}, failureDuration)
}

// showDropped must catch the eye of someone who is typing, and then get out of the way.
func (s *status) showDropped(why string) tea.Cmd {
	return s.showFor(views.ToastMsg{Text: "Input dropped: " + why, Failed: true}, toastDuration)
}

// copiedNotice names a pane that has set the clipboard, since any file that it prints can do that.
func (m *Model) copiedNotice(copied display.CopiedMsg) string {
	amount := plain.Count(copied.Chars, "character")
	if copied.Pane != "" {
		name := chrome.NameOr(m.ctx, copied.Pane, "A pane that has closed")
		return name + " put " + amount + " on the clipboard"
	}
	if copied.Tool == "" {
		return "Sent " + amount + " to the terminal's clipboard, if it allows that"
	}
	return "Copied " + amount
}

// showNewWarnings shows the server's warnings in full, once each.
func (s *status) showNewWarnings(ctx *views.Context, warnings []string) tea.Cmd {
	var unseen []string
	for _, warning := range warnings {
		if !slices.Contains(s.warnings, warning) {
			unseen = append(unseen, warning)
		}
	}
	s.warnings = warnings
	if len(unseen) == 0 {
		return nil
	}
	return s.show(views.ToastMsg{Text: ctx.RewordAll("", unseen, "; "), Failed: true})
}

func (s *status) showFor(toast views.ToastMsg, duration time.Duration) tea.Cmd {
	toast.Text = plain.Fit(toast.Text, maxToastCols)
	s.toast = toast
	s.remember(toast)
	s.toastID++
	expired := toastExpired{id: s.toastID}
	return tea.Tick(duration, func(time.Time) tea.Msg { return expired })
}

// remember keeps a toast for the list of messages, in place of any with the same text.
func (s *status) remember(toast views.ToastMsg) {
	s.past = slices.DeleteFunc(s.past, func(old pastToast) bool { return old.Text == toast.Text })
	s.past = append(s.past, pastToast{toast, time.Now()})
	s.past = s.past[max(len(s.past)-keptToasts, 0):]
}

// showMessages lists the toasts of this terminal. The chosen one shows again, in full.
func (m *Model) showMessages() {
	var items []commands.Item
	for _, toast := range slices.Backward(m.status.past) {
		items = append(items, commands.Item{
			Label: toast.Text,
			Aside: toast.at.Format("15:04"),
			Run:   func() { m.start(m.status.showFor(toast.ToastMsg, failureDuration)) },
		})
	}
	if len(items) == 0 {
		m.ctx.Toast("There have been no messages.")
		return
	}
	m.ctx.Open(commands.Pick(m.ctx, "Messages", items, 0))
}

func (s *status) expire(expired toastExpired) {
	if expired.id == s.toastID {
		s.dismiss()
	}
}

func (s *status) dismiss() { s.toast = views.ToastMsg{} }

// drawBottom draws the bottom line as an overlay, so that it is never dimmed.
func (m *Model) drawBottom(viewHints []widget.Hint) {
	d := &m.drawn
	d.bottom = m.hintBar(viewHints)

	toast := m.status.toast
	if m.calls.isSlow() {
		toast = views.ToastMsg{Text: m.slowNotice()}
	}
	if toast.Text != "" {
		m.drawToast(toast)
	}
	d.scene.Overlays = append(d.scene.Overlays, display.Layer{Y: m.size.Rows - 1, Text: d.bottom.Text})
}

func (m *Model) hintBar(viewHints []widget.Hint) chrome.Bar {
	s := m.ctx.Styles
	width := m.size.Cols
	switch {
	case m.keys.prefixed:
		return chrome.PrefixedLine(m.ctx, width)
	case m.keys.numbered != nil:
		return chrome.ModeLine(s, "go to", m.numberHints(), width)
	case m.stack.top() != nil:
		return chrome.ModeLine(s, "", viewHints, width)
	case m.sidebar.Browsing():
		return chrome.ModeLine(s, "", m.sidebar.Hints(), width)
	case m.inCopyMode():
		return chrome.ModeLine(s, "copy", m.copyModeHints(), width)
	case m.hasEndedPopup():
		return chrome.ModeLine(s, "", m.endedPopupHints(), width)
	}
	return chrome.HintLine(m.ctx, m.standingTrouble(), width)
}

// drawToast puts a toast on the bottom line. One that is too long for it gets a
// box at the top, since agents put their dialogs at the bottom.
func (m *Model) drawToast(toast views.ToastMsg) {
	d := &m.drawn
	text, boxed := chrome.Toast(m.ctx.Styles, toast, m.size.Cols)
	if !boxed {
		d.bottom = chrome.Bar{Text: text}
		return
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	d.scene.Overlays = append(d.scene.Overlays, display.Layer{X: m.size.Cols - widget.Width(firstLine), Y: 2, Text: text})
}

// standingTrouble is what stays on the bottom line until it is mended.
func (m *Model) standingTrouble() string {
	switch {
	case m.options.Config.Err() != nil:
		return "config has a mistake: hailmux config check"
	case len(m.status.warnings) > 0:
		return plain.Count(len(m.status.warnings), "warning") + ": hailmux server status"
	}
	return m.interruptedNotice()
}
