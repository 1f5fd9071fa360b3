// Package codebuddy adapts CodeBuddy. Its files are named for the facets of package agent.
package codebuddy

// Adapter is the adapter for CodeBuddy.
type Adapter struct{}

// Name is the agent's name on the command line and in JSON.
func (Adapter) Name() string { return "codebuddy" }

// Label is the name that its makers use.
func (Adapter) Label() string { return "CodeBuddy" }
