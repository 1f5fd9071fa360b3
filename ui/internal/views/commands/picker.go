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

// An Item is one choice. Its texts must be safe to draw.
type Item struct {
	Icon     string // styled, one column
	Label    string
	Keywords string // searched, and not shown
	Aside    string // shown at the right, and not searched
	Run      func()
	Preview  func() // optional: called when the cursor reaches the item
}

const (
	minWidth    = 34
	maxWidth    = 66
	minRows     = 3
	maxRows     = 16
	headerLines = 2 // the field and the rule under it
	// These are the columns that a title and an item need besides their text.
	titlePadding = 6
	itemPadding  = 16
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
	p := &picker{ctx: ctx, title: title, items: items}
	p.width = max(minWidth, widget.Width(title)+titlePadding)
	for _, item := range items {
		p.width = max(p.width, widget.Width(item.Label+item.Aside)+itemPadding)
	}
	p.width = min(p.width, maxWidth)
	p.query.Placeholder = "type to search"
	p.search()
	p.list.Move(selected)
	return p
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(msg tea.Msg) tea.Cmd {
	if click, ok := msg.(tea.MouseClickMsg); ok {
		p.click(click.Y)
		return nil
	}
	switch widget.KeyName(msg) {
	case "esc":
		p.ctx.Close(p)
	case "enter":
		p.choose()
	default:
		p.browse(msg)
	}
	return nil
}

func (p *picker) click(line int) {
	if index, found := p.list.ItemAt(line - headerLines); found {
		p.list.Index = index
		p.choose()
	}
}

func (p *picker) choose() {
	if item := p.selected(); item != nil {
		p.ctx.Close(p)
		item.Run()
	}
}

// browse moves the cursor or edits the query, and previews the item that this leads to.
func (p *picker) browse(msg tea.Msg) {
	before := p.selected()
	p.list.Update(msg)
	edited := p.query.Update(msg)
	if edited {
		p.search()
	}
	if item := p.selected(); item != nil && item != before && item.Preview != nil {
		item.Preview()
	}
}

func (p *picker) selected() *Item {
	if len(p.matches) == 0 {
		return nil
	}
	return &p.items[p.matches[p.list.Index].Index]
}

// search puts the items that hold the query as it was typed before those that
// only hold its letters in order.
func (p *picker) search() {
	query := strings.ToLower(strings.TrimSpace(p.query.Value()))
	others := make([]string, len(p.items)) // the labels that are left for the fuzzy search
	p.matches = nil
	for i, item := range p.items {
		text := strings.ToLower(item.Label + " " + item.Keywords)
		at := strings.Index(text, query)
		if at < 0 {
			others[i] = item.Label
			continue
		}
		match := fuzzy.Match{Index: i, Score: -at}
		for offset := range len(query) {
			match.MatchedIndexes = append(match.MatchedIndexes, at+offset)
		}
		p.matches = append(p.matches, match)
	}
	slices.SortStableFunc(p.matches, func(a, b fuzzy.Match) int { return b.Score - a.Score })
	p.matches = append(p.matches, fuzzy.Find(strings.ReplaceAll(query, " ", ""), others)...)
	p.list.Index = 0
	p.list.SetCount(len(p.matches))
}

func (p *picker) Draw(width, height int) views.Page {
	s := p.ctx.Styles
	width = min(width, p.width)
	height = min(height-headerLines, widget.Clamp(len(p.items), minRows, maxRows))
	field, cursor := p.query.Line(s, "", 0, 0, width)
	rows := p.list.Draw(s, width, height, func(i int) []string {
		match := p.matches[i]
		item := p.items[match.Index]
		label := s.Fit(item.Icon, 2) + highlight(s, item.Label, match.MatchedIndexes)
		return []string{s.Spread(label, s.Accent.Render(item.Aside), width-2)}
	})
	if len(p.matches) == 0 {
		rows = s.Empty("Nothing matches", "Try fewer letters.", width, height)
	}
	return views.Page{
		Title: p.title,
		Note:  fmt.Sprintf("%d of %d", len(p.matches), len(p.items)),
		Width: width,
		Lines: append([]string{field, s.Rule(width)}, rows...),
		Hints: []widget.Hint{
			{Key: "enter", Does: "choose"},
			{Key: "esc", Does: "back"},
			{Key: s.Glyphs.Up + s.Glyphs.Down, Does: "move"},
		},
		Cursor:  cursor,
		Preview: len(p.items) > 0 && p.items[0].Preview != nil,
	}
}

// highlight marks the characters that start at the given byte offsets.
func highlight(s *widget.Styles, label string, offsets []int) string {
	var b strings.Builder
	runStart := 0
	marked := false
	endRun := func(end int) {
		style := s.Text
		if marked {
			style = s.Match
		}
		b.WriteString(widget.Paint(style, label[runStart:end]))
		runStart = end
	}
	for i := range label {
		if slices.Contains(offsets, i) != marked {
			endRun(i)
			marked = !marked
		}
	}
	endRun(len(label))
	return b.String()
}
