package api

import (
	"time"
)

// EventType names what an [Event] reports.
type EventType string

// The types of event.
const (
	EventPaneOpened     EventType = "pane.opened"
	EventPaneClosed     EventType = "pane.closed"
	EventState          EventType = "state"
	EventQuestionOpened EventType = "question.opened"
	EventQuestionClosed EventType = "question.closed"
	EventTurnStarted    EventType = "turn.started"
	EventTurnEnded      EventType = "turn.ended"
	EventCheckFailed    EventType = "check.failed"
	EventReminder       EventType = "reminder"
	EventAttention      EventType = "attention"
	EventErased         EventType = "erased"
	EventSnapshot       EventType = "snapshot"
	EventGap            EventType = "gap"
)

// Event is one entry of the event log.
type Event struct {
	Seq  int64      `json:"seq"`
	Time time.Time  `json:"time"`
	Pane NullString `json:"pane"`
	Type EventType  `json:"type"`

	State    State     `json:"state,omitempty"`
	Question *Question `json:"question,omitempty"`
	Turn     string    `json:"turn,omitempty"`
	Outcome  string    `json:"outcome,omitempty"`
	Panes    []Pane    `json:"panes,omitzero"`
	// Item is the id of the item in the inbox that a reminder is about.
	Item string `json:"item,omitempty"`
	// SessionID is the session that a question belongs to, or that was erased.
	SessionID string `json:"sessionId,omitempty"`

	// Host and HostSeq say where an event from another machine came from.
	Host    string `json:"host,omitempty"`
	HostSeq int64  `json:"hostSeq,omitempty"`
}
