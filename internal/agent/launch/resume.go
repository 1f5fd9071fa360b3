package launch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// maxNamed is how many variables a message names.
const maxNamed = 6

// Resumed returns how to run the session that a spec resumes: as it ran last,
// where the spec is silent. Was is nil for a session that hailmux has not run.
// Spec.Env is the caller's. The result's Whole is nil if the environment must still be restored.
func Resumed(agents agent.Registry, a *agent.Agent, spec api.Spec, was *Remembered) Remembered {
	var how Remembered
	if was != nil {
		how = *was
	}
	permissions := a.Program.Permissions
	recorded := a.SettingsSince(a.FindTranscript(spec.Env, spec.Resume), how.At)
	if permissions.IsBypass(recorded.Mode) && how.Last.Mode != "" { // It may be from before the mode that was seen last.
		recorded = recorded.WithoutMode()
	}
	how.Last = recorded.Over(how.Last)

	if spec.Profile != "" && spec.Profile != how.Profile {
		how.Profile = spec.Profile
		how.Wrapper = Wrapper{}
		how.Last = agent.SessionSettings{}
	}
	if spec.SafeTools && !how.SafeTools && !permissions.Strict.Has(how.Last.Mode) {
		how.Last = how.Last.WithoutMode()
	}
	how.SafeTools = how.SafeTools || spec.SafeTools
	if len(spec.Args) > 0 {
		how.Args = a.Program.Kept(spec.Args)
		how.Last = a.Picked(spec.Args).Over(how.Last)
	}
	if a.ChoosesMode(spec.Args) {
		how.Last = how.Last.WithoutMode()
	}
	how.Last.Model = cmp.Or(spec.Model, how.Last.Model)
	how.Last.Effort = cmp.Or(spec.Effort, how.Last.Effort)

	isRun := spec.Prompt != ""
	// The first release did not mark the sessions that a run began, so a run counts any of its sessions as one.
	mayBeScripted := isRun && !how.IsMarked()
	switch {
	case spec.CurrentEnv || was == nil || mayBeScripted:
		how.Environment = Keep(agents, spec.Env)
		how.Wrapper.Opaque = ""
	case isRun && how.Scripted && len(how.changedDestinations(agents, spec.Env)) == 0:
		how.Environment = Keep(agents, spec.Env)
	default:
		how.Environment = how.withCallersPaths(a, spec.Env)
	}
	return how
}

// withCallersPaths takes the agent's home from the caller, since that is where the session
// is now. It also appends the caller's PATH, since the agent may have moved.
func (e Environment) withCallersPaths(a *agent.Agent, caller []string) Environment {
	path := JoinedPath(e.Saved, caller)
	isHome := func(name string) bool { return name == a.HomeVar }
	home := agent.DropEnv(caller, func(name string) bool { return !isHome(name) })
	update := func(env []string) []string {
		return agent.SetEnv(append(agent.DropEnv(env, isHome), home...), path)
	}
	e.Saved = update(e.Saved)
	if e.Whole != nil {
		e.Whole = update(e.Whole)
	}
	return e
}

// JoinedPath returns the entry PATH=... of one environment, followed by the folders that only another has.
func JoinedPath(env, other []string) string {
	folders := pathFolders(env)
	for _, folder := range pathFolders(other) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return "PATH=" + strings.Join(folders, ":")
}

// Restored returns the environment in which to start something again, put together
// from those on offer. If it cannot start as it was, obstacle says why.
func Restored(agents agent.Registry, kept Environment, wrapper Wrapper, offered ...[]string) (env []string, obstacle string) {
	if wrapper.Opaque != "" {
		return nil, fmt.Sprintf("its agent was started through %s, which hailmux cannot run again", wrapper.Opaque)
	}
	if !kept.IsMarked() {
		return nil, "an earlier hailmux started it, and did not record its environment"
	}
	env, missing := kept.restore(agents, offered...)
	if len(missing) == 0 {
		return env, ""
	}
	return nil, fmt.Sprintf("it ran with other values of %s, and hailmux stores no values", plain.Some(missing, maxNamed))
}

// Refusal is for a run that meets an obstacle, since nobody is there to wait for.
func Refusal(obstacle string) string {
	return "the session cannot be resumed as it was: " + obstacle + "; add --current-env to start it from this environment all the same"
}
