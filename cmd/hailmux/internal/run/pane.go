package run

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	interruptLimit = 3 * time.Second
	cleanupLimit   = 15 * time.Second
	// heldLimit is how often a prompt that has not started is looked at. Held both times, it is blocked.
	heldLimit = 3 * time.Second
)

// paneRun is a turn in a pane. Its calls outlive a restart of the server.
type paneRun struct {
	*runner
	pane, turn string
	ours       bool // the pane is to be closed
}

func (r *runner) dial() (*rpc.Conn, error) { return rpc.Dial(r.dirs.Socket(), os.Environ()) }

func (r *runner) inPane(ctx context.Context, spec api.Spec, resume api.SessionRef, a *attempt) error {
	conn, err := keeper.Connect(ctx, r.dirs)
	if err != nil {
		return err
	}
	defer conn.Close()
	progress, err := r.startProgress(ctx, conn)
	if err != nil {
		return err
	}
	opened, err := r.open(ctx, conn, spec, resume)
	if err != nil {
		a.rejected = resume.ID != "" && api.CodeOf(err) == api.CodeNotFound
		return err
	}
	p := &paneRun{runner: r, pane: opened.Pane.ID, turn: opened.Turn, ours: !r.Keep && !opened.Existing}
	a.Outcome.Agent = opened.Pane.Agent
	if p.ours && spec.Host != "" { // a host cannot see this process end
		defer startWatchdog(charge{Socket: r.dirs.Socket(), Pane: p.pane})()
	}
	endShow := p.show(ctx, opened)
	defer func() { a.Outcome.fail(endShow()) }()

	stopProgress := progress.follow(ctx, p)
	turn, err := p.await(ctx)
	if ctx.Err() != nil {
		turn = p.abandon()
	} else if err == nil {
		if err = p.judge(ctx, turn); opened.Existing && turn.State == api.TurnQueued {
			p.withdraw(ctx) // or it would run after the run has failed
		}
	} else if api.CodeOf(err) == api.CodeNotFound || api.CodeOf(err) == api.CodeNoServer {
		err = api.Errorf(codeExited, "the agent was ended before it finished: %v", err)
	}
	stopProgress(turn)
	a.began = turn.State != api.TurnQueued
	a.rejected = resume.ID != "" && !a.began && turn.HeldBy == api.HeldByExit && !opened.Existing
	a.Outcome.Response, a.Outcome.SessionID = cmp.Or(turn.Response, api.NullString(r.report.response())), turn.SessionID
	a.Outcome.fail(why(ctx, err))
	p.ours = p.ours || a.rejected
	return p.cleanUp(a, resume.ID == "")
}

func (r *runner) open(ctx context.Context, conn *rpc.Conn, spec api.Spec, resume api.SessionRef) (opened api.Opened, err error) {
	if spec.Tap = r.Head; !r.Keep {
		spec.Owner = os.Getpid()
	}
	if cols, rows, shown := mirrorSize(); r.Head && shown && spec.Cols == 0 {
		spec.Cols, spec.Rows = cols, rows
	}
	// A pane that opens just as the run is given up must still be closed.
	ctx, cancel := outlast(ctx, interruptLimit)
	defer cancel()
	if spec.Host != "" && resume.ID != "" {
		opened, err = api.HistoryResume.Call(ctx, conn, api.ResumeParams{SessionRef: resume, Spec: spec})
	} else {
		opened, err = api.Open.Call(ctx, conn, spec)
	}
	for _, warning := range opened.Warnings {
		r.report.warn(warning)
	}
	return opened, err
}

// outlast returns a context that ends a while after ctx.
func outlast(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(by, cancel) })
	return longer, func() { stop(); cancel() }
}

// await returns when the turn has ended, or only a person could move it on.
func (p *paneRun) await(ctx context.Context) (api.Turn, error) {
	params := api.ResultParams{Pane: p.pane, Turn: p.turn, Wait: true, PastQuestions: p.WaitAtQuestions}
	for wasHeld := false; !p.WaitAtQuestions; {
		limited, cancel := context.WithTimeout(ctx, heldLimit)
		turn, err := api.Result.Call(limited, rpc.Dialer(p.dial), params)
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			return turn, err
		}
		turn, _ = api.Result.Call(ctx, rpc.Dialer(p.dial), api.ResultParams{Pane: p.pane, Turn: p.turn})
		held := turn.HeldBy == api.HeldByScreen || turn.HeldBy == api.HeldByDraft
		if held && wasHeld {
			return turn, nil
		} else if wasHeld = held; turn.StartedAt != nil {
			break
		}
	}
	return api.Result.Call(ctx, rpc.Dialer(p.dial), params)
}

