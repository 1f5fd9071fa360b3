package codebuddy

import (
	"time"

	"github.com/hailmux/hailmux/internal/agent"
)

// keys names CodeBuddy's keys.
func keys() agent.Keys {
	return agent.Keys{
		Submit:        "Enter",
		Interrupt:     "Escape",
		ClearLine:     "C-u",
		PasteSettle:   300 * time.Millisecond,
		Quit:          []string{"/exit", "/quit"},
		PasteNotes:    []string{"Pasted", "Image", "...Truncated"},
		Pastes:        pastes,
		LoadsMentions: true,
		Tidy:          []string{"/compact", "/clear"},
		Escape:        agent.EscapeFileMentions,
	}
}

// pastes disarms a prompt with a blank that holds whether or not CodeBuddy trims it first.
func pastes(text string, command bool) []string {
	if !command {
		text = agent.Disarm(text, "/!#?", agent.SolidBlank)
	}
	return []string{agent.WithFinalSpace(text)}
}
