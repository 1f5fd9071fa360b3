package pane

import (
	"context"
	"log/slog"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/panes/internal/checkout"
)

// noteForCheck starts the check that follows a turn, if the user has asked for
// those. A pane that `run` owns closes as soon as it has its answer.
func (p *Pane) noteForCheck(event api.Event) {
	isDone := event.Type == api.EventTurnEnded && event.Outcome == string(api.TurnDone)
	if isDone && p.shared.Config.Get().Check.Auto && p.record.Agent() != "" && p.record.Owner.PID == 0 {
		go p.checkAfter(event.Turn)
	}
}

func (p *Pane) checkAfter(turn string) {
	c, err := p.Checkout()
	if err != nil {
		return
	}
	// If nobody can tell what the turn has changed, it is checked.
	changes, err := p.Changes(p.active, api.ChangesParams{Turn: turn})
	changedNothing := err == nil && len(changes.Files)+changes.Omitted == 0
	if tries, _ := p.fixesUpTo(turn); changedNothing && tries == 0 {
		return
	}
	var result api.CheckResult
	err = p.checking(p.active, func(ctx context.Context, c *checkout.Checkout, settings checkout.CheckSettings) (err error) {
		result, err = c.FreshCheck(ctx, settings)
		return err
	})
	switch {
	case p.active.Err() != nil, api.CodeOf(err) == api.CodeNoCheck:
	case err != nil:
		c.BlockCheck(err)
	case result.State == api.CheckFailed:
		p.passOnFailure(turn, changedNothing)
	}
}

// passOnFailure gives a failure to the agent if that has tries left, and its last
// turn changed something. Otherwise it calls the person, who has only heard that the turn is done.
func (p *Pane) passOnFailure(turn string, changedNothing bool) {
	tries, isAtRest := p.fixesUpTo(turn)
	if !isAtRest {
		return
	}
	if !changedNothing && tries < p.shared.Config.Get().Check.Fix {
		_, err := p.SendCheck(p.active, api.PaneRef{})
		if err == nil {
			return
		}
		slog.Warn("a check's failure did not go to the agent", "pane", p.ID, "error", err)
	}
	p.do(func() { p.emit(api.Event{Type: api.EventCheckFailed, Turn: turn}) })
}

// fixesUpTo counts the tries at a fix in a row that end with a turn. IsAtRest is
// false, and the count 0, once the agent has been given something else to do.
func (p *Pane) fixesUpTo(turn string) (tries int, isAtRest bool) {
	p.do(func() {
		latest, err := p.talk.Turn("")
		isAtRest = err == nil && latest.ID == turn && !p.talk.InTurn()
		if isAtRest {
			tries = p.talk.KeyedInARow(fixKeyPrefix)
		}
	})
	return tries, isAtRest
}
