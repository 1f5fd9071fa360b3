package launcher

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
)

// soleAgent returns the chosen agent, or nil for a shell or for several.
func (l *launcher) soleAgent() *agent.Agent {
	if chosen := l.chosenAgents(); len(chosen) == 1 {
		return l.ctx.Config.Agents.Named(chosen[0])
	}
	return nil
}

// offerModes lists the chosen agent's modes. A profile's own mode is left alone,
// since of two on one command line either might win.
func (l *launcher) offerModes() {
	names := []string{""}
	l.mode.risky = nil
	l.mode.whyDisabled = ""
	switch a := l.soleAgent(); {
	case a == nil:
	case l.profileSkipsChecks():
		l.mode.whyDisabled = "the profile skips permission checks"
	case a.ChoosesMode(l.profileWords()):
		l.mode.whyDisabled = "as the profile says"
	default:
		for _, mode := range a.Program.Permissions.Modes {
			names = append(names, mode.Name)
			if a.SkipsChecks(mode.Args) {
				l.mode.risky = append(l.mode.risky, mode.Name)
			}
		}
	}
	before := l.mode.Value()
	l.mode.offer(names)
	l.mode.pickIfSafe(before)
	l.mode.disabled = len(names) == 1
}

// profileWords are all that the chosen profile puts on the command line.
func (l *launcher) profileWords() []string {
	profile := l.ctx.Config.Profiles[l.profile.effectiveValue()]
	return slices.Concat(profile.Args, profile.Command)
}

func (l *launcher) profileSkipsChecks() bool {
	a := l.soleAgent()
	bypasses := l.ctx.Config.Profiles[l.profile.effectiveValue()].BypassPermissions
	return a != nil && (bypasses || a.SkipsChecks(l.profileWords()))
}

// restoreProfile picks a profile again, unless it skips the agent's checks.
func (l *launcher) restoreProfile(name string) {
	l.profile.pick(name)
	if l.profileSkipsChecks() {
		l.profile.pick("")
	}
}

// chosenMode returns the zero value if the agent's own settings are to decide.
func (l *launcher) chosenMode() (mode agent.Mode) {
	if a := l.soleAgent(); a != nil {
		mode, _ = a.ModeNamed(l.mode.effectiveValue())
	}
	return mode
}

// startOrAsk asks first if the mode skips the agent's permission checks.
func (l *launcher) startOrAsk() tea.Cmd {
	if !l.mode.isRisky(l.mode.effectiveValue()) {
		return l.start()
	}
	question := dialogs.Question{
		Title:   "Start without permission checks?",
		Reason:  l.soleAgent().Label + " could then run any command and change any of your files, without asking.",
		Yes:     "Start it without checks",
		IsRisky: true,
	}
	l.ctx.Open(dialogs.Confirm(l.ctx, question, l.start))
	return nil
}

func (l *launcher) modeHelp() string {
	mode := l.chosenMode()
	if mode.Name == "" {
		return "The agent's own settings say what it may do without asking."
	}
	return "The agent " + mode.Does + "."
}
