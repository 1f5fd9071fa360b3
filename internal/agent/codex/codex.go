// Package codex adapts Codex. Its files are named for the facets of package agent.
package codex

// Adapter is the adapter for Codex.
type Adapter struct{}

// Name is the agent's name on the command line and in JSON.
func (Adapter) Name() string { return "codex" }

// Label is the name that its makers use.
func (Adapter) Label() string { return "Codex" }
