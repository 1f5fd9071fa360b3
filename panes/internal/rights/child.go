package rights

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// argWidth is how much of a refused argument is shown.
const argWidth = 60

// Limit changes the record of a new pane so that it has no more than the agent
// that opens it, or refuses it. Given are its arguments as they were asked for,
// of which the record may lack some. The warning may be "".
func (h *Holder) Limit(child *store.Pane, given []string) (warning string, err error) {
	l := &child.Launch
	a := h.settings.Agents.Named(l.Agent)
	if a == nil {
		return "", Refusal("a shell or a command has no permission checks")
	}
	if !a.HasScale() {
		return "", Refusal("hailmux cannot limit the rights of %s", a.Label)
	}
	ceiling, err := h.rightsIn(l.Cwd)
	if err != nil {
		return "", err
	}
	if err := h.checkArgs(a, slices.Concat(given, l.Args)); err != nil {
		return "", err
	}
	profile, err := h.checkProfile(a, *l)
	if err != nil {
		return "", err
	}
	if warning, err = h.limitMode(a, child, profile, ceiling); err != nil {
		return "", err
	}
	if err := h.passOnEnv(a, child); err != nil {
		return "", err
	}
	if h.isLike(*l) {
		h.passOnLaunch(l)
	}
	l.SafeTools = l.SafeTools || ceiling < agent.RightsUnchecked
	l.ThenShell = false
	l.ShellEnv = nil
	return warning, nil
}

// isLike reports whether a launch can be started in the same way as the agent was.
func (h *Holder) isLike(l store.Launch) bool {
	return l.Agent == h.agent.Name && (l.Profile == "" || l.Profile == h.launch.Profile)
}

// checkArgs lets through only what is known to be harmless, since any other flag may grant something.
func (h *Holder) checkArgs(a *agent.Agent, words []string) error {
	for _, arg := range a.Program.Parse(words) {
		if a.IsPlain(arg) || a == h.agent && contains(h.confiningArgs(h.launch.Args), arg) {
			continue
		}
		word := plain.Fit(cmp.Or(arg.Flag, arg.Value()), argWidth)
		return Refusal("%s may be given a model, an effort and a mode as arguments, but not %q", a.Label, word)
	}
	return nil
}

func contains(args agent.Args, wanted agent.Arg) bool {
	return slices.ContainsFunc(args, func(arg agent.Arg) bool {
		return arg.Flag == wanted.Flag && slices.Equal(arg.Values, wanted.Values)
	})
}

// checkProfile returns the launch's profile, unless that is the agent's own.
func (h *Holder) checkProfile(a *agent.Agent, l store.Launch) (none config.Profile, err error) {
	hasOtherWrapper := len(l.Wrapper.Command) > 0 && !slices.Equal(l.Wrapper.Command, h.launch.Wrapper.Command)
	switch {
	case h.launch.Wrapper.Opaque != "":
		return none, Refusal("this agent was started through %s, which hailmux cannot run again", h.launch.Wrapper.Opaque)
	case l.Wrapper.Opaque != "" || hasOtherWrapper:
		return none, Refusal("the session ran through a wrapper that this agent does not have")
	case h.isLike(l):
		return none, nil
	case h.confinement != "":
		return none, Refusal("this agent is limited by %s, which only %s with the same profile can be given", h.confinement, h.agent.Label)
	}
	profile, _ := h.settings.Profile(l.Profile) // An unknown one is reported as the pane starts.
	if len(profile.Command) > 0 || len(profile.Env) > 0 || len(profile.MCP) > 0 {
		return none, Refusal("the profile %s brings a command, variables or MCP servers of its own", l.Profile)
	}
	return profile, h.checkArgs(a, profile.Args)
}

