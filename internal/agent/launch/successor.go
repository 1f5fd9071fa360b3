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
	last := s.Was.Last
	hadBypass := s.From.Program.Permissions.IsBypass(last.Mode)
	ownArgs := s.To.Program.Parse(slices.Concat(s.Next.Command, s.Next.Args))
	wouldBypass := s.Next.Bypass || s.To.Program.HasBypass(ownArgs)
	how.SafeTools = s.Was.SafeTools || s.Next.SafeTools || s.IsUnasked && wouldBypass && !hadBypass

	isSameAgent := s.To.Name == s.From.Name
	choosesMode := s.Next.Bypass || s.To.ChoosesMode(ownArgs.Words())
	if isSameAgent {
		how.Args = s.inheritedArgs(ownArgs, choosesMode)
	}
	sameMode := agent.SessionSettings{Mode: last.Mode, Approval: last.Approval, Reviewer: last.Reviewer}
	permissions := s.To.Program.Permissions
	switch {
	case isSameAgent && permissions.Strict.Has(last.Mode):
		how.Last = sameMode
	case s.wasReadOnly() && (permissions.Strict == "" || permissions.State == nil):
		return how, api.Errorf(api.CodeRefused, "the session may change no file unasked, and hailmux cannot hold %s to that", s.To.Label)
	case s.wasReadOnly():
		how.Last.Mode = strings.Fields(string(permissions.Strict))[0]
	case isSameAgent && !hadBypass && !choosesMode && how.SafeTools == s.Was.SafeTools:
		how.Last = sameMode
	}
	return how, nil
}

func (s Succession) wasReadOnly() bool {
	return s.From.Program.Permissions.Strict.Has(s.Was.Last.Mode) || s.Was.Last.WorkMode == agent.Planning
}

// inheritedArgs are the session's own arguments, which may deny tools. They leave
// out a bypass, the model and the effort, and whatever the successor says itself.
func (s Succession) inheritedArgs(own agent.Args, choosesMode bool) []string {
	program := s.To.Program
	isLeftOut := func(arg agent.Arg) bool {
		addsUp := program.Variadic.Has(arg.Flag) || strings.Contains(arg.Value(), "=")
		isSaidAgain := own.Has(agent.Names(arg.Flag)) && !addsUp || choosesMode && s.To.ChoosesMode(agent.Args{arg}.Words())
		picksModel := s.To.Picked(agent.Args{arg}.Words()) != agent.SessionSettings{}
		return isSaidAgain || picksModel || program.HasBypass(agent.Args{arg})
	}
	return program.Parse(s.Was.Args).Drop(isLeftOut).DropFlags(program.PrintOnly).Words()
}
