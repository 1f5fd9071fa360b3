package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	menuWidth    = 44
	menuKeyWidth = 7
)

// A menu lists the review's keys, most of which the bottom line has no room for. A click presses one.
type menu struct {
	review *review
	items  []binding
	list   widget.List
}

func (r *review) openMenu() tea.Cmd {
	m := &menu{review: r, items: slices.DeleteFunc(r.bindings(), func(b binding) bool { return b.help == "" })}
	m.list.SetCount(len(m.items))
	r.ctx.Open(m)
	return nil
}

func (m *menu) Init() tea.Cmd { return nil }

func (m *menu) Update(msg tea.Msg) tea.Cmd {
	if click, ok := msg.(tea.MouseClickMsg); ok {
		if index, found := m.list.ItemAt(click.Y); found {
			return m.choose(index, msg)
		}
	}
	switch key := widget.KeyName(msg); key {
	case "esc", "q", "?":
		m.review.ctx.Close(m)
	case "enter":
		return m.choose(m.list.Index, msg)
	default:
		if index := slices.IndexFunc(m.items, func(b binding) bool { return b.keys[0] == key }); index >= 0 {
			return m.choose(index, msg)
		}
		m.list.Update(msg)
	}
	return nil
}

func (m *menu) choose(index int, msg tea.Msg) tea.Cmd {
	m.review.ctx.Close(m)
	command := m.items[index].press(m.review.ctx, msg)
	return tea.Batch(command, m.review.colour())
}

func (m *menu) Draw(width, height int) views.Page {
	s := m.review.ctx.Styles
	width = min(width, menuWidth)
	lines := m.list.Draw(s, width, min(height, len(m.items)), func(i int) []string {
		return []string{" " + s.Fit(s.Heading.Render(m.items[i].keys[0]), menuKeyWidth) + s.Text.Render(m.items[i].help)}
	})
	hints := []widget.Hint{{Key: "enter", Does: "do it"}, {Key: "esc", Does: "back"}}
	return views.Page{Title: "Keys of the review", Width: width, Lines: lines, Hints: hints}
}
