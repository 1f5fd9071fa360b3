package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

// Keyboard names CodeBuddy's keys.
func (Adapter) Keyboard() agent.Keyboard {
	return agent.Keyboard{Clear: "C-c"}
}

// Pastes disarms a prompt with a blank that holds whether or not CodeBuddy trims it first.
func (Adapter) Pastes(text string, command bool) []string {
	if command {
		return []string{agent.Disarm(text, "", "")}
	}
	return []string{agent.Disarm(text, "/!#?", agent.SolidBlank)}
}
