package app

import (
	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/views/commands"
)

// sendFailure gives a pane's failure to the agent that it is clearly for, or else asks which.
func (m *Model) sendFailure(pane api.Pane) {
	if pane.Activity == nil || !pane.Activity.CanSend {
		m.ctx.Toast("No command has failed in " + chrome.Name(&pane) + ".")
		return
	}
	agents, isClear := api.AgentsFor(pane, m.ctx.Panes)
	if len(agents) == 0 {
		m.ctx.Toast("There is no agent to send it to. " + m.ctx.Chord(actions.New) + " starts one.")
		return
	}
	if isClear {
		m.sendFailureTo(pane, agents[0])
		return
	}
	var items []commands.Item
	for _, agent := range agents {
		look, glyph := m.ctx.Styles.State(chrome.ShownState(&agent))
		items = append(items, commands.Item{
			Icon:  look.Render(glyph),
			Label: m.ctx.Styles.Dots(chrome.Name(&agent), chrome.Project(&agent), plain.Line(string(agent.Branch))),
			Aside: string(agent.State),
			Run:   func() { m.sendFailureTo(pane, agent) },
		})
	}
	m.ctx.Open(commands.Pick(m.ctx, "Send the failure to", items, 0))
}

func (m *Model) sendFailureTo(pane, agent api.Pane) {
	life, server := m.ctx.Life, m.ctx.Caller
	m.start(func() tea.Msg {
		turn, err := api.SendFailure.Call(life, server, api.SendFailureParams{Pane: pane.ID, To: agent.ID})
		switch {
		case err != nil:
			return views.Failure(err)
		case turn.State.Ended():
			return views.ToastMsg{Text: chrome.Name(&agent) + " has had this failure already."}
		}
		return views.ToastMsg{Text: "Sent the failure to " + chrome.Name(&agent) + "."}
	})
}

func (m *Model) rerun(pane api.Pane) {
	life, server := m.ctx.Life, m.ctx.Caller
	m.start(func() tea.Msg {
		if _, err := api.Rerun.Call(life, server, api.PaneRef{Pane: pane.ID}); err != nil {
			return views.Failure(err)
		}
		if pane.Activity != nil && !pane.Activity.Exact {
			return views.ToastMsg{Text: "The command is not known exactly. Finish it, and press Enter."}
		}
		return nil
	})
}
