package conversation

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

// ShowReport gives a shell or a command the state that it has reported at some
// time. With no state it is idle, from now on unless it was so already.
func (c *Conversation) ShowReport(state api.State, text string, now, reportedAt time.Time) {
	if !c.plain || state == "" && c.status.State == api.StateIdle {
		return
	}
	c.status = hookstore.Status{State: cmp.Or(state, api.StateIdle), Since: cmp.Or(reportedAt, now)}
	switch state {
	case api.StateDone:
		c.status.LastMessage = text
	case api.StateError:
		c.status.Failure = &api.Failure{Kind: api.FailureOther, Text: text}
	default:
	}
}
