package conversation

import (
	"errors"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/turns"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// offer is not stored. Like any draft, it does not outlive its server and its agent.
type offer struct {
	text     string
	attempts int
}

// Offer has text put into the agent's input box once that is ready, unless a turn or a draft comes first.
func (c *Conversation) Offer(text string) { c.offer = offer{text: typing.Clean(text)} }

func (c *Conversation) canOffer() bool {
	return c.offer.text != "" && c.queue.Next() == nil && c.isBetweenTurns() && c.scene().Resting()
}

func (c *Conversation) pasteOffer() {
	tried := c.offer
	tried.attempts++
	c.offer = offer{}
	keyboard := c.agent.keyboard
	if keyboard.Obstacle() == api.HeldByDraft {
		return
	}
	c.run(keyboard.Offer(tried.text), func(err error) {
		if errors.Is(err, typing.ErrLater) && tried.attempts < maxAttempts && c.isBetweenTurns() {
			c.offer = tried
		}
	})
}

// TurnOf returns the id of the turn that a prompt of a session's transcript began, or "".
// The turn has its text and was under way at its time. Of several, the one that began nearest wins.
func (c *Conversation) TurnOf(keys agent.Keys, session string, prompt api.ForkPoint) (id string) {
	all := c.queue.Snapshot()
	begun := all.Ended
	if all.Running != nil {
		begun = append(begun, *all.Running)
	}
	var nearest time.Duration
	for _, t := range begun {
		if string(t.SessionID) != session || !wasUnderway(t, prompt.Time) || !typing.BeginsWith(keys, prompt.Text, string(t.Prompt)) {
			continue
		}
		if gap := t.StartedAt.Sub(prompt.Time).Abs(); id == "" || gap < nearest {
			id = t.ID
			nearest = gap
		}
	}
	return id
}

func wasUnderway(t turns.Turn, at time.Time) bool {
	if t.StartedAt == nil {
		return false
	}
	earliest := t.StartedAt.Add(-turns.StartLag)
	if t.Ours && !t.From.IsZero() {
		earliest = t.TranscriptFrom()
	}
	return !at.Before(earliest) && (t.EndedAt == nil || !at.After(*t.EndedAt))
}