// limitMode states the child's mode. One that is asked for above the ceiling is
// refused, and one that a session had last is lowered.
func (h *Holder) limitMode(a *agent.Agent, child *store.Pane, profile config.Profile, ceiling agent.Rights) (warning string, err error) {
	scale := a.Program.Permissions.Scale
	fits := func(mode agent.SessionSettings) bool {
		if rights, isKnown := scale.Rank(mode); isKnown {
			return rights <= ceiling
		}
		return a == h.agent && mode.Mode != "" && mode == h.mode
	}
	usual := scale.Mode(min(ceiling, agent.RightsEdit))
	if a == h.agent && fits(h.mode) {
		usual = h.mode
	}

	mode := modeOf(child.Session.Last)
	asked := namedMode(a, profile, child.Launch.Args)
	switch {
	case mode.Mode != "" && fits(mode):
	case mode.Mode != "":
		warning = fmt.Sprintf("the session ran in the mode %s, and goes on in %s, since the agent that opened it %v", mode.Mode, usual.Mode, ceiling)
		mode = usual
	case asked != agent.SessionSettings{}:
		mode.Mode = cmp.Or(asked.Mode, usual.Mode)
		mode.Approval = cmp.Or(asked.Approval, usual.Approval)
		mode.Reviewer = cmp.Or(asked.Reviewer, scale.Mode(agent.RightsAsk).Reviewer)
		if !fits(mode) {
			return "", h.refuseMode(a, mode, ceiling)
		}
	case a != h.agent && ceiling >= agent.RightsEdit:
		// With safe tools it has at most these rights, and the user's settings may give it fewer.
	default:
		mode = usual
	}
	child.Session.Last = mode.Over(child.Session.Last.WithoutMode())
	return warning, nil
}

func (h *Holder) refuseMode(a *agent.Agent, mode agent.SessionSettings, ceiling agent.Rights) error {
	rights, isKnown := a.Program.Permissions.Scale.Rank(mode)
	if !isKnown {
		return Refusal("hailmux cannot tell what the mode %q allows", plain.Fit(mode.Mode, argWidth))
	}
	return Refusal("in the mode asked for, %s %v, but this agent %v there", a.Label, rights, ceiling)
}

// passOnEnv gives the child what the agent was started with. The caller's own
// could name other settings, or another program in the agent's place.
func (h *Holder) passOnEnv(a *agent.Agent, child *store.Pane) error {
	env := h.Env()
	if env == nil {
		return Refusal("hailmux cannot read the environment that this agent was started with")
	}
	hasSession := child.Session.Written || child.Session.Parent() != ""
	if own := a.Home(child.Launch.Over(h.settings.Agents, env)); hasSession && own != a.Home(env) {
		return Refusal("the session belongs to the settings in %s, which are not this agent's", own)
	}
	child.Launch.Environment = launch.Keep(h.settings.Agents, env)
	return nil
}

// Env is the environment that the agent was started with, or nil if that is lost.
func (h *Holder) Env() []string {
	env := h.launch.Whole
	if env == nil {
		return nil
	}
	for name, value := range h.profile.Env {
		env = agent.SetEnv(env, name+"="+value)
	}
	return env
}

// passOnLaunch starts the child through the agent's profile and wrapper, with the arguments that confine the agent.
func (h *Holder) passOnLaunch(l *store.Launch) {
	l.Profile = h.launch.Profile
	l.Wrapper = h.launch.Wrapper
	inherited := h.confiningArgs(h.launch.Args)
	own := h.agent.Program.Parse(l.Args).Drop(func(arg agent.Arg) bool { return contains(inherited, arg) })
	// A mode alone brings no bypass back; the launch must have one too.
	if program := h.agent.Program; h.rights == agent.RightsUnchecked && !program.HasBypass(own) {
		bypasses := program.Parse(h.launch.Args).Drop(func(arg agent.Arg) bool { return !program.Bypasses(arg) })
		own = append(own, bypasses...)
	}
	l.Args = slices.Concat(own, inherited).Words()
}

// HasTrusted reports whether the agent has itself passed the dialog by which a launch would trust its folder.
func (h *Holder) HasTrusted(l store.Launch) bool {
	return l.Agent == h.agent.Name && git.Project(l.Cwd) == git.Project(h.launch.Cwd)
}

// MayMakeWorktree refuses an agent that is to change nothing, and one whose
// uncommitted files the user's set-up command would run.
func (h *Holder) MayMakeWorktree(hasUncommitted bool) error {
	if h.rights == agent.RightsRead {
		return Refusal("this agent %v, and a worktree needs a branch and a folder", h.rights)
	}
	if hasUncommitted && h.settings.Worktree.Setup != "" {
		return Refusal("the worktree's set-up command would run, outside this agent's checks, on files that were never committed")
	}
	return nil
}
