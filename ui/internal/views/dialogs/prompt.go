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
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	maxPromptRows     = 14
	firstExtraLine    = 1                               // below the field
	promptHeaderLines = firstExtraLine + extraLines + 1 // with the rule under them
)

type prompt struct {
	ctx     *views.Context
	field   widget.Field
	extras  extras
	agents  []api.Pane // as they were when the view opened, so no row moves
	ticked  map[string]bool
	list    widget.List
	sending views.Job
}

// Prompt queues one prompt for the agents that the person ticks.
func Prompt(ctx *views.Context) views.View {
	p := &prompt{ctx: ctx, ticked: map[string]bool{}}
	p.field = widget.Field{Placeholder: "the prompt", Multiline: true}
	p.extras = extras{ctx: ctx, owner: p}
	for _, pane := range ctx.Panes {
		if pane.Agent == "" || pane.State == api.StateExited {
			continue
		}
		if pane.ID == ctx.Focused {
			p.ticked[pane.ID] = true
			p.list.Index = len(p.agents)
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
	key := widget.KeyName(msg)
	if len(p.agents) > 0 && !p.sending.Busy() {
		if cmd, used := p.extras.update(msg, firstExtraLine); used {
			return cmd
		}
	}
	if key == "esc" {
		p.ctx.Close(p)
		return nil
	}
	if len(p.agents) == 0 || p.sending.Busy() {
		return nil
	}
	if index, found := clickedItem(msg, &p.list, promptHeaderLines); found {
		p.list.Index = index
		p.toggle()
		return nil
	}
	switch key {
	case "enter":
		return p.send()
	case "tab":
		p.toggle()
	case "ctrl+t":
		p.toggleAll()
	default:
		p.list.Update(msg)
		p.field.Update(msg)
	}
	return nil
}

func (p *prompt) toggle() {
	id := p.agents[p.list.Index].ID
	p.ticked[id] = !p.ticked[id]
}

// toggleAll ticks every agent, or none if all are ticked already.
func (p *prompt) toggleAll() {
	tick := len(p.targets()) < len(p.agents)
	for _, pane := range p.agents {
		p.ticked[pane.ID] = tick
	}
}

func (p *prompt) targets() []api.Pane {
	return slices.DeleteFunc(slices.Clone(p.agents), func(pane api.Pane) bool { return !p.ticked[pane.ID] })
}

func (p *prompt) send() tea.Cmd {
	text := p.field.Value()
	targets := p.targets()
	if strings.TrimSpace(text) == "" || len(targets) == 0 {
		p.ctx.Toast("Type a prompt, and select at least one agent with Tab.")
		return nil
	}
	server := p.ctx.Caller
	params := api.SendParams{Text: text, Steer: p.extras.steer, Images: p.extras.images, At: p.extras.at}
	send := func(ctx context.Context) ([]string, error) { return sendToAll(ctx, server, targets, params) }
	return views.Start(p.ctx, p, &p.sending, send, p.finish)
}

// sendToAll returns the ids of the panes that took the prompt, and the others' errors.
func sendToAll(ctx context.Context, server api.Caller, panes []api.Pane, params api.SendParams) (sent []string, failed error) {
	for _, pane := range panes {
		params.Pane = pane.ID
		_, err := api.SendPrompt(ctx, server, params)
		if err != nil {
			failed = errors.Join(failed, fmt.Errorf("%s: %w", pane.Name, err))
			continue
		}
		sent = append(sent, pane.ID)
	}
	return sent, failed
}

// finish keeps the text if a pane refused it, with only such panes still ticked.
func (p *prompt) finish(sent []string, failed error) tea.Cmd {
	if failed == nil {
		p.ctx.Close(p)
		p.ctx.Toast(p.describeSent(plain.Count(len(sent), "agent")))
		return nil
	}
	for _, id := range sent {
		p.ticked[id] = false
	}
	p.ctx.Fail(failed)
	return nil
}

func (p *prompt) describeSent(agents string) string {
	switch {
	case !p.extras.at.IsZero():
		return "It goes to " + agents + " " + describeWhen(p.extras.at) + "."
	case p.extras.steer:
		return "Steering " + agents + "."
	}
	return "Queued for " + agents + "."
}

func (p *prompt) Draw(width, height int) views.Page {
	s := p.ctx.Styles
	width = min(width, dialogWidth)
	page := views.Page{Title: "Send a prompt", Width: width, Hints: []widget.Hint{{Key: "esc", Does: "cancel"}}}
	if len(p.agents) == 0 {
		page.Lines = s.Empty("No agent is running", p.ctx.Chord(actions.New)+" starts one.", width, min(height, 7))
		return page
	}
	height = min(max(height-promptHeaderLines, 1), maxPromptRows, len(p.agents))
	rows := p.list.Draw(s, width, height, func(i int) []string { return []string{p.row(i, width-2)} })
	line, cursor := p.field.Line(s, "", 0, 0, width)
	extraRows, extraCursor := p.extras.draw(firstExtraLine, width)
	page.Lines = slices.Concat([]string{line}, extraRows, []string{s.Rule(width)}, rows)
	page.Cursor = cursor
	page.Note = "to " + plain.Count(len(p.targets()), "agent")
	page.Hints = []widget.Hint{
		{Key: "enter", Does: "send"},
		{Key: "tab", Does: "select"},
		{Key: "^T", Does: "select all"},
		{Key: "esc", Does: "cancel"},
	}
	if p.extras.editing {
		page.Cursor = extraCursor
		page.Hints = p.extras.hints()
	}
	return page
}

func (p *prompt) row(index, width int) string {
	s := p.ctx.Styles
	pane, open := p.ctx.Pane(p.agents[index].ID)
	if !open {
		pane = p.agents[index]
	}
	tick := s.Muted.Render(s.Glyphs.Unchecked)
	if p.ticked[pane.ID] {
		tick = s.Heading.Render(s.Glyphs.Checked)
	}
	name := tick + " " + s.Text.Render(chrome.Name(&pane)) + "  " + s.Muted.Render(chrome.Project(&pane))
	style, _ := s.State(chrome.ShownState(&pane))
	return s.Spread(name, style.Render(chrome.ShortWord(&pane)), width)
}
