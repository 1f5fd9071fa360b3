// Package inbox lists every open question and unseen result, and answers them.
//
// A stray key could approve a command. So an item is one question as it was
// first seen, the list only grows while it is open, the cursor never moves by
// itself, and Enter alone never approves. inbox.go keeps the list, answer.go
// acts on an item, and draw.go draws.
package inbox

import (
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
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

// is reports whether p still shows this item.
func (it *item) is(p api.Pane) bool {
	if asked := it.pane.Question; asked != nil || p.Question != nil {
		return p.ID == it.pane.ID && asked != nil && p.Question != nil && p.Question.ID == asked.ID
	}
	return p.ID == it.pane.ID && p.State == it.pane.State && p.Since.Equal(it.pane.Since)
}

type inbox struct {
	ctx   *views.Context
	items []*item
	list  widget.List

	// These belong to the selected item.
	scroll     int
	typing     bool
	confirming int // an "always" option that was pressed once

	split   widget.Split
	body    body
	options map[int]int // by line of the page
}

// New returns the inbox.
func New(ctx *views.Context) views.View {
	in := &inbox{ctx: ctx, list: widget.List{ItemHeight: 2}}
	in.sync()
	return in
}

func (in *inbox) Init() tea.Cmd { return nil }

// sync brings the items up to date and appends the new ones, oldest first.
func (in *inbox) sync() {
	for _, it := range in.items {
		if i := slices.IndexFunc(in.ctx.Panes, it.is); i >= 0 {
			it.pane = in.ctx.Panes[i]
		} else if it.outcome == "" {
			it.outcome = "no longer waiting"
		}
	}
	known := len(in.items)
	for _, p := range in.ctx.Panes {
		waits := p.Question != nil || p.Unseen && p.State.WantsAttention()
		if waits && !slices.ContainsFunc(in.items, func(it *item) bool { return it.is(p) }) {
			in.items = append(in.items, &item{pane: p, draft: widget.Field{Multiline: true}})
		}
	}
	slices.SortStableFunc(in.items[known:], func(a, b *item) int { return a.pane.Since.Compare(b.pane.Since) })
	in.list.SetCount(len(in.items))
}

func (in *inbox) Update(msg tea.Msg) tea.Cmd {
	was := in.list.Index
	cmd := in.update(msg)
	if in.list.Index != was {
		in.scroll, in.typing, in.confirming = 0, false, 0
	}
	return cmd
}

func (in *inbox) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.PanesMsg:
		in.sync()
	case views.ResultMsg:
		return msg.Apply(in)
	case tea.MouseWheelMsg:
		if !image.Pt(msg.X, msg.Y).In(in.split.Detail) {
			in.list.Update(msg)
		} else {
			in.scroll += widget.Wheel(msg)
		}
	case tea.MouseClickMsg:
		at := image.Pt(msg.X, msg.Y)
		if at.In(in.split.List) {
			in.list.Click(at.Y)
		} else if n := in.options[at.Y]; n > 0 && at.In(in.split.Detail) && msg.Button == tea.MouseLeft {
			return in.pick(in.items[in.list.Index], n)
		}
	case tea.PasteMsg:
		if in.typing {
			in.items[in.list.Index].draft.Update(msg)
		}
	case tea.KeyPressMsg:
		if in.typing {
			return in.write(in.items[in.list.Index], msg)
		}
		if !in.move(msg) && len(in.items) > 0 {
			return in.act(in.items[in.list.Index], msg.String())
		}
	}
	return nil
}

// move handles the keys that answer nothing.
func (in *inbox) move(key tea.KeyPressMsg) bool {
	page := max(in.split.Detail.Dy()/2, 1)
	switch key.String() {
	case "esc", "q":
		in.ctx.Close(in)
	case "j":
		in.list.Move(1)
	case "k":
		in.list.Move(-1)
	case "pgdown", "space":
		in.scroll += page
	case "pgup", "b":
		in.scroll -= page
	case "tab":
		for n := range in.items {
			if i := (in.list.Index + 1 + n) % len(in.items); in.items[i].outcome == "" {
				in.list.Index = i
				break
			}
		}
	default:
		return in.list.Update(key)
	}
	return true
}
