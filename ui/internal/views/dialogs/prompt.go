package dialogs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	promptRows   = 14
	promptHeader = 2 // the field and the rule under it
)

type prompt struct {
	ctx     *views.Context
	field   widget.Field
	agents  []api.Pane // as they were when the view opened, so no row moves
	ticked  map[string]bool
	list    widget.List
	sending views.Job
}

// Prompt queues one prompt for the agents that the person ticks.
func Prompt(ctx *views.Context) views.View {
	p := &prompt{ctx: ctx, ticked: map[string]bool{}}
	p.field.Placeholder, p.field.Multiline = "the prompt", true
	for _, pane := range ctx.Panes {
		if pane.Agent == "" || pane.State == api.StateExited {
			continue
		}
		if pane.ID == ctx.Focused {
			p.ticked[pane.ID], p.list.Index = true, len(p.agents)
		}
		p.agents = append(p.agents, pane)
	}
	p.list.SetCount(len(p.agents))
	return p
}

func (p *prompt) Init() tea.Cmd { return nil }

func (p *prompt) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(p)
	}
	switch key := widget.Pressed(msg); {
	case key == "esc":
		p.ctx.Close(p)
	case len(p.agents) == 0 || p.sending.Busy():
	case key == "enter":
		return p.send()
	case key == "tab", p.list.Click(clickedLine(msg) - promptHeader):
		id := p.agents[p.list.Index].ID
		p.ticked[id] = !p.ticked[id]
	case key == "ctrl+t":
		all := len(p.targets()) < len(p.agents)
		for _, pane := range p.agents {
			p.ticked[pane.ID] = all
		}
	case !p.list.Update(msg):
		p.field.Update(msg)
	}
	return nil
}

func (p *prompt) targets() []api.Pane {
	return slices.DeleteFunc(slices.Clone(p.agents), func(pane api.Pane) bool { return !p.ticked[pane.ID] })
}

func (p *prompt) send() tea.Cmd {
	text, targets := p.field.Value(), p.targets()
	if strings.TrimSpace(text) == "" || len(targets) == 0 {
		p.ctx.Toast("Type a prompt, and tick at least one agent with Tab.")
		return nil
	}
	return views.Start(p.ctx, p, &p.sending, func(ctx context.Context) (sent []string, failed error) {
		for _, pane := range targets {
			if _, err := api.Send.Call(ctx, p.ctx.Caller, api.SendParams{Pane: pane.ID, Text: text}); err != nil {
				failed = errors.Join(failed, fmt.Errorf("%s: %w", pane.Name, err))
			} else {
				sent = append(sent, pane.ID)
			}
		}
		return sent, failed
	}, p.finish)
}

// finish keeps the text if a pane refused it, with only such panes still ticked.
func (p *prompt) finish(sent []string, failed error) tea.Cmd {
	if failed == nil {
		p.ctx.Close(p)
		p.ctx.Toast("Queued for " + widget.Count(len(sent), "agent") + ".")
		return nil
	}
	for _, id := range sent {
		p.ticked[id] = false
	}
	p.ctx.Fail(failed)
	return nil
}

func (p *prompt) Draw(width, height int) views.Page {
	s := p.ctx.Styles
	width = min(width, dialogWidth)
	page := views.Page{Title: "Send a prompt", Width: width, Hints: []widget.Hint{{Key: "esc", Does: "cancel"}}}
	if len(p.agents) == 0 {
		page.Lines = s.Empty("No agent is running", p.ctx.Chord(actions.New)+" starts one.", width, min(height, 7))
		return page
	}
	rows := p.list.Draw(s, width, min(height-promptHeader, promptRows, len(p.agents)), func(i int) []string {
		pane, open := p.ctx.Pane(p.agents[i].ID)
		if !open {
			pane = p.agents[i]
		}
		tick := s.Muted.Render(s.Glyphs.Unchecked)
		if p.ticked[pane.ID] {
			tick = s.Heading.Render(s.Glyphs.Checked)
		}
		style, _ := s.State(chrome.Shown(&pane))
		name := tick + " " + s.Text.Render(chrome.Name(&pane)) + "  " + s.Muted.Render(chrome.Project(&pane))
		return []string{s.Spread(name, style.Render(string(chrome.Shown(&pane))), width-2)}
	})
	line, cursor := p.field.Line(s, "", 0, 0, width)
	page.Lines, page.Cursor = append([]string{line, s.Rule(width)}, rows...), cursor
	page.Note = "to " + widget.Count(len(p.targets()), "agent")
	page.Hints = append([]widget.Hint{{Key: "enter", Does: "send"}, {Key: "tab", Does: "tick"}, {Key: "^T", Does: "tick all"}}, page.Hints...)
	return page
}
