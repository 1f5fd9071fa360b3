package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// abandonTimeout is how long a run that was given up waits for its turn to stop.
	abandonTimeout = 3 * time.Second
	// cleanupTimeout is how long the pane may take to close.
	cleanupTimeout = 15 * time.Second
	// heldCheckInterval is how often a prompt that has not started is looked at.
	// If it is held twice in a row, the run fails as blocked.
	heldCheckInterval = 3 * time.Second
)

// paneRun is a turn in a pane. Its calls outlive a restart of the server.
type paneRun struct {
	*runner
	pane     string
	turn     string
	existing bool // the pane had the session open before this run
	ours     bool // the pane is to be closed
}

func (p *paneRun) ref() api.PaneRef { return api.PaneRef{Pane: p.pane} }

func (r *runner) startServer(ctx context.Context) error {
	conn, err := keeper.Connect(ctx, r.dirs)
	if err != nil {
		return err
	}
	_ = conn.Close()
	return nil
}

func (r *runner) inPane(ctx context.Context, spec api.Spec, resume api.SessionRef, a *attempt) error {
	if err := r.startServer(ctx); err != nil {
		return err
	}
	if err := spec.CheckServer(ctx, r.server); err != nil {
		return err
	}
	cursor, err := r.eventCursor(ctx)
	if err != nil {
		return err
	}
	opened, err := r.open(ctx, spec, resume)
	if err != nil {
		a.rejected = isUnknownSession(resume, err)
		return err
	}
	a.Outcome.Agent = opened.Pane.Agent
	p := &paneRun{runner: r, pane: opened.Pane.ID, turn: opened.Turn, existing: opened.Existing, ours: !r.Keep && !opened.Existing}
	if p.ours && spec.Host != "" {
		// Another machine cannot see this process end.
		dismiss := startWatchdog(watchdogTarget{Socket: r.dirs.Socket(), Pane: p.pane})
		defer dismiss()
	}

	endShow := p.show(ctx)
	turn, err := p.setUpAndComplete(ctx, opened.Pane, cursor)

	a.began = turn.State != api.TurnQueued
	a.rejected = resume.ID != "" && !a.began && turn.HeldBy == api.HeldByExit && !p.existing
	a.Outcome.Response = cmp.Or(turn.Response, api.NullString(r.report.response()))
	a.Outcome.SessionID = turn.SessionID
	a.Outcome.fail(causeOf(ctx, err))
	if a.rejected {
		p.ours = true // Even --keep has no use for an agent that refused the session.
	}
	cleanupErr := p.cleanUp(a, resume.ID == "")
	a.Outcome.fail(endShow())
	return cleanupErr
}

func (r *runner) open(ctx context.Context, spec api.Spec, resume api.SessionRef) (api.Opened, error) {
	spec.Tap = r.Head
	spec.NoWait = true
	if !r.Keep {
		spec.Owner = os.Getpid()
	}
	if r.Head && spec.Cols == 0 {
		size := mirrorSize()
		spec.Cols = size.Cols
		spec.Rows = size.Rows
	}
	// A pane that opens just as the run is given up must still be closed.
	ctx, cancel := outlast(ctx, abandonTimeout)
	defer cancel()
	var opened api.Opened
	var err error
	if spec.Host != "" && resume.ID != "" {
		opened, err = api.HistoryResume.Call(ctx, r.server, api.ResumeParams{SessionRef: resume, Spec: spec})
	} else {
		opened, err = api.Open.Call(ctx, r.server, spec)
	}
	for _, warning := range opened.Warnings {
		r.report.warn(warning)
	}
	return opened, err
}

// show starts whatever shows the pane, and returns the function that ends it.
func (p *paneRun) show(ctx context.Context) (end func() error) {
	switch {
	case p.Show != nil:
		return p.showInterface(ctx)
	case p.Head && !p.existing:
		return p.mirror(ctx)
	case p.Head:
		p.report.warnf("the session is open in %[1]s already; watch it with `hailmux head %[1]s`", p.pane)
	}
	return func() error { return nil }
}

