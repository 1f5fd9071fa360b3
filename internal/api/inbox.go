package api

import "time"

// Calls on the inbox. Its items are also in the description of each pane.
var (
	// Inbox lists the items of every pane, the most pressing first. `all` adds the snoozed ones.
	Inbox = Method[InboxParams, []Item]{Name: "inbox.list", Retry: Safe, Bulky: true}
	// MarkItem gives an item the `mark` `dismissed`, `snoozed`, `read` or `unread`. A snooze lasts for
	// `seconds`.
	MarkItem = Method[MarkParams, Nothing]{Name: "inbox.mark", Route: ToPane, Retry: Safe}
)

// ItemKind is why an item waits for a person.
type ItemKind string

// The kinds of item.
const (
	ItemQuestion    ItemKind = "question"
	ItemError       ItemKind = "error"       // a turn has failed, or the agent has died
	ItemLimited     ItemKind = "limited"     // a usage limit has ended a turn
	ItemFailed      ItemKind = "failed"      // a command has failed
	ItemInterrupted ItemKind = "interrupted" // a restart has ended a turn or a command
	ItemHeld        ItemKind = "held"        // prompts wait until a person acts
	ItemDone        ItemKind = "done"
	ItemUnmerged    ItemKind = "unmerged"
)

// ItemKinds returns every kind, the most pressing first.
func ItemKinds() []ItemKind {
	return []ItemKind{ItemQuestion, ItemError, ItemLimited, ItemFailed, ItemInterrupted, ItemHeld, ItemDone, ItemUnmerged}
}

// Item is one thing that waits for a person.
type Item struct {
	// ID is the pane's id, a dash, and a part that no other item of that pane ever has.
	ID    string    `json:"id"`
	Pane  string    `json:"pane"`
	Kind  ItemKind  `json:"kind"`
	Text  string    `json:"text"` // one line
	Since time.Time `json:"since"`

	Name         string     `json:"name"` // the pane's
	Unread       bool       `json:"unread"`
	SnoozedUntil *time.Time `json:"snoozedUntil"`
}

// IsSnoozed reports whether the item is put off at that time.
func (it Item) IsSnoozed(now time.Time) bool {
	return it.SnoozedUntil != nil && now.Before(*it.SnoozedUntil)
}

// InboxParams picks items.
type InboxParams struct {
	All bool `json:"all,omitempty"` // the snoozed ones too
}

// Mark is what a person can do to an item without dealing with it.
type Mark string

// The marks.
const (
	MarkDismissed Mark = "dismissed"
	MarkSnoozed   Mark = "snoozed"
	MarkRead      Mark = "read"
	// MarkUnread also brings back an item that is snoozed or dismissed.
	MarkUnread Mark = "unread"
)

// MarkParams marks one item of a pane.
type MarkParams struct {
	Pane string `json:"pane"`
	Item string `json:"item"`
	Mark Mark   `json:"mark"`
	// Seconds is how long a snooze lasts. Unlike a time, it means the same on a host whose clock is wrong.
	Seconds float64 `json:"seconds,omitempty"`
}