// show starts whatever shows the pane, and returns the function that ends it.
func (p *paneRun) show(ctx context.Context, opened api.Opened) (end func() error) {
	switch {
	case p.Show != nil:
		release, shown := p.report.hold(), make(chan struct{})
		ctx, stop := context.WithCancel(ctx)
		go func() {
			defer close(shown)
			p.Show(ctx, p.pane)
		}()
		return func() error {
			stop()
			<-shown
			release()
			return nil
		}
	case p.Head && !opened.Existing:
		return p.mirror(ctx)
	case p.Head:
		p.report.warn("the session is open in " + p.pane + " already; watch it with `hailmux head " + p.pane + "`")
	}
	return func() error { return nil }
}

func (p *paneRun) judge(ctx context.Context, turn api.Turn) error {
	switch q := turn.Question; {
	case turn.State == api.TurnDone:
		return nil
	case q != nil && q.Kind == api.KindAuth:
		return api.Errorf(codeAuth, "the agent asks for a login (%s); start it once by hand", plain.Fit(q.Text, 100))
	case q != nil && q.Kind == api.KindTrust:
		return api.Errorf(codeBlocked, "the agent asks whether to trust the folder; add --trust if you do")
	case q != nil:
		return api.Errorf(codeBlocked, "the agent waits at a question (%s: %s); leave it to the inbox with --on-question wait", q.Kind, plain.Fit(q.Text, 100))
	case turn.Error != nil:
		return failureError(turn.Error)
	case turn.State == api.TurnExited, turn.HeldBy == api.HeldByExit, turn.CutOff:
		screen, _ := api.Read.Call(ctx, rpc.Dialer(p.dial), api.ReadParams{Pane: p.pane})
		lines := strings.Split(strings.TrimSpace(screen), "\n")
		return api.Errorf(codeExited, "the agent exited before it finished; its screen ended: %s", plain.Fit(strings.Join(lines[max(0, len(lines)-3):], " "), 300))
	case turn.State.Ended():
		return api.Errorf(codeInterrupted, "someone interrupted the turn")
	}
	return api.Errorf(codeBlocked, "the prompt is held by the pane's %s; see `hailmux read %s`, or wait for it with --on-question wait", turn.HeldBy, p.pane)
}

// abandon stops the turn, or takes back a prompt that is still waiting, and returns how it stands.
func (p *paneRun) abandon() api.Turn {
	ctx, cancel := context.WithTimeout(p.patience, interruptLimit)
	defer cancel()
	params := api.ResultParams{Pane: p.pane, Turn: p.turn}
	turn, err := api.Result.Call(ctx, rpc.Dialer(p.dial), params)
	switch {
	case err != nil || turn.State.Ended():
	case turn.State == api.TurnQueued:
		p.withdraw(ctx)
	default:
		_, _ = api.Interrupt.Call(ctx, rpc.Dialer(p.dial), api.PaneRef{Pane: p.pane})
		if after, err := api.Result.Call(ctx, rpc.Dialer(p.dial), params); err == nil {
			turn = after
		}
	}
	return turn
}

// withdraw takes the prompt out of the queue, unless that would take others' too.
func (p *paneRun) withdraw(ctx context.Context) {
	waiting, err := api.Queue.Call(ctx, rpc.Dialer(p.dial), api.QueueParams{Pane: p.pane})
	if err == nil && !slices.ContainsFunc(waiting, func(other api.Turn) bool { return other.ID != p.turn }) {
		_, _ = api.Queue.Call(ctx, rpc.Dialer(p.dial), api.QueueParams{Pane: p.pane, Action: api.QueueClear})
	} else {
		p.report.warn("the prompt may still be queued; see `hailmux queue " + p.pane + "`")
	}
}

func (p *paneRun) cleanUp(a *attempt, newSession bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), cleanupLimit)
	defer cancel()
	o := &a.Outcome
	info, _ := api.Get.Call(ctx, rpc.Dialer(p.dial), api.PaneRef{Pane: p.pane})
	if o.SessionID = cmp.Or(o.SessionID, info.SessionID); newSession && o.SessionID != "" && a.began {
		marked := make(chan struct{})
		defer func() { <-marked }()
		go func() {
			defer close(marked)
			_, _ = api.HistoryScripted.Call(ctx, rpc.Dialer(p.dial), api.SessionRef{Host: p.Spec.Host, Agent: string(o.Agent), ID: string(o.SessionID)})
		}()
	}
	if !p.ours {
		o.Cleanup, o.Pane = kept, p.pane
		return nil
	}
	if info.PID != nil && info.Host == "" {
		defer killWhenImpatient(p.patience, *info.PID)()
	}
	_, err := api.Close.Call(ctx, rpc.Dialer(p.dial), api.CloseParams{Pane: p.pane, Kill: p.patience.Err() != nil})
	if code := api.CodeOf(err); code != "" && code != api.CodeNotFound && code != api.CodeNoServer {
		o.Cleanup, o.Pane = notTornDown, p.pane
		return api.Errorf(codeCleanup, "cannot close pane %s (%v); try `hailmux close %s`", p.pane, err, p.pane)
	}
	o.Cleanup = tornDown
	return nil
}
