package conversation

import (
	"context"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func (c *Conversation) interrupt(ctx context.Context, _ api.PaneRef) (api.Nothing, error) {
	var t *typist
	var terminal *engine.Terminal
	c.locked(func() { t, terminal = c.typist, c.terminal })
	switch {
	case terminal == nil:
		return api.Nothing{}, api.Errorf(api.CodeRefused, "nothing runs in %s, so there is nothing to interrupt", c.cfg.Pane)
	case t == nil:
		return api.Nothing{}, terminal.Input(key("C-c"))
	}
	release, err := t.take(ctx)
	if err != nil {
		return api.Nothing{}, err
	}
	defer release()
	if err := t.guard(ctx); err != nil {
		return api.Nothing{}, err
	}
	return api.Nothing{}, t.interrupt()
}

// interrupt presses Escape only in a turn: at rest it opens menus, and at a start-up dialog it chooses.
func (t *typist) interrupt() error {
	var running *turn
	t.c.update(func() {
		t.c.Ledger.hold(api.HeldByInterrupt)
		if running = t.c.Ledger.Running; running != nil {
			running.Ours = true
		}
	})
	if running == nil {
		return nil
	}
	ended := func(scene) (ended bool) {
		t.c.locked(func() { ended = running.State.Ended() })
		return ended
	}
	// An agent can report work before it has a turn to stop. An Escape just then
	// is lost, and can use up the only one that it heeds in that turn.
	t.until(retryTime-time.Since(*running.StartedAt), func(s scene) (taken bool) {
		t.c.locked(func() { taken = running.taken })
		return taken || !s.InTurn || s.Question != nil
	})
	for range maxEnters {
		if t.look().InTurn {
			t.observer.Interrupted()
			t.press(t.keys.Interrupt)
		}
		if _, ok := t.until(retryTime, ended); ok {
			return nil
		}
	}
	return api.Errorf(api.CodeFailed, "%[1]s is still working after the interrupt; see `hailmux read %[1]s`", t.c.cfg.Pane)
}
