package dialogs

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// The lines of the page on which its parts begin.
const (
	modelFieldLine = 0
	modelListLine  = 1
)

// modelDialog has a list of models, which typing narrows, above a row of efforts.
// In both, "" leaves the session's as it is.
type modelDialog struct {
	ctx     *views.Context
	pane    api.Pane
	known   []string
	efforts []string

	field  widget.Field
	models []string
	list   widget.List
	effort int

	// These say where things were drawn, for the mouse.
	effortButtons widget.Buttons[int]
	buttonLine    int
}

// Model asks for another model or effort for a pane's session.
func Model(ctx *views.Context, pane api.Pane) {
	a := ctx.Config.Agents.Named(string(pane.Agent))
	if a == nil {
		ctx.Toast(chrome.Name(&pane) + " has no agent, so it has no model.")
		return
	}
	d := &modelDialog{ctx: ctx, pane: pane, known: a.Program.Models, efforts: slices.Concat([]string{""}, a.Program.Efforts)}
	d.field.Placeholder = "pick one, or type any name"
	d.narrow()
	ctx.Open(d)
}

// narrow offers the known models that hold the typed text, and last that text itself.
func (d *modelDialog) narrow() {
	typed := strings.TrimSpace(d.field.Value())
	d.models = nil
	if typed == "" || slices.Contains(d.known, typed) {
		d.models = append(d.models, typed)
	}
	for _, model := range d.known {
		if model != typed && strings.Contains(model, strings.ToLower(typed)) {
			d.models = append(d.models, model)
		}
	}
	if !slices.Contains(d.models, typed) {
		d.models = append(d.models, typed)
	}
	d.list.Index = 0
	d.list.SetCount(len(d.models))
}

func (d *modelDialog) Init() tea.Cmd { return nil }

func (d *modelDialog) Update(msg tea.Msg) tea.Cmd {
	if click, isClick := msg.(tea.MouseClickMsg); isClick {
		return d.click(click)
	}
	switch widget.KeyName(msg) {
	case "esc":
		d.ctx.Close(d)
	case "enter":
		return d.accept()
	case "right", "tab":
		d.effort = (d.effort + 1) % len(d.efforts)
	case "left", "shift+tab":
		d.effort = (d.effort + len(d.efforts) - 1) % len(d.efforts)
	default:
		d.list.Update(msg)
		if d.field.Update(msg) {
			d.narrow()
		}
	}
	return nil
}

func (d *modelDialog) click(click tea.MouseClickMsg) tea.Cmd {
	if index, found := clickedItem(click, &d.list, modelListLine); found {
		d.list.Index = index
	}
	if effort, found := d.effortButtons.At(click.X, click.Y); found {
		d.effort = effort
	}
	if click.Y == d.buttonLine {
		return d.accept()
	}
	return nil
}

func (d *modelDialog) choice() api.Switch {
	return api.Switch{Model: api.NullString(d.models[d.list.Index]), Effort: api.NullString(d.efforts[d.effort])}
}

func (d *modelDialog) accept() tea.Cmd {
	d.ctx.Close(d)
	choice := d.choice()
	if choice == (api.Switch{}) {
		return nil
	}
	name := chrome.Name(&d.pane)
	params := api.SwitchParams{Pane: d.pane.ID, Model: string(choice.Model), Effort: string(choice.Effort)}
	return views.Call(d.ctx, api.SwitchModel, params, func(switched api.Switched) string {
		return name + " " + plain.Line(switched.Words())
	})
}

func (d *modelDialog) Draw(width, height int) views.Page {
	s := d.ctx.Styles
	width = min(width, dialogWidth)
	field, cursor := d.field.Line(s, "Model", 0, modelFieldLine, width)

	const otherLines = 7
	listHeight := widget.Clamp(height-otherLines, 1, len(d.known)+1)
	lines := append([]string{field}, d.list.Draw(s, width, listHeight, func(i int) []string {
		return []string{" " + s.Text.Render(cmp.Or(d.models[i], keepLabel(d.pane.Model)))}
	})...)
	lines = d.appendEfforts(append(lines, ""), width)
	lines = append(lines, "")
	d.buttonLine = len(lines)
	lines = append(lines, " "+s.Heading.Render(s.Cut("[ "+d.buttonLabel()+" ]", width-1)))
	lines = append(lines, " "+s.Muted.Render("Only this session changes. Your defaults stay as they are."))
	return views.Page{
		Title:  "Model and effort of " + chrome.Name(&d.pane),
		Width:  width,
		Lines:  lines,
		Cursor: cursor,
		Hints: []widget.Hint{
			{Key: "enter", Does: "switch"}, {Key: s.Glyphs.Up + s.Glyphs.Down, Does: "model"}, {Key: "tab", Does: "effort"}, {Key: "esc", Does: "cancel"},
		},
	}
}

// appendEfforts adds the row of efforts, on as many lines as it needs. Brackets mark the chosen one.
func (d *modelDialog) appendEfforts(lines []string, width int) []string {
	const label = " Effort "
	s := d.ctx.Styles
	line := s.Heading.Render(label)
	d.effortButtons = nil
	for i, effort := range d.efforts {
		effort = cmp.Or(effort, keepLabel(d.pane.Effort))
		word := s.Text.Render(" " + effort + " ")
		if i == d.effort {
			word = s.Accent.Render("[" + effort + "]")
		}
		if i > 0 && widget.Width(line+word) > width {
			lines = append(lines, line)
			line = widget.Spaces(len(label))
		}
		d.effortButtons.Add(widget.Width(line), len(lines), widget.Width(word), i)
		line += word
	}
	return append(lines, line)
}

func (d *modelDialog) buttonLabel() string {
	choice := d.choice()
	if choice == (api.Switch{}) {
		return "Change nothing"
	}
	if pane, _ := d.ctx.Pane(d.pane.ID); pane.State == api.StateWorking || pane.State == api.StateQuestion {
		return "After this turn, switch to " + choice.Words()
	}
	return "Switch to " + choice.Words()
}

func keepLabel(current api.NullString) string {
	return strings.TrimSpace("keep " + plain.Fit(string(current), dialogWidth))
}
