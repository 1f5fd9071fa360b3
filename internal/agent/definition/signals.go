package definition

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

func (f *file) fillSignals(s *agent.Signals) {
	s.Title = f.Title.read
	s.Screen = f.readScreen
	s.ReadsShades = bool(f.Dialog.Shaded)
	if f.Screen.Resumed.isSet() {
		s.Resumed = func(screen agent.Screen) bool { return f.Screen.Resumed.matches(textOf(screen.Tidy())) }
	}
	if len(f.Progress.Working) > 0 {
		s.Progress = f.Progress.read
	}
	if f.Progress.App != "" {
		s.Report = f.Progress.readReport
	}
	if rules := f.Hooks.Events.rules(); len(rules) > 0 {
		s.Hook = hookReader{fields: f.Hooks.Fields, rules: rules, amend: s.AmendHook}.read
	}
	s.NoPromptHook = len(f.Hooks.Events.Prompt) == 0
	s.Reads = agent.Reads{
		Work:        f.Title.Working.isSet() || f.Screen.Working.isSet() || s.Progress != nil || s.Report != nil || !s.NoPromptHook,
		Dialogs:     f.Dialog.Permission.isSet() || f.Dialog.Question.isSet(),
		Permissions: f.Dialog.Permission.isSet(),
		Answers:     len(f.Hooks.Events.Done) > 0 && len(f.Hooks.Fields.Answer) > 0,
	}
}

func (t titleTable) read(title string) agent.Title {
	title = strings.TrimSpace(title)
	read := agent.Title{Sure: true, Own: true}
	read.Topic, _, _ = t.Topic.last(title)
	switch {
	case t.Question.matches(title):
		read.Activity = agent.Asking
	case t.Working.matches(title):
		read.Activity = agent.Engaged // It may not change for a dialog.
		if t.Question.isSet() {
			read.Activity = agent.Busy
		}
	case t.Idle.matches(title):
		read.Activity = agent.Resting
	case t.Working.isSet() && !t.Idle.isSet():
		read.Activity = agent.Resting
		read.Own = false
	default:
		read.Own = false
	}
	return read
}

// read takes the state of OSC 9;4, which does not tell work from a dialog.
func (p progressTable) read(state string) agent.Activity {
	if slices.Contains(p.Working, state) {
		return agent.Engaged
	}
	return agent.Resting
}

func (p progressTable) readReport(s agent.Sequence) (agent.Report, bool) {
	report, ok := agent.ReadCommonReport(s)
	return report, ok && s.ID == "" && s.IsFrom(string(p.App))
}
