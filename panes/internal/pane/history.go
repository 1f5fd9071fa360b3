package pane

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// historyTimeout is how long a start or a close waits for history.
const historyTimeout = 10 * time.Second

// History is what panes need of the kept transcripts.
type History interface {
	// Restore puts back what an agent has purged of a session, which may be "", and of any that its arguments name.
	Restore(ctx context.Context, agent, session string, args []string) error
	// Current returns a session with all that it has said so far, and whether a running agent has it open. Holder is its pane, or zero.
	Current(ctx context.Context, ref api.SessionRef, holder api.Pane) (session api.Session, inUse bool, err error)
	// Read returns a page of a conversation.
	Read(ctx context.Context, params api.ExcerptParams) (api.Excerpt, error)
	// Withhold keeps a session out of history for good, unless it began before since.
	Withhold(ctx context.Context, agent, session string, since time.Time) error
}

// restoreSession comes before each start of a process. If it fails, the agent itself says what it lacks.
func (p *Pane) restoreSession(args []string) {
	record := p.Snapshot().Record
	session := record.Session.ID
	if !record.Session.Written {
		session = cmp.Or(record.Session.Parent(), session)
	}
	p.restoreFor(record.Launch.Agent, session, args)
}

func (p *Pane) restoreFor(agent, session string, args []string) {
	if agent == "" {
		return
	}
	ctx, cancel := context.WithTimeout(p.active, historyTimeout)
	defer cancel()
	if err := p.shared.History.Restore(ctx, agent, session, args); err != nil {
		slog.Warn("a kept transcript was not put back", "pane", p.ID, "cause", err)
	}
}

// withholdNewSession tells history of an ephemeral pane's session as soon as it
// is known, which is mostly before there is a transcript. It runs on the loop.
func (p *Pane) withholdNewSession(before *Snapshot) {
	if p.record.Ephemeral && before != nil && before.Record.Session.ID != p.record.Session.ID {
		go p.withhold(p.record, p.record.Session.ID)
	}
}

func (p *Pane) withhold(record store.Pane, session string) {
	if session == "" || record.Started.IsZero() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), historyTimeout)
	defer cancel()
	if err := p.shared.History.Withhold(ctx, record.Agent(), session, record.Started); err != nil {
		slog.Warn("an ephemeral session may be in history", "session", session, "cause", err)
	}
}

// eraseIfEphemeral comes when the loop has stopped. The record is still stored,
// so after a crash the next server does it again.
func (p *Pane) eraseIfEphemeral() {
	record := p.Snapshot().Record
	if !record.Ephemeral {
		return
	}
	_ = p.shared.Events.Erase(p.ID, "") // a failure is a warning
	for _, session := range slices.Concat(record.EarlierSessions, []string{record.Session.ID}) {
		p.withhold(record, session)
	}
}
