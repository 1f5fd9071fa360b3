package api

import (
	"time"
)

// EventType names what an [Event] reports.
type EventType string

// The types of event.
const (
	EventPaneOpened     EventType = "pane.opened"     // a pane has opened
	EventPaneClosed     EventType = "pane.closed"     // a pane has closed
	EventState          EventType = "state"           // a pane has a new `state`
	EventQuestionOpened EventType = "question.opened" // a `question` has opened. The event has the `sessionId` if that is known
	EventQuestionClosed EventType = "question.closed" // a `question` has closed. The event has the `sessionId` if that is known
	EventTurnStarted    EventType = "turn.started"    // a `turn` has started
	EventTurnEnded      EventType = "turn.ended"      // a `turn` has ended, with an `outcome`
	EventCheckFailed    EventType = "check.failed"    // the automatic check after a `turn` fails, and the agent is not at work on that
	EventReminder       EventType = "reminder"        // an `item` in the inbox calls for a person: its snooze has ended, a queue is held, or the agent has died
	EventAttention      EventType = "attention"       // a program out of sight has rung, notified, failed or reported a question. The pane's `notification` or `activity` says which
	EventErased         EventType = "erased"          // the text of the session `sessionId` was erased, or else that of an ephemeral `pane`
	EventSnapshot       EventType = "snapshot"        // the event has all `panes` as they stand at its `seq`
	EventGap            EventType = "gap"             // the events up to its `seq` are no longer kept
)

// Event is one entry of the event log.
type Event struct {
	Seq  int64      `json:"seq"`  // its number in the log
	Time time.Time  `json:"time"` // when it happened
	Pane NullString `json:"pane"` // the id of the pane that it is about, or null
	Type EventType  `json:"type"` // what happened

	State     State     `json:"state,omitempty"`     // the pane's new state
	Question  *Question `json:"question,omitempty"`  // the question that has opened or closed
	Turn      string    `json:"turn,omitempty"`      // the id of the turn
	Outcome   string    `json:"outcome,omitempty"`   // how the turn ended
	Panes     []Pane    `json:"panes,omitzero"`      // every pane, in a snapshot
	Item      string    `json:"item,omitempty"`      // the id of the item in the inbox that a reminder is about
	SessionID string    `json:"sessionId,omitempty"` // the session that a question belongs to, or that was erased

	Host    string `json:"host,omitempty"`    // the host, if the event is from another machine
	HostSeq int64  `json:"hostSeq,omitempty"` // its number in that host's log
}