func (p *paneRun) showInterface(ctx context.Context) (end func() error) {
	release := p.report.holdStderr()
	ctx, stop := context.WithCancel(ctx)
	var showing sync.WaitGroup
	showing.Go(func() { p.Show(ctx, p.pane) })
	return func() error {
		stop()
		showing.Wait()
		release()
		return nil
	}
}

// setUpAndComplete waits for the worktree's set-up, and then reports the turn from the event after cursor on.
func (p *paneRun) setUpAndComplete(ctx context.Context, pane api.Pane, cursor int64) (api.Turn, error) {
	if err := p.awaitSetup(ctx, pane); err != nil {
		if !p.ours { // The pane stays, so its prompt must not run later.
			p.abandon()
		}
		return api.Turn{State: api.TurnQueued}, err
	}
	finishProgress := p.followProgress(ctx, cursor)
	turn, err := p.complete(ctx)
	finishProgress(turn)
	return turn, err
}

// complete sees the turn through. It returns how the turn stands, and why it is not done.
func (p *paneRun) complete(ctx context.Context) (api.Turn, error) {
	turn, err := p.await(ctx)
	if ctx.Err() != nil {
		return p.abandon(), err
	}
	if isGone(err) {
		return turn, api.Errorf(codeExited, "the agent was ended before it finished: %v", err)
	}
	if err != nil {
		return turn, err
	}
	if p.existing && turn.State == api.TurnQueued {
		p.withdraw(ctx) // Otherwise it would run after the run has failed.
	}
	return turn, p.turnError(ctx, turn)
}

// isGone reports whether a call failed because the pane no longer exists.
func isGone(err error) bool {
	code := api.CodeOf(err)
	return code == api.CodeNotFound || code == api.CodeNoServer
}

// await returns when the turn has ended, or only a person could move it on.
func (p *paneRun) await(ctx context.Context) (api.Turn, error) {
	if p.WaitAtQuestions {
		return p.waitForResult(ctx)
	}
	wasHeld := false
	for {
		limited, cancel := context.WithTimeout(ctx, heldCheckInterval)
		turn, err := p.waitForResult(limited)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return turn, err
		}
		turn, _ = p.currentTurn(ctx) // The next wait meets the same error.
		held := turn.HeldBy == api.HeldByScreen || turn.HeldBy == api.HeldByDraft
		if held && wasHeld {
			return turn, nil
		}
		if turn.StartedAt != nil {
			return p.waitForResult(ctx)
		}
		wasHeld = held
	}
}

func (p *paneRun) waitForResult(ctx context.Context) (api.Turn, error) {
	return api.Result.Call(ctx, p.server, api.ResultParams{Pane: p.pane, Turn: p.turn, Wait: true, PastQuestions: p.WaitAtQuestions})
}

func (p *paneRun) currentTurn(ctx context.Context) (api.Turn, error) {
	return api.Result.Call(ctx, p.server, api.ResultParams{Pane: p.pane, Turn: p.turn})
}

// turnError says why a turn is not done, or returns nil if it is.
func (p *paneRun) turnError(ctx context.Context, turn api.Turn) error {
	switch {
	case turn.State == api.TurnDone:
		return nil
	case turn.Question != nil:
		return questionError(turn.Question)
	case turn.Error != nil:
		return failureError(turn.Error)
	case turn.State == api.TurnExited, turn.HeldBy == api.HeldByExit, turn.CutOff:
		return api.Errorf(codeExited, "the agent exited before it finished; its screen ended: %s", p.lastLines(ctx))
	case turn.HeldBy == api.HeldByMode:
		return api.Errorf(codeBlocked, "the agent got no prompt, since it skips permission checks that it was to keep; take the bypass out of its wrapper")
	case turn.State.Ended():
		return api.Errorf(codeInterrupted, "someone interrupted the turn")
	}
	return api.Errorf(codeBlocked, "the prompt is held by the pane's %s; see `hailmux read %s`, or wait for it with --on-question wait", turn.HeldBy, p.pane)
}

