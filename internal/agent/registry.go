package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// maxWordsBeforeName allows for a command line such as "node --flag AGENT".
const maxWordsBeforeName = 2

// Registry is the agents that one process knows, in the order in which they are offered.
// Some are only outlines; see [Definition]. Its methods return whole ones.
type Registry []*Agent

// Named returns the agent with that name, or nil.
func (r Registry) Named(name string) *Agent {
	for _, a := range r {
		if a.Name == name {
			return a.Whole()
		}
	}
	return nil
}

// Offered returns the agents to show to a person with that environment. It leaves
// out those with a mistake, and built-in definitions of agents that are not installed.
func (r Registry) Offered(env []string) Registry {
	var offered Registry
	for _, a := range r {
		if a.Definition != nil && !a.IsUsers() && a.Locate(a.Name, env) == "" {
			continue
		}
		if whole := a.Whole(); whole.Mistake == nil {
			offered = append(offered, whole)
		}
	}
	return offered
}

// Names returns the name of every agent.
func (r Registry) Names() []string {
	var names []string
	for _, a := range r {
		names = append(names, a.Name)
	}
	return names
}

// WithCommand returns the agent whose executable has that name, or nil.
func (r Registry) WithCommand(command string) *Agent {
	for _, a := range r {
		if a.IsUsers() { // Only its file has its commands.
			a = a.Whole()
		}
		if slices.Contains(a.Program.Commands, command) {
			return a.Whole()
		}
	}
	return nil
}

// Recognise returns the agent that a command line runs, and the agent's own
// arguments. An interpreter or a launcher may stand before its name. A shell
// script does not count: it is a wrapper, and the agent is its child.
func (r Registry) Recognise(argv []string) (*Agent, []string) {
	if len(argv) == 0 || IsShell(argv[0]) {
		return nil, nil
	}
	for i, word := range argv[:min(maxWordsBeforeName+1, len(argv))] {
		file := filepath.Base(word)
		command := strings.TrimSuffix(file, filepath.Ext(file))
		// A short name can be anything, such as a user's after `su`. An interpreter is given a path.
		isProgram := i == 0 || strings.Contains(word, "/")
		if a := r.WithCommand(command); a != nil && (isProgram || a.Definition == nil) {
			return a, argv[i+1:]
		}
	}
	return nil, nil
}

const shells Names = "sh ash dash bash zsh fish ksh mksh oksh csh tcsh nu elvish xonsh pwsh"

// IsShell reports whether a program is one of the usual shells.
func IsShell(path string) bool { return shells.Has(filepath.Base(path)) }
