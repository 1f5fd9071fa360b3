package store

import (
	"slices"
	"time"
)

// Handoff is a pane's part in handing a conversation from one agent to another.
type Handoff struct {
	// Session is the one whose work this pane took over, and At is when it did.
	Session string    `json:"session,omitempty"`
	At      time.Time `json:"at,omitzero"`
	// Earlier are the sessions whose work that one had taken over, which the brief quotes too.
	Earlier []string `json:"earlier,omitempty"`
	// Relieves is the pane that held that session, until its agent has ended and its prompts have moved.
	Relieves string `json:"relieves,omitempty"`
	// Limits are those that the work met on its way here.
	Limits []Limit `json:"limits,omitempty"`

	// IsDue is set while a usage limit calls for a handoff that has not been made. Failure says why one could not be.
	IsDue   bool   `json:"due,omitempty"`
	Failure string `json:"failure,omitempty"`
	// To is the pane that has taken over, until this one's agent runs again.
	To string `json:"to,omitempty"`
}

// Quoted returns the sessions that the pane's first prompt quotes.
func (h Handoff) Quoted() []string {
	if h.Session == "" {
		return nil
	}
	return append(slices.Clone(h.Earlier), h.Session)
}

// Limit is a usage limit that a profile has met.
type Limit struct {
	Profile string    `json:"profile"`
	Until   time.Time `json:"until"`
}
