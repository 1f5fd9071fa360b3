package observe

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const quoteWidth = 60

// describeSignal words a signal that is about to be applied. The text is empty for
// one that cannot bear on the state.
func describeSignal(fold *hookstore.Fold, s hookstore.Signal) (source, text string) {
	switch s := s.(type) {
	case hookstore.Hook:
		return "hook", describeHook(s.Hook, fold.Status().Session)
	case hookstore.Report:
		if s.Failure != nil {
			s.Text = s.Failure.Text
		}
		if s.State == api.StateStarting {
			return "status", "cleared"
		}
		return "status", words(string(s.State), string(s.Kind), quote(s.Text))
	case hookstore.TaskReport:
		if s.Ended {
			return "status", words("the end of a", string(s.Kind))
		}
		return "status", words("a", string(s.Kind), quote(s.Name))
	case hookstore.Title:
		if s.ByProgress {
			return "progress", string(s.Activity)
		}
		if s.Fresh {
			return "title", words(string(s.Activity), "with no topic")
		}
		return "title", words(string(s.Activity), quote(s.Topic))
	case hookstore.Sight:
		return "screen", describeSight(agent.Sight(s))
	case hookstore.Exit:
		return "process", fmt.Sprintf("exited with code %d", s)
	case hookstore.Interrupt:
		return "hailmux", "sent a key that ends the turn"
	case hookstore.Renewed:
		return "hailmux", "the dialog stands after an answer, so it is a new question"
	case hookstore.Gap:
		return "hailmux", "a new server took over, and output may have been lost"
	case hookstore.Tick:
		_, meaning := fold.Deadline()
		return "timer", meaning
	}
	return "", ""
}

func describeHook(h agent.Hook, session string) string {
	text := words(h.Name, h.Tool.Name, quote(h.Tool.Summary), quote(h.Text))
	if h.Failure != nil {
		text = words(text, quote(h.Failure.Text))
	}
	if h.Subagent != "" {
		text += " (subagent)"
	}
	if h.Session != "" && session != "" && h.Session != session {
		text += " (another session)"
	}
	return text
}

func describeSight(s agent.Sight) string {
	switch {
	case s.Dialog != nil:
		return words("dialog:", string(s.Dialog.Kind), quote(s.Dialog.Text))
	case s.Box == nil && s.Activity == "":
		return "neither input box nor dialog"
	}
	notes := []string{"input box"}
	if s.Box == nil {
		notes = []string{"no input box"}
	} else if s.Box.Draft != "" {
		notes = append(notes, "a draft")
	}
	if s.Activity != "" {
		notes = append(notes, string(s.Activity))
	}
	if s.Interrupted {
		notes = append(notes, "interrupted")
	}
	if s.Failure != nil {
		notes = append(notes, quote(s.Failure.Text))
	}
	return strings.Join(notes, ", ")
}

func quote(text string) string {
	if text == "" {
		return ""
	}
	return `"` + plain.Fit(text, quoteWidth) + `"`
}

func words(parts ...string) string { return plain.Line(strings.Join(parts, " ")) }
