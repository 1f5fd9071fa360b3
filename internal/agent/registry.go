package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// maxWordsBeforeName allows for a command line such as "node --flag AGENT".
const maxWordsBeforeName = 2

// Registry is the agents that one process knows, in the order in which they are offered.
type Registry []*Agent

// Named returns the agent with that name, or nil.
func (r Registry) Named(name string) *Agent {
	for _, a := range r {
		if a.Name == name {
			return a
		}
	}
	return nil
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
		if slices.Contains(a.Program.Commands, command) {
			return a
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
		if a := r.WithCommand(command); a != nil {
			return a, argv[i+1:]
		}
	}
	return nil, nil
}

// IsShell reports whether a program is one of the usual shells.
func IsShell(path string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "zsh", "fish"}, filepath.Base(path))
}
