package codex

import "github.com/hailmux/hailmux/internal/agent"

// Keyboard names Codex's keys.
func (Adapter) Keyboard() agent.Keyboard {
	return agent.Keyboard{Clear: "C-c", Unfold: "S-Left", Type: map[string]string{"None of the above": "Tab"}, MaxPrompt: 1 << 20}
}

// Pastes disarms a prompt with a space, which Codex trims again before the model sees it.
func (Adapter) Pastes(text string, command bool) []string {
	if command {
		return []string{agent.Disarm(text, "", "")}
	}
	return []string{agent.Disarm(text, "/!?", " ")}
}
