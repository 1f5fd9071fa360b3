package agent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

var versionPattern = lazy.Regexp(`\d+\.\d+\.\d+`)

// Version is a release of an agent, such as "2.1.358". It is empty if unknown.
type Version string

// ReadVersion finds the version in what an agent prints for --version.
func ReadVersion(output string) Version { return Version(versionPattern().FindString(output)) }

// Before reports whether v is known to be older than other.
func (v Version) Before(other Version) bool {
	return v != "" && slices.Compare(v.numbers(), other.numbers()) < 0
}

func (v Version) numbers() []int {
	var numbers []int
	for part := range strings.SplitSeq(string(v), ".") {
		n, _ := strconv.Atoi(part)
		numbers = append(numbers, n)
	}
	return numbers
}

// Addition is something that hailmux uses, and that the oldest supported version
// of an agent lacks. A launch works with or without it, and never asks for the version.
type Addition struct {
	Name  string
	Since Version
	// Without says what a person notices where it is missing.
	Without string
	// Event is set for a hook event that an older version objects to.
	Event string
}

// Lacks returns what a version of the agent does not have.
func (a *Agent) Lacks(v Version) []Addition {
	return slices.DeleteFunc(slices.Clone(a.Settings.Additions), func(added Addition) bool { return !v.Before(added.Since) })
}

// KnownHookEvents returns the hook events to which the agent on env's PATH does
// not object. One that cannot be asked for its version is taken to be current.
func (a *Agent) KnownHookEvents(env []string) []string {
	events := slices.Clone(a.Signals.HookEvents)
	if !slices.ContainsFunc(events, a.isAddedEvent) {
		return events
	}
	executable, err := Find(a, env)
	if err != nil {
		return events
	}
	c := commandLine{Launch: Launch{Env: env}, executable: executable}
	output, _ := c.ask("--version")
	lacking := a.Lacks(ReadVersion(string(output)))
	return slices.DeleteFunc(events, func(event string) bool { return addsEvent(lacking, event) })
}

func (a *Agent) isAddedEvent(event string) bool { return addsEvent(a.Settings.Additions, event) }

func addsEvent(additions []Addition, event string) bool {
	return slices.ContainsFunc(additions, func(added Addition) bool { return added.Event == event })
}
