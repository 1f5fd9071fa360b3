package api

import "time"

// Explain returns the signals behind the pane's state, newest last.
var Explain = Method[PaneRef, []Reason]{Name: "pane.explain", Route: ToPane, Retry: Safe}

// Reason is one signal in words, and the state that it left the agent in.
type Reason struct {
	Time   time.Time `json:"time"`
	Source string    `json:"source"` // hook, status, title, screen, process, hailmux or timer
	Text   string    `json:"text"`
	State  State     `json:"state"`
}
