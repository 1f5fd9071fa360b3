package dialogs

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
)

// whyBusy says what ending a pane's processes would cut short, or returns "".
// Work is nil if its server could not tell.
func whyBusy(pane *api.Pane, work *api.PaneWork) string {
	switch {
	case work != nil && len(work.Programs) > 0 && pane.Agent == "":
		return stillRunning(work.Programs)
	case pane.State == api.StateWorking:
		return "It is still working."
	case pane.State == api.StateQuestion:
		return "It is waiting for your answer."
	case pane.Background > 0:
		return "It has " + plain.Count(pane.Background, "job") + " running in the background."
	case pane.HasScheduledPrompt():
		return "It has a scheduled prompt."
	case pane.HasBackgroundWork():
		return "It has work running in the background."
	case pane.Queued > 0:
		return "It has " + plain.Count(pane.Queued, "prompt") + " queued."
	case work == nil:
		return "Its host cannot say whether a program runs in it."
	case len(work.Programs) > 0:
		return stillRunning(work.Programs)
	case work.Draft:
		return "It has a prompt that you have not sent."
	}
	return ""
}

func stillRunning(programs []string) string {
	const maxCols = 120
	return "It is still running " + plain.Fit(strings.Join(programs, ", "), maxCols) + "."
}

// Restart renews a pane's process, and asks first if that would cut work short.
func Restart(ctx *views.Context, pane api.Pane, work *api.PaneWork) tea.Cmd {
	reason := whyBusy(&pane, work)
	restart := views.Do(ctx, api.Restart, api.RestartParams{Pane: pane.ID}, "")
	if reason == "" && pane.Agent == "" {
		reason = "Its shell starts afresh, with an empty screen."
	}
	if reason == "" || pane.State == api.StateExited {
		return restart
	}
	question := Question{Title: "Restart " + chrome.Name(&pane) + "?", Reason: reason, Yes: "Restart it"}
	if pane.PID != nil { // One with no process loses nothing, and says in its pane what it waits for.
		question.Check = CheckBy(ctx, api.CanRestart, api.PaneRef{Pane: pane.ID})
	}
	ctx.Open(Confirm(ctx, question, just(restart)))
	return nil
}
