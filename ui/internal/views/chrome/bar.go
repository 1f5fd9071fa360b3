package chrome

import (
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Bar is one line of the screen, parts of which can be clicked.
type Bar struct {
	Text  string
	width int
	parts []barPart
}

// A Click is the action that a part of a bar stands for. Nth picks the tab.
type Click struct {
	Action actions.ID
	Nth    int
	Key    string // in place of an action, the key of a view's hint
}

// A barPart is the columns from from up to, but without, to.
type barPart struct {
	from, to int
	click    Click
}

// At returns what a click in a column does. Its action is "" for nothing.
func (b *Bar) At(x int) Click {
	for _, part := range b.parts {
		if x >= part.from && x < part.to {
			return part.click
		}
	}
	return Click{}
}

func (b *Bar) add(text string, click Click) {
	from := b.width
	b.Text += text
	b.width += widget.Width(text)
	b.parts = append(b.parts, barPart{from: from, to: b.width, click: click})
}
