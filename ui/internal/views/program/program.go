// Package program has what a person can do about a pane with no agent, from its frame or from the inbox.
package program

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
)

// SendFailure gives a pane's failure to the agent that it is clearly for, or else asks which.
func SendFailure(ctx *views.Context, pane api.Pane) {
	agents, isClear := api.AgentsFor(pane, ctx.Panes)
	switch {
	case pane.Activity == nil || !pane.Activity.CanSend:
		ctx.Toast("No command has failed in " + chrome.Name(&pane) + ".")
	case len(agents) == 0 && ctx.Alone:
		ctx.Toast("There is no agent to send it to.")
	case len(agents) == 0:
		ctx.Toast("There is no agent to send it to. " + ctx.Chord(actions.New) + " starts one.")
	case isClear:
		ctx.Start(sendTo(ctx, pane, agents[0]))
	default:
		ctx.Open(pickAgent(ctx, pane, agents))
	}
}

func pickAgent(ctx *views.Context, pane api.Pane, agents []api.Pane) views.View {
	var items []commands.Item
	for _, agent := range agents {
		look, glyph := ctx.Styles.State(chrome.ShownState(&agent))
		items = append(items, commands.Item{
			Icon:  look.Render(glyph),
			Label: ctx.Styles.Dots(chrome.Name(&agent), chrome.Project(&agent), plain.Line(string(agent.Branch))),
			Aside: string(agent.State),
			Run:   func() { ctx.Start(sendTo(ctx, pane, agent)) },
		})
	}
	return commands.Pick(ctx, "Send the failure to", items, 0)
}

func sendTo(ctx *views.Context, pane, agent api.Pane) tea.Cmd {
	name := chrome.Name(&agent)
	params := api.SendFailureParams{Pane: pane.ID, To: agent.ID}
	return views.Call(ctx, api.SendFailure, params, func(turn api.Turn) string {
		if turn.State.Ended() {
			return name + " has had this failure already."
		}
		return "Sent the failure to " + name + "."
	})
}

// Rerun is a command that runs what a stop or a reboot has ended in a pane.
func Rerun(ctx *views.Context, pane api.Pane) tea.Cmd {
	toast := ""
	if pane.Activity != nil && !pane.Activity.Exact {
		toast = "The command is not known exactly. Finish it, and press Enter."
	}
	return views.Do(ctx, api.Rerun, api.PaneRef{Pane: pane.ID}, toast)
}
