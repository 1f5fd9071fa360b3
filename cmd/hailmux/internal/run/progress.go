package run

import (
	"context"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

const (
	progressEvery = 100 * time.Millisecond
	transcriptLag = time.Second
)

// progress reports a pane's states from its events, and its messages from its
// transcript. A nil one does nothing, for a run that only wants the outcome.
type progress struct {
	cursor     int64
	transcript string
	offset     int64
	life       time.Time
}

// startProgress comes before the pane opens, so that its first events are seen.
func (r *runner) startProgress(ctx context.Context, conn *rpc.Conn) (*progress, error) {
	if !r.report.live() && r.IdleTimeout == 0 {
		return nil, nil //nolint:nilnil // nil is the progress that does nothing
	}
	r.progressed()
	g := &progress{}
	return g, api.Events.Each(ctx, conn, api.EventsParams{Snapshot: true}, func(event api.Event) error {
		if event.Type == api.EventSnapshot {
			g.cursor = event.Seq
		}
		return nil
	})
}

// follow reports until stop, which is told how the turn ended.
func (g *progress) follow(ctx context.Context, p *paneRun) (stop func(api.Turn)) {
	if g == nil {
		return func(api.Turn) {}
	}
	look := func() {
		if conn, err := p.dial(); err == nil {
			g.look(ctx, conn, p)
			_ = conn.Close()
		}
	}
	stopped, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-stopped:
				return
			case <-time.After(progressEvery):
				look()
			}
		}
	}()
	return func(turn api.Turn) {
		close(stopped)
		<-done
		look()
		if !p.report.live() || turn.State != api.TurnDone || g.transcript == "" {
			return
		}
		// The agent may say that it is done before its last messages are in the transcript.
		answer := strings.TrimSpace(string(turn.Response))
		for began := time.Now(); !strings.HasSuffix(p.report.response(), answer) && time.Since(began) < transcriptLag && ctx.Err() == nil; look() {
			time.Sleep(progressEvery / 5)
		}
	}
}

// look reports what is new. What it misses now, it finds the next time.
func (g *progress) look(ctx context.Context, conn *rpc.Conn, p *paneRun) {
	ref := api.PaneRef{Pane: p.pane}
	info, _ := api.Get.Call(ctx, conn, ref)
	// Time at a question is a person's, not the agent's.
	if life, err := api.Life.Call(ctx, conn, ref); err == nil && (!life.Equal(g.life) || info.State == api.StateQuestion) {
		g.life = life
		p.progressed()
	}
	var states []api.State
	_ = api.Events.Each(ctx, conn, api.EventsParams{Since: new(g.cursor)}, func(event api.Event) error {
		if g.cursor = event.Seq; event.Type == api.EventState && string(event.Pane) == p.pane {
			states = append(states, event.State)
		}
		return nil
	})
	for len(states) > 0 && !states[0].WantsAttention() {
		p.report.status(string(states[0]))
		states = states[1:]
	}
	if turn, _ := api.Result.Call(ctx, conn, api.ResultParams{Pane: p.pane, Turn: p.turn}); turn.StartedAt != nil && info.Host == "" {
		g.readMessages(p.Agents.Named(string(info.Agent)), info, *turn.StartedAt, p.report)
	}
	for _, state := range states { // these came after the messages
		p.report.status(string(state))
	}
}

func (g *progress) readMessages(format *agent.Agent, info api.Pane, since time.Time, report *Reporter) {
	if format == nil {
		return
	}
	if path := string(info.Transcript); path != g.transcript {
		g.transcript, g.offset = path, 0
	}
	var records []agent.Record
	records, g.offset, _ = agent.ReadTranscript(format, g.transcript, g.offset)
	for _, record := range records {
		for _, message := range record.Messages {
			if !record.Sidechain && !record.Time.Before(since.Truncate(time.Millisecond)) {
				report.message(message)
			}
		}
	}
}
