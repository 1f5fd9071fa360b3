package commands

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// An Item is one choice. Its texts are safe to draw.
type Item struct {
	Icon    string // styled, one column
	Label   string
	Also    string // searched, and not shown
	Aside   string // shown at the right, and not searched
	Run     func()
	Preview func() // optional: called when the cursor reaches the item
}

const (
	leastWidth, mostWidth = 34, 66
	pickerRows            = 16
	header                = 2 // the field and the rule under it
)

type picker struct {
	ctx     *views.Context
	title   string
	items   []Item
	width   int
	query   widget.Field
	matches []fuzzy.Match
	list    widget.List
}

// Pick returns a view that narrows the items as the person types.
func Pick(ctx *views.Context, title string, items []Item, selected int) views.View {
	p := &picker{ctx: ctx, title: title, items: items, width: max(leastWidth, widget.Width(title)+6)}
	for _, item := range items {
		p.width = min(max(p.width, widget.Width(item.Label+item.Aside)+16), mostWidth)
	}
	p.query.Placeholder = "type to search"
	p.search()
	p.list.Move(selected)
	return p
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(msg tea.Msg) tea.Cmd {
	key, _ := msg.(tea.KeyPressMsg)
	click, clicked := msg.(tea.MouseClickMsg)
	switch {
	case key.String() == "esc":
		p.ctx.Close(p)
	case key.String() == "enter", clicked && click.X >= 0 && click.X < p.width && p.list.Click(click.Y-header):
		if item := p.selected(); item != nil {
			p.ctx.Close(p)
			item.Run()
		}
	case p.list.Update(msg):
		p.preview()
	case p.query.Update(msg):
		p.search()
		p.preview()
	}
	return nil
}

func (p *picker) selected() *Item {
	if len(p.matches) == 0 {
		return nil
	}
	return &p.items[p.matches[p.list.Index].Index]
}

func (p *picker) preview() {
	if item := p.selected(); item != nil && item.Preview != nil {
		item.Preview()
	}
}

// search puts the items that hold the query as it was typed before those that
// only hold its letters in order.
func (p *picker) search() {
	query := strings.ToLower(strings.TrimSpace(p.query.Value()))
	texts := make([]string, len(p.items))
	p.matches = nil
	for i, item := range p.items {
		text := strings.ToLower(item.Label + " " + item.Also)
		at := strings.Index(text, query)
		if at < 0 {
			texts[i] = item.Label
			continue
		}
		match := fuzzy.Match{Index: i, Score: -at}
		for offset := range len(query) {
			match.MatchedIndexes = append(match.MatchedIndexes, at+offset)
		}
		p.matches = append(p.matches, match)
	}
	slices.SortStableFunc(p.matches, func(a, b fuzzy.Match) int { return b.Score - a.Score })
	p.matches = append(p.matches, fuzzy.Find(strings.ReplaceAll(query, " ", ""), texts)...)
	p.list.Index = 0
	p.list.SetCount(len(p.matches))
}

func (p *picker) Draw(width, height int) views.Page {
	s := p.ctx.Styles
	width, height = min(width, p.width), min(height-header, pickerRows, max(len(p.items), 3))
	field, cursor := p.query.Line(s, "", 0, 0, width)
	rows := p.list.Draw(s, width, height, func(i int) []string {
		item := p.items[p.matches[i].Index]
		label := highlight(s, item.Label, p.matches[i].MatchedIndexes)
		return []string{s.Spread(s.Fit(item.Icon, 2)+label, s.Accent.Render(item.Aside), width-2)}
	})
	if len(p.matches) == 0 {
		rows = s.Empty("Nothing matches", "Try fewer letters.", width, height)
	}
	return views.Page{
		Title: p.title, Note: fmt.Sprintf("%d of %d", len(p.matches), len(p.items)), Width: width,
		Lines:   append([]string{field, s.Rule(width)}, rows...),
		Hints:   []widget.Hint{{Key: "enter", Does: "choose"}, {Key: "esc", Does: "back"}, {Key: s.Glyphs.Up + s.Glyphs.Down, Does: "move"}},
		Cursor:  cursor,
		Preview: len(p.items) > 0 && p.items[0].Preview != nil,
	}
}

// highlight marks the characters that start at the given byte offsets.
func highlight(s *widget.Styles, label string, offsets []int) string {
	var b strings.Builder
	start, marked := 0, false
	flush := func(end int) {
		if marked {
			b.WriteString(s.Match.Render(label[start:end]))
		} else if end > start {
			b.WriteString(s.Text.Render(label[start:end]))
		}
		start, marked = end, !marked
	}
	for i := range label {
		if slices.Contains(offsets, i) != marked {
			flush(i)
		}
	}
	flush(len(label))
	return b.String()
}