func questionError(question *api.Question) error {
	text := plain.Fit(question.Text, 100)
	switch question.Kind {
	case api.KindAuth:
		return api.Errorf(codeAuth, "the agent asks for a login (%s); start it once by hand", text)
	case api.KindTrust:
		return api.Errorf(codeBlocked, "the agent asks whether to trust the folder; add --trust if you do")
	default:
		return api.Errorf(codeBlocked, "the agent waits at a question (%s: %s); leave it to the inbox with --on-question wait", question.Kind, text)
	}
}

// lastLines returns the end of the pane's screen, or nothing if it cannot be read.
func (p *paneRun) lastLines(ctx context.Context) string {
	screen, _ := api.Read.Call(ctx, p.server, api.ReadParams{Pane: p.pane})
	lines := strings.Split(strings.TrimSpace(screen), "\n")
	lines = lines[max(0, len(lines)-3):]
	return plain.Fit(strings.Join(lines, " "), 300)
}

// abandon stops the turn, or takes back a prompt that is still waiting, and returns how it stands.
func (p *paneRun) abandon() api.Turn {
	ctx, cancel := context.WithTimeout(p.graceful, abandonTimeout)
	defer cancel()
	turn, err := p.currentTurn(ctx)
	if err != nil || turn.State.Ended() {
		return turn
	}
	if turn.State == api.TurnQueued {
		p.withdraw(ctx)
		return turn
	}
	_, _ = api.Interrupt.Call(ctx, p.server, p.ref()) // The turn's state shows whether it worked.
	if after, err := p.currentTurn(ctx); err == nil {
		return after
	}
	return turn
}

// withdraw takes the prompt out of the queue.
func (p *paneRun) withdraw(ctx context.Context) {
	queued, err := api.Queue.Call(ctx, p.server, api.QueueParams{Pane: p.pane, Action: api.QueueWithdraw, Turn: p.turn})
	if err != nil || slices.ContainsFunc(queued, func(t api.Turn) bool { return t.ID == p.turn }) {
		p.report.warnf("the prompt may still be queued; see `hailmux queue %s`", p.pane)
	}
}

// cleanUp marks a new session as a script's, and closes the pane if it is ours.
func (p *paneRun) cleanUp(a *attempt, newSession bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTimeout)
	defer cancel()
	o := &a.Outcome
	pane, _ := api.Get.Call(ctx, p.server, p.ref()) // It may be gone already.
	o.SessionID = cmp.Or(o.SessionID, pane.SessionID)

	var marking sync.WaitGroup
	defer marking.Wait()
	if newSession && a.began && o.SessionID != "" {
		session := api.SessionRef{Host: p.Spec.Host, Agent: string(o.Agent), ID: string(o.SessionID)}
		marking.Go(func() { _, _ = api.HistoryScripted.Call(ctx, p.server, session) })
	}

	if !p.ours {
		o.Cleanup = kept
		o.Pane = p.pane
		return nil
	}
	if pane.PID != nil && pane.Host == "" {
		cancelKill := killAfter(p.graceful, *pane.PID)
		defer cancelKill()
	}
	forced := p.graceful.Err() != nil
	if err := closePane(ctx, p.server, api.CloseParams{Pane: p.pane, Kill: forced}); err != nil {
		o.Cleanup = notTornDown
		o.Pane = p.pane
		return api.Errorf(codeCleanup, "cannot close pane %s (%v); try `hailmux close %s`", p.pane, err, p.pane)
	}
	o.Cleanup = tornDown
	return nil
}

// closePane makes sure that the pane with an id is gone. Unlike [api.Close]
// itself, that is safe to repeat: no other pane gets the id, and a pane that
// is missing is no failure.
func closePane(ctx context.Context, server api.Caller, params api.CloseParams) error {
	ensureClosed := api.Close
	ensureClosed.Retry = api.Safe
	if _, err := ensureClosed.Call(ctx, server, params); !isGone(err) {
		return err
	}
	return nil
}
