package agent

import "errors"

// Definition is the TOML text that defines an agent. A [Registry] holds only the
// outline of such an agent: its name, and the parts that are written in Go. So
// nothing is parsed until [Agent.Whole] asks for it.
type Definition struct {
	// Path is the user's file, or "" for a definition that is built in.
	Path string
	Text string
	// Replaces is the outline of the built-in agent whose place the user's file takes, or nil.
	Replaces *Agent
	// Read returns the whole agent, the same one each time.
	Read func() *Agent
}

// Whole returns the agent of which a may be only the outline.
func (a *Agent) Whole() *Agent {
	if a.Definition == nil {
		return a
	}
	return a.Definition.Read()
}

// IsUsers reports whether a file of the user's defines the agent.
func (a *Agent) IsUsers() bool { return a.Definition != nil && a.Definition.Path != "" }

// InPane is [Registry.Named] for an agent that runs, and is nil only for no name.
// If its file has gone, its pane must not pass for a shell, which has no limits and is typed into blindly.
func (r Registry) InPane(name string) *Agent {
	if a := r.Named(name); a != nil || name == "" {
		return a
	}
	return &Agent{Name: name, Label: name, Mistake: errors.New("its definition has been removed")}
}

// WhyNoPrompts says why hailmux types no prompt into the agent, or is "" if it does.
func (a *Agent) WhyNoPrompts() string {
	if a.Mistake != nil {
		return a.Mistake.Error()
	}
	return a.Keys.WhyNoPrompts
}
