package app

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/display"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	toastFor   = 3 * time.Second
	failureFor = 10 * time.Second
)

// status is what the bottom line has to say besides its hints.
type status struct {
	toast    views.ToastMsg
	toasts   int             // how many were shown, to tell whose time is up
	copying  map[string]bool // the panes in copy mode
	warnings []string        // the server's, as last heard
}

type toastExpired int

// update reports whether the message was for the bottom line.
func (s *status) update(msg tea.Msg) (cmd tea.Cmd, mine bool) {
	switch msg := msg.(type) {
	case views.ToastMsg:
		cmd = s.show(msg)
	case toastExpired:
		if int(msg) == s.toasts {
			s.dismiss()
		}
	case display.DroppedMsg:
		cmd = s.dropped(msg.Err.Error())
	case display.CopiedMsg:
		text := "Copied " + widget.Count(msg.Chars, "character")
		if msg.Tool == "" {
			text = "Sent " + widget.Count(msg.Chars, "character") + " to the terminal's clipboard, if it allows that"
		}
		cmd = s.show(views.ToastMsg{Text: text})
	case display.CopyModeMsg:
		if s.copying == nil {
			s.copying = map[string]bool{}
		}
		if s.copying[msg.Pane] = true; !msg.Active {
			delete(s.copying, msg.Pane)
		}
	default:
		return nil, false
	}
	return cmd, true
}

func (s *status) show(toast views.ToastMsg) tea.Cmd {
	if toast.Failed {
		return s.showFor(toast, failureFor)
	}
	return s.showFor(toast, toastFor)
}

// dropped must catch the eye of someone who is typing, and then get out of the way.
func (s *status) dropped(why string) tea.Cmd {
	return s.showFor(views.ToastMsg{Text: "Input dropped: " + why, Failed: true}, toastFor)
}

func (s *status) showFor(toast views.ToastMsg, lasts time.Duration) tea.Cmd {
	toast.Text = plain.Fit(toast.Text, 500)
	s.toast = toast
	s.toasts++
	expired := toastExpired(s.toasts)
	return tea.Tick(lasts, func(time.Time) tea.Msg { return expired })
}

// warn shows the server's warnings in full, once each.
func (s *status) warn(warnings []string) tea.Cmd {
	fresh := slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return slices.Contains(s.warnings, w) })
	if s.warnings = warnings; len(fresh) == 0 {
		return nil
	}
	return s.show(views.ToastMsg{Text: strings.Join(fresh, "; "), Failed: true})
}

func (s *status) dismiss() { s.toast = views.ToastMsg{} }
