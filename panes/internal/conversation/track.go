package conversation

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/api"
)

// observed is the observer's callback.
func (t *typist) observed(status hookstore.Status, edges []hookstore.Edge) {
	<-t.begun
	t.c.update(func() {
		if len(edges) == 0 && status.InTurn != (t.c.Ledger.Running != nil) {
			edges = []hookstore.Edge{lostEdge(status)}
		}
		t.c.track(t, status, edges)
	})
}

// lostEdge stands in for an edge that was on its way when the server crashed.
func lostEdge(status hookstore.Status) hookstore.Edge {
	if status.InTurn {
		return hookstore.Edge{Kind: hookstore.TurnStarted, At: status.Since}
	}
	edge := hookstore.Edge{Kind: hookstore.TurnEnded, At: status.Since, Outcome: hookstore.Interrupted}
	switch status.State {
	case api.StateDone:
		edge.Outcome, edge.Text = hookstore.Done, status.LastMessage
	case api.StateError:
		edge.Outcome, edge.Failure = hookstore.Failed, status.Failure
	}
	return edge
}

// track enters one report into the ledger. It runs under the lock.
func (c *Conversation) track(t *typist, status hookstore.Status, edges []hookstore.Edge) {
	if status.Ready && t.firstReady.IsZero() {
		t.firstReady = time.Now()
	}
	if status.InTurn {
		c.Trusting = false
	}
	// A dialog that --trust is about to accept is nobody's question.
	if q := status.Question; c.Trusting && q != nil && q.Kind == api.KindTrust {
		status.State, status.Since, status.Question, t.trust = api.StateStarting, c.saved.Status.Since, nil, q
	} else {
		t.trust = nil
	}
	was := c.saved.Status
	status.Session, status.Transcript = cmp.Or(status.Session, was.Session), cmp.Or(status.Transcript, was.Transcript)
	c.saved.Status = status

	if !sameQuestion(c.Asked, status.Question) {
		c.announce(nil)
	}
	for _, edge := range edges {
		c.trackEdge(t, edge)
	}
	c.announce(status.Question)
	if running := c.Ledger.Running; running != nil && (status.Tool != "" || status.Question != nil) {
		running.Tools = true
	}
}

func (c *Conversation) trackEdge(t *typist, edge hookstore.Edge) {
	l := &c.Ledger
	switch edge.Kind {
	case hookstore.PromptTaken:
		if l.Running == nil {
			return
		}
		if l.Running.taken = true; l.Running.Text == "" {
			l.Running.setText(edge.Text)
		}
	case hookstore.TurnStarted:
		if l.Running == nil { // else a crash came between the observer's save and ours
			l.start(l.claim(edge), edge.At)
			l.Running.taken = edge.Text != ""
		}
	case hookstore.TurnEnded:
		ended := l.Running
		if ended == nil {
			return
		}
		ended.Response, ended.Error = api.NullString(edge.Text), edge.Failure
		ended.SessionID = api.NullString(c.saved.Status.Session)
		l.end(ended, api.TurnState(edge.Outcome), edge.At)
		if edge.Outcome == hookstore.Interrupted {
			t.interrupted, t.touched = time.Now(), time.Now() // the box is about to change
		}
		t.collect(ended, c.saved.Status.Transcript)
	}
}

// claim returns the turn that has started: the prompt being sent, or else a new
// turn, which a person or the agent began.
func (l *ledger) claim(edge hookstore.Edge) *turn {
	if t := l.sending(); t != nil && (edge.Text == "" && t.Enters > 0 || edge.Text != "" && (t.Command || quotes(l.keys, edge.Text, t.Text))) {
		return t
	}
	t := l.newTurn(edge.Text)
	t.From = edge.At.Add(-time.Second) // the start may be noticed late
	if before := last(l.Ended, func(t *turn) bool { return t.StartedAt != nil }); before != nil && before.EndedAt.After(t.From) {
		t.From = *before.EndedAt
	}
	return t
}

// announce makes q the open question, with the events that this takes.
func (c *Conversation) announce(q *api.Question) {
	if !sameQuestion(c.Asked, q) {
		if c.Asked != nil {
			c.Ledger.events = append(c.Ledger.events, api.Event{Time: time.Now(), Type: api.EventQuestionClosed, Question: c.Asked})
		}
		if q != nil {
			c.Ledger.events = append(c.Ledger.events, api.Event{Time: time.Now(), Type: api.EventQuestionOpened, Question: q})
		}
	}
	c.Asked = q
}

func sameQuestion(a, b *api.Question) bool {
	return a == b || a != nil && b != nil && a.ID == b.ID
}

// heldBy says why the queue does not move, if it holds anything.
func (c *Conversation) heldBy() api.NullString {
	if next := c.Ledger.next(); next != nil {
		return c.holding(next)
	}
	if len(c.Ledger.Queue) > 0 {
		return c.Ledger.Queue[0].HeldBy
	}
	return ""
}

// holding says what keeps one prompt from the agent.
func (c *Conversation) holding(t *turn) api.NullString {
	status := c.saved.Status
	switch {
	case t.State != api.TurnQueued && t.State != api.TurnSending:
		return ""
	case status.State == api.StateExited && t.State == api.TurnQueued:
		return api.HeldByExit
	case t.HeldBy != "":
		return t.HeldBy
	case status.Question != nil:
		return api.HeldByQuestion
	case c.typist != nil && (c.typist.obstacle != api.HeldByDraft || status.Draft != ""):
		return c.typist.obstacle
	}
	return ""
}
