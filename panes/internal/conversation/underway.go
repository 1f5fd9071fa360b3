package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// maxNotices bounds what is added to one prompt. The oldest are dropped.
const maxNotices = 20

// Underway is the turn that the agent works on, or is about to get. It is zero if there is none.
type Underway struct {
	Turn string
	// Began is when the agent began it, and Stopped when it seemed to be over. Each is zero until then.
	Began   time.Time
	Stopped time.Time
}

// Underway returns the turn that may change files now.
func (c *Conversation) Underway() Underway {
	if t := c.queue.Running(); t != nil && t.StartedAt != nil {
		u := Underway{Turn: t.ID, Began: *t.StartedAt}
		if a := c.agent; a != nil && a.tracker.Fold.Status().InTurn { // A hook may have waited for a server.
			u.Began = clock.Earliest(u.Began, a.turnBegan)
		}
		if t.End != nil {
			u.Stopped = t.End.At
		}
		return u
	}
	if t := c.queue.Sending(); t != nil {
		return Underway{Turn: t.ID, Began: t.From}
	}
	if c.agent == nil || c.paused {
		return Underway{}
	}
	if t := cmp.Or(c.agent.delivery.typing, c.deliverable()); t != nil && t.State == api.TurnQueued {
		return Underway{Turn: t.ID}
	}
	return Underway{}
}

// Prepare holds a prompt that could be typed until isPrepared is true of its turn.
// Meanwhile [Conversation.Underway] names that turn.
func (c *Conversation) Prepare(isPrepared func(turn string) bool) { c.isPrepared = isPrepared }

// Tell has the agent told something with its next prompt, whoever types that.
func (c *Conversation) Tell(notice string) {
	c.notices = slices.DeleteFunc(c.notices, func(other string) bool { return other == notice })
	c.notices = append(c.notices[max(0, len(c.notices)-maxNotices+1):], notice)
	c.effects.Save = true
}

// addNotices makes the notices part of a prompt, so that its start is matched by all
// that is typed. They are kept until it runs, since it may yet be withdrawn.
func (c *Conversation) addNotices(t *turns.Turn) {
	untold := c.noticesNotIn(t.Text)
	if untold != "" && !t.Command && c.agent.hasRoomFor(t.Text+"\n\n"+untold) {
		c.queue.Append(t, untold)
	}
}

func (c *Conversation) noticesNotIn(text string) string {
	untold := slices.DeleteFunc(slices.Clone(c.notices), func(notice string) bool { return strings.Contains(text, notice) })
	return strings.Join(untold, "\n")
}

func (c *Conversation) dropToldNotices() {
	if t := c.queue.Running(); t != nil {
		c.notices = slices.DeleteFunc(c.notices, func(notice string) bool { return strings.Contains(t.Text, notice) })
	}
}

// TellByHook returns what a hook should print, so that a prompt which a person typed
// brings the notices too. It is "" for any other hook.
func (c *Conversation) TellByHook(hook agent.Hook) string {
	a := c.agent
	if a == nil || a.Signals.Context == nil || hook.Event != agent.HookPrompt || hook.Subagent != "" {
		return ""
	}
	if hook.Session != a.tracker.Fold.Status().Session { // It is a side chat's.
		return ""
	}
	untold := c.noticesNotIn(hook.Text)
	c.notices = nil
	if untold == "" {
		return ""
	}
	c.effects.Save = true
	return a.Signals.Context(untold)
}
