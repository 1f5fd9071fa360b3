package launch

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// A Succession is one agent taking over the work of another's session.
type Succession struct {
	From *agent.Agent
	Was  Remembered
	To   *agent.Agent
	// Next is how that agent would start by itself.
	Next agent.Launch
	// IsUnasked is set if no person has just chosen it, and with it its permissions.
	IsUnasked bool
}

// Limits returns the arguments, the mode and the safety that pass to the new agent.
func (s Succession) Limits() (how Remembered, err error) {
	how.SafeTools = s.Was.SafeTools || s.Next.SafeTools
	ownArgs := s.To.Program.Parse(slices.Concat(s.Next.Command, s.Next.Args))
	choosesMode := s.Next.Bypass || s.To.ChoosesMode(ownArgs.Words())
	isSameAgent := s.To.Name == s.From.Name
	if isSameAgent {
		how.Args = s.inheritedArgs(ownArgs, choosesMode)
	}

	last := s.Was.Last
	had := s.rightsBefore()
	ownModeStands := choosesMode && (!s.IsUnasked || s.namesAtMost(ownArgs, had))
	isLeftToPerson := last.Mode == "" && had != agent.RightsRead && !s.IsUnasked // Nothing is known of the session's mode.
	if had == agent.RightsUnchecked || ownModeStands || isLeftToPerson {
		return how, nil
	}

	canKeepMode := isSameAgent && last.Mode != "" && last.WorkMode != agent.Planning && how.SafeTools == s.Was.SafeTools
	switch {
	case canKeepMode:
		how.Last = agent.SessionSettings{Mode: last.Mode, Approval: last.Approval, Reviewer: last.Reviewer}
	case had >= agent.RightsEdit: // With safe tools it has at most these rights, and its own settings may give it fewer.
		how.SafeTools = how.SafeTools || s.IsUnasked
	case s.To.HasScale():
		how.Last = s.To.Program.Permissions.Scale.Mode(had)
	default:
		return how, api.Errorf(api.CodeRefused, "the old agent %v, and hailmux cannot hold %s to that", had, s.To.Label)
	}
	return how, nil
}

// rightsBefore counts a mode that is not known as one that asks.
func (s Succession) rightsBefore() agent.Rights {
	if s.Was.Last.WorkMode == agent.Planning {
		return agent.RightsRead
	}
	if s.From.HasScale() {
		if rights, isKnown := s.From.Program.Permissions.Scale.Rank(s.Was.Last); isKnown {
			return rights
		}
	}
	return agent.RightsAsk
}

// namesAtMost reports whether the mode that the successor names for itself is known to be within some rights.
func (s Succession) namesAtMost(own agent.Args, most agent.Rights) bool {
	if s.Next.Bypass || !s.To.HasScale() {
		return false
	}
	rights, isKnown := s.To.Program.Permissions.Scale.Rank(s.To.NamedMode(own))
	return isKnown && rights <= most
}

// inheritedArgs are the session's own arguments, which may deny tools. They leave
// out a bypass, the model and the effort, and whatever the successor says itself.
func (s Succession) inheritedArgs(own agent.Args, choosesMode bool) []string {
	program := s.To.Program
	isLeftOut := func(arg agent.Arg) bool {
		alone := agent.Args{arg}
		addsUp := program.Variadic.Has(arg.Flag) || strings.Contains(arg.Value(), "=")
		isSaidAgain := own.Has(agent.Names(arg.Flag)) && !addsUp
		isReplacedMode := choosesMode && s.To.ChoosesMode(alone.Words())
		picksModel := s.To.Picked(alone.Words()) != agent.SessionSettings{}
		return isSaidAgain || isReplacedMode || picksModel || program.HasBypass(alone)
	}
	return program.Parse(s.Was.Args).Drop(isLeftOut).DropFlags(program.PrintOnly).Words()
}
