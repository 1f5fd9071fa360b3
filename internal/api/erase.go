package api

// Erase has the server erase the text of sessions from its panes and its event log, once history has
// dropped them. Only hailmux's own processes call it.
var Erase = Method[EraseParams, Nothing]{Name: "pane.erase", Retry: Safe}

// EraseParams names the sessions.
type EraseParams struct {
	Sessions []Erasure `json:"sessions"`
}

// Erasure is a session of which no text may stay. It is stored until it is
// carried out, so the json tags are a file format.
type Erasure struct {
	Agent   string `json:"agent"`
	Session string `json:"session"`
	// Gone is set if the session has no transcript left, so that nothing can resume it.
	Gone bool `json:"gone,omitempty"`
}
