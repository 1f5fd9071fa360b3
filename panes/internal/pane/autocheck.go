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
	if changes, err := p.Changes(p.active, api.ChangesParams{Turn: turn}); err == nil && len(changes.Files)+changes.Omitted == 0 {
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
	case result.State == api.CheckFailed && p.mayFixAfter(turn):
		if _, err := p.SendCheck(p.active, api.PaneRef{}); err != nil {
			slog.Warn("a check's failure did not go to the agent", "pane", p.ID, "error", err)
		}
	}
}

// mayFixAfter is false once the agent has had its tries, or has been given something else to do.
func (p *Pane) mayFixAfter(turn string) (may bool) {
	p.do(func() {
		latest, err := p.talk.Turn("")
		isAtRest := err == nil && latest.ID == turn && !p.talk.InTurn()
		may = isAtRest && p.talk.KeyedInARow(fixKeyPrefix) < p.shared.Config.Get().Check.Fix
	})
	return may
}
