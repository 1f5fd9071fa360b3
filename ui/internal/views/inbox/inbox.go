// Package inbox lists every open question and unseen result, and answers them.
//
// A stray key could approve a command. So an item is one question as it was
// first seen, the list only grows while it is open, the cursor never moves by
// itself, and Enter alone never approves. inbox.go keeps the list, answer.go
// acts on an item, body.go lays out its text, and draw.go draws.
package inbox

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/keyname"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// item is a question, or the result of a turn.
type item struct {
	pane    api.Pane
	outcome string // what became of it; empty while it waits
	picked  []int  // options ticked, of a question that takes several
	draft   widget.Field
	job     views.Job
}

// matches reports whether p still shows this item.
func (it *item) matches(p api.Pane) bool {
	if p.ID != it.pane.ID {
		return false
	}
	if it.pane.Question == nil && p.Question == nil {
		return p.State == it.pane.State && p.Since.Equal(it.pane.Since)
	}
	return it.pane.Question != nil && p.Question != nil && p.Question.ID == it.pane.Question.ID
}

func (it *item) waiting() bool { return it.outcome == "" }

type inbox struct {
	ctx   *views.Context
	items []*item
	list  widget.List

	// These belong to the selected item.
	scroll     int
	typing     bool
	confirming int // an "always" option that was pressed once

	split      widget.Split
	body       body
	bodyHeight int
	optionAt   map[int]int // the number of the option on each line of the page
}

// New returns the inbox.
func New(ctx *views.Context) views.View {
	in := &inbox{ctx: ctx, list: widget.List{ItemHeight: itemLines}}
	in.sync()
	return in
}

func (in *inbox) Init() tea.Cmd { return nil }

// sync brings the items up to date and appends the new ones, oldest first.
func (in *inbox) sync() {
	for _, it := range in.items {
		if i := slices.IndexFunc(in.ctx.Panes, it.matches); i >= 0 {
			it.pane = in.ctx.Panes[i]
		} else if it.waiting() {
			it.outcome = "no longer waiting"
		}
	}
	known := len(in.items)
	for _, p := range in.ctx.Panes {
		waits := p.Question != nil || p.Unseen && (p.State.WantsAttention() || p.Error != nil)
		listed := slices.ContainsFunc(in.items, func(it *item) bool { return it.matches(p) })
		if waits && !listed {
			in.items = append(in.items, &item{pane: p, draft: widget.Field{Multiline: true}})
		}
	}
	slices.SortStableFunc(in.items[known:], func(a, b *item) int { return a.pane.Since.Compare(b.pane.Since) })
	in.list.SetCount(len(in.items))
}

func (in *inbox) selected() *item { return in.items[in.list.Index] }

func (in *inbox) Update(msg tea.Msg) tea.Cmd {
	before := in.list.Index
	cmd := in.handle(msg)
	if in.list.Index != before {
		in.scroll = 0
		in.typing = false
		in.confirming = 0
	}
	return cmd
}

func (in *inbox) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.PanesMsg:
		in.sync()
	case views.ResultMsg:
		return msg.Apply(in)
	case tea.MouseWheelMsg:
		if image.Pt(msg.X, msg.Y).In(in.split.Detail) {
			in.scroll += widget.Clamp(widget.WheelLines(msg), -in.bodyHeight, in.bodyHeight)
		} else {
			in.list.Update(msg)
		}
	case tea.MouseClickMsg:
		return in.click(msg)
	case tea.PasteMsg:
		if in.typing {
			in.selected().draft.Update(msg)
		}
	case tea.KeyPressMsg:
		if in.typing {
			return in.editDraft(in.selected(), msg)
		}
		return in.press(msg)
	}
	return nil
}

func (in *inbox) click(click tea.MouseClickMsg) tea.Cmd {
	at := image.Pt(click.X, click.Y)
	if index, found := in.list.ItemAt(at.Y); found && at.In(in.split.List) {
		in.list.Index = index
		return nil
	}
	option := in.optionAt[at.Y]
	if option > 0 && at.In(in.split.Detail) && click.Button == tea.MouseLeft {
		return in.pick(in.selected(), option)
	}
	return nil
}

// press handles the keys that move about, and leaves the rest to act.
func (in *inbox) press(key tea.KeyPressMsg) tea.Cmd {
	// A longer step than the body is high would skip lines that nobody has seen.
	halfPage := max(min(in.split.Detail.Dy()/2, in.bodyHeight), 1)
	name := keyname.Of(key)
	switch name {
	case "esc", "q":
		in.ctx.Close(in)
	case "j", "down", "ctrl+n":
		in.list.Move(1)
	case "k", "up", "ctrl+p":
		in.list.Move(-1)
	case "pgdown", "space":
		in.scroll += halfPage
	case "pgup", "b":
		in.scroll -= halfPage
	case "tab":
		in.selectNextWaiting()
	default:
		if keyname.IsGuess(key) && (name == "y" || name == "n") {
			in.ctx.Toast("On this keyboard layout, answer with the option's number")
		} else if len(in.items) > 0 {
			return in.act(in.selected(), name)
		}
	}
	return nil
}

func (in *inbox) selectNextWaiting() {
	for step := range len(in.items) {
		next := (in.list.Index + 1 + step) % len(in.items)
		if in.items[next].waiting() {
			in.list.Index = next
			return
		}
	}
}
