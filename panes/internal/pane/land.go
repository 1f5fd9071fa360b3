package pane

import (
	"context"
	"os"

	"github.com/hailmux/hailmux/internal/rpc"
)

// IsInTurn reports whether the pane's agent works on a turn, or is about to get one.
func (p *Pane) IsInTurn() (inTurn bool) {
	p.do(func() { inTurn = p.talk.Underway().Turn != "" })
	return inTurn || p.Snapshot().InTurn
}

// isHeldByLanding reports whether git is changing the pane's checkout. It runs on the loop.
func (p *Pane) isHeldByLanding() bool { return p.checkout != nil && p.checkout.IsHeld() }

// UserEnv returns the environment in which git and gh act for a person: the caller's,
// or that of the terminal on the pane. An agent's profile has no part in it.
func (p *Pane) UserEnv(ctx context.Context) []string {
	if env := rpc.PeerOf(ctx).Env; len(env) > 0 {
		return env
	}
	if env := p.shownIn(); len(env) > 0 {
		return env
	}
	return p.shared.Logins.Refresh(os.Environ())
}

// lookAtPR brings the pull request up to date for a person who looks at the pane.
func (p *Pane) lookAtPR() {
	if work := p.Snapshot().Info.Work; work == nil || !work.PR.IsOpen() {
		return
	}
	p.do(func() {
		if p.checkout != nil {
			p.checkout.LookAtPR(func() []string { return p.UserEnv(p.active) })
		}
	})
}
