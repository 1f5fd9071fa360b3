package inbox

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// ContinueAll is a command that has every agent go on whose turn a restart has ended. It runs no shell's command.
func ContinueAll(ctx *views.Context) tea.Cmd {
	panes := inbox.Interrupted(ctx.Panes, time.Now())
	return func() tea.Msg {
		if len(panes) == 0 {
			return views.ToastMsg{Text: "No turn is interrupted."}
		}
		failures := make([]error, len(panes))
		var calls sync.WaitGroup
		for i, pane := range panes {
			calls.Go(func() { _, failures[i] = api.Continue.Call(ctx.Life, ctx.Caller, api.ContinueParams{Pane: pane}) })
		}
		calls.Wait()
		if err := cmp.Or(failures...); err != nil {
			return views.Failure(fmt.Errorf("not every turn could continue: %w", err))
		}
		return views.ToastMsg{Text: "Continuing " + plain.Count(len(panes), "turn") + "."}
	}
}
