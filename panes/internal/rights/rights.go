// Package rights keeps an agent from gaining rights through another pane. It
// decides from the panes' records, and starts nothing.
//
//	rights.go  what an agent has, and which panes it may drive
//	child.go   what a pane that it opens may have
//
// A child's limits are written into its record, as a mode and as safe tools. So
// whatever brings a session back as it was keeps them too.
package rights

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// Holder is a pane's agent, with what it may do at this moment.
type Holder struct {
	settings *config.Config
	id       string
	agent    *agent.Agent
	launch   store.Launch
	profile  config.Profile
	mode     agent.SessionSettings
	rights   agent.Rights
	isRanked bool // its mode is known, and has a place on the scale
	// confinement names a limit beside its mode, which only the same agent can be given. It may be "".
	confinement string
	// othersFolders are those of the panes that are neither it nor below it.
	othersFolders []string
}

// Of describes the agent in a pane, or returns nil if there is none. Open are all the panes.
func Of(settings *config.Config, record store.Pane, open []store.Pane) *Holder {
	a := settings.Agents.InPane(record.Agent())
	if a == nil {
		return nil
	}
	h := &Holder{settings: settings, id: record.ID, agent: a, launch: agentLaunch(record), rights: agent.RightsAsk}
	h.profile, _ = settings.Profile(h.launch.Profile) // Most have none.
	for _, other := range open {
		if other.ID != h.id && !slices.Contains(other.Above, h.id) {
			h.othersFolders = append(h.othersFolders, other.Folder())
		}
	}
	if a.HasScale() {
		h.readMode(record.Session.Last)
	}
	h.confinement = cmp.Or(h.launchConfinement(), h.confinement)
	return h
}

// agentLaunch is how the pane's agent was started, also if a command started it.
func agentLaunch(record store.Pane) store.Launch {
	record.Launch.Command = nil
	return record.NextLaunch()
}

// readMode goes by what the agent has reported, or else by its launch. If neither says, it counts as one that asks.
func (h *Holder) readMode(last agent.SessionSettings) {
	h.mode = modeOf(last)
	if h.mode.Mode == "" {
		h.mode = namedMode(h.agent, h.profile, h.launch.Args)
	}
	if h.launch.SafeTools && h.agent.Program.Permissions.IsBypass(h.mode.Mode) {
		h.mode = agent.SessionSettings{}
	}
	if rights, isKnown := h.agent.Program.Permissions.Scale.Rank(h.mode); isKnown {
		h.rights = rights
		h.isRanked = true
	} else if h.mode.Mode != "" {
		h.confinement = "the mode " + h.mode.Mode
	}
	if last.WorkMode == agent.Planning {
		h.rights = agent.RightsRead
	}
}

func (h *Holder) launchConfinement() string {
	switch {
	case h.launch.Wrapper.Opaque != "" || len(h.launch.Wrapper.Command) > 0 || len(h.profile.Command) > 0:
		return "a wrapper"
	case h.profile.MCPOnly:
		return "mcp_only"
	}
	if confining := h.confiningArgs(slices.Concat(h.profile.Args, h.launch.Args)); len(confining) > 0 {
		return "the argument " + confining[0].Flag
	}
	return ""
}

func (h *Holder) confiningArgs(words []string) agent.Args {
	if !h.agent.HasScale() {
		return nil
	}
	confines := h.agent.Program.Permissions.Scale.Confines
	return h.agent.Program.Parse(words).Drop(func(arg agent.Arg) bool { return !confines(arg) })
}

// modeOf returns the part of a session's settings that is about permissions.
func modeOf(s agent.SessionSettings) agent.SessionSettings {
	return agent.SessionSettings{Mode: s.Mode, Approval: s.Approval, Reviewer: s.Reviewer}
}

// namedMode is the mode that a profile and arguments ask for, or parts of one.
func namedMode(a *agent.Agent, profile config.Profile, args []string) agent.SessionSettings {
	if profile.BypassPermissions {
		return agent.SessionSettings{Mode: a.Program.Permissions.Bypass}
	}
	return a.NamedMode(a.Program.Parse(slices.Concat(profile.Args, args)))
}

// IsLimited is false if the agent can do anything by itself, so that no pane can have more.
func (h *Holder) IsLimited() bool { return h.rights < agent.RightsUnchecked || h.confinement != "" }

// rightsIn returns what the agent has in a folder. In other parts of its project it would have to ask.
func (h *Holder) rightsIn(folder string) (agent.Rights, error) {
	if truepath.Within(folder, h.launch.Cwd) {
		return h.rights, nil
	}
	if git.Project(folder) != git.Project(h.launch.Cwd) {
		return 0, Refusal("%s is outside this agent's project", folder)
	}
	worktree, isOurs := git.Owned(folder)
	isInWorktree := func(other string) bool { return truepath.Within(other, worktree.Path) }
	if isOurs && !slices.ContainsFunc(h.othersFolders, isInWorktree) {
		return h.rights, nil
	}
	return min(h.rights, agent.RightsAsk), nil
}

// MayDrive refuses a pane that would do for the agent what that may not do itself.
func (h *Holder) MayDrive(record store.Pane) error {
	target := Of(h.settings, record, nil)
	switch {
	case target == nil:
		return Refusal("pane %s is a shell or a command, which has no permission checks", record.ID)
	case record.ID == h.id || slices.Contains(record.Above, h.id):
		return nil // Whatever more a child has, a person has given it.
	case h.confinement != "":
		return Refusal("this agent is limited by %s, and pane %s is not one of its own panes", h.confinement, record.ID)
	}
	ceiling, err := h.rightsIn(target.launch.Cwd)
	if err != nil {
		return err
	}
	if !target.isRanked {
		return Refusal("hailmux cannot tell which rights the agent in pane %s has", record.ID)
	}
	if target.rights > ceiling {
		return Refusal("the agent in pane %s %v, but this one %v there", record.ID, target.rights, ceiling)
	}
	return nil
}

// Refusal tells an agent why it would gain rights, and who can do it instead.
func Refusal(format string, args ...any) error {
	return api.Errorf(api.CodeRefused, "an agent gets no more rights through another pane: %s; "+
		"leave it to a person, who can also set agents_may_escalate in the config", fmt.Sprintf(format, args...))
}
