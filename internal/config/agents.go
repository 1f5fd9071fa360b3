package config

import (
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
)

// AgentDir returns the folder of the user's agents, beside the config at path.
func AgentDir(path string) string { return filepath.Join(filepath.Dir(path), "agents") }

// Agents adds the user's agents to the built-in ones among those known, and parses
// none. The errors are about files that it leaves out.
func Agents(path string, known agent.Registry) (agent.Registry, []error) {
	files, err := definition.Files(AgentDir(path))
	agents, leftOut := definition.Join(known, files)
	if err != nil {
		leftOut = append(leftOut, err)
	}
	return agents, leftOut
}

// WithAgent is [Agents] for a caller that needs only one of the user's.
func WithAgent(path string, known agent.Registry, name string) agent.Registry {
	files, _ := definition.Files(AgentDir(path)) // The server and the commands report that.
	files = slices.DeleteFunc(files, func(file string) bool { return definition.NameOf(file) != name })
	agents, _ := definition.Join(known, files)
	return agents
}

// AgentMistakes parses the user's agents, and returns the first mistake in each file.
func AgentMistakes(path string, known agent.Registry) []error {
	agents, mistakes := Agents(path, known)
	for _, a := range agents {
		if a.IsUsers() && a.Whole().Mistake != nil {
			mistakes = append(mistakes, a.Whole().Mistake)
		}
	}
	return mistakes
}

// IsAgentFile reports whether a file lies in a folder with the name of an [AgentDir].
func IsAgentFile(path string) bool {
	absolute, _ := filepath.Abs(path)
	return filepath.Dir(absolute) == AgentDir(filepath.Dir(absolute))
}
