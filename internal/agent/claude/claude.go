// Package claude adapts Claude Code. Its files are named for the facets of package agent.
package claude

// Adapter is the adapter for Claude Code.
type Adapter struct{}

// Name is the agent's name on the command line and in JSON.
func (Adapter) Name() string { return "claude" }

// Label is the name that its makers use.
func (Adapter) Label() string { return "Claude Code" }
