package api

// Messages sends a turn's messages, beginning at the index `from`. Each has `index`, `kind`, `text`,
// `tool` and `callId`. With `wait` it goes on until the turn ends. After a lost connection it starts
// over, so skip the messages that you have seen.
var Messages = Feed[MessagesParams, TurnMessage]{Name: "turn.messages", Route: ToPane, Retry: WaitingIfAsked, Bulky: true}

// MessagesParams names a turn; with no Turn, the latest.
type MessagesParams struct {
	Pane string `json:"pane"`
	Turn string `json:"turn,omitempty"`
	// From is the Index of the first message that is wanted.
	From int `json:"from,omitempty"`
	// Wait goes on until the turn has ended, and its last message was sent.
	Wait bool `json:"wait,omitempty"`
}

// TurnMessage is one piece of a turn. Its text is as the transcript has it.
type TurnMessage struct {
	Index  int         `json:"index"` // counts from 0 within the turn
	Kind   MessageKind `json:"kind"`
	Text   string      `json:"text"`
	Tool   string      `json:"tool,omitempty"`
	CallID string      `json:"callId,omitempty"`
}
