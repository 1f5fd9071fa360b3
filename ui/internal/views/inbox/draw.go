package inbox

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

const (
	maxWidth  = 150
	maxHeight = 36
	// With less room than this, one item shows at a time.
	minListWidth  = 56
	minListHeight = 12
	// spareRows are for items that come while the inbox is open.
	spareRows = 2

	// These are the columns of a row.
	maxNameWidth = 16
	maxKeysWidth = 48
	ageWidth     = 9
	minAgedWidth = 100 // a narrower row leaves the age to the detail
	keyGap       = "  "
)

func (in *view) Draw(width, height int) views.Page {
	s := in.ctx.Styles
	in.buttons = nil
	it := in.selected()
	if it == nil {
		width = min(width, 60)
		return views.Page{
			Title: "Inbox",
			Width: width,
			Lines: s.Empty("Nobody is waiting for you", "Questions, failures and finished turns appear here, and stay until you deal with them.", width, min(height, 9)),
			Hints: []widget.Hint{{Key: "esc", Does: "close"}},
		}
	}
	width = min(width, maxWidth)
	height = min(height, maxHeight)
	waiting := inbox.Waiting(in.ctx.Panes, time.Now())
	page := views.Page{Title: "Inbox", Note: fmt.Sprintf("%d waiting", len(waiting)), Width: width, Hints: in.hints(it)}

	in.listArea = image.Rectangle{}
	if width >= minListWidth && height >= minListHeight {
		page.Lines = []string{" " + s.Bold.Render(s.Cut(in.sumUp(waiting), width-2))}
		in.listArea = image.Rect(0, 1, width, 1+widget.Clamp(in.firstCount+spareRows, height/5, height/3))
		page.Lines = append(page.Lines, in.rows()...)
		page.Lines = append(page.Lines, in.ruleBelowRows(width))
	} else {
		page.Note = s.Dots(in.position(), page.Note)
		page.Lines = in.narrowHeader(waiting, width, height)
	}

	in.detailArea = image.Rect(1, len(page.Lines), max(width-1, 2), height)
	detail, cursor := in.detail(it)
	page.Lines = append(page.Lines, widget.Indent(widget.Fill(detail, in.detailArea.Dy()), " ", " ")...)
	page.Cursor = cursor
	return page
}

// narrowHeader sums up the inbox where there is no room for the list. A very low page has no header.
func (in *view) narrowHeader(waiting []api.Item, width, height int) (lines []string) {
	if height < minListHeight {
		return nil
	}
	s := in.ctx.Styles
	sum := widget.Wrap(in.sumUp(waiting), width-2)
	if in.sumHeight == 0 {
		in.sumHeight = widget.Clamp(len(sum), 2, height/6)
	}
	for _, line := range widget.Fill(sum, in.sumHeight) {
		lines = append(lines, " "+s.Bold.Render(line))
	}
	return append(lines, s.Rule(width))
}

// ruleBelowRows says how many items wait below the last row on show.
func (in *view) ruleBelowRows(width int) string {
	s := in.ctx.Styles
	hidden := 0
	for _, it := range in.items[in.list.End():] {
		if it.isWaiting() {
			hidden++
		}
	}
	if hidden == 0 {
		return s.Rule(width)
	}
	label := fmt.Sprintf(" %s %d more ", s.Glyphs.Down, hidden)
	return s.Rule(1) + s.Warning.Render(label) + s.Rule(width-1-widget.Width(label))
}

// sumUp is the first line.
func (in *view) sumUp(waiting []api.Item) string {
	switch {
	case len(waiting) == 0:
		return "Nothing waits for you now"
	case in.ctx.Absence.IsRecent(time.Now()):
		return in.ctx.Absence.String() + ": " + inbox.Sum(waiting)
	}
	return inbox.Sum(waiting)
}

// position says which of the open items is on show.
func (in *view) position() string {
	open := slices.DeleteFunc(slices.Clone(in.items), func(it *item) bool { return !it.isOpen() })
	if i := slices.Index(open, in.selected()); i >= 0 {
		return fmt.Sprintf("%d of %d", i+1, len(open))
	}
	return ""
}

func (in *view) rows() []string {
	s := in.ctx.Styles
	nameWidth := 0
	for _, it := range in.items {
		nameWidth = widget.Clamp(widget.Width(chrome.Name(&it.pane)), nameWidth, maxNameWidth)
	}
	width := in.listArea.Dx() - 2
	return in.list.Draw(s, in.listArea.Dx(), in.listArea.Dy(), func(i int) []string {
		return []string{in.row(in.items[i], nameWidth, width)}
	})
}

func (in *view) row(it *item, nameWidth, width int) string {
	s := in.ctx.Styles
	unread := " "
	nameStyle, textStyle := s.Text, s.Text
	switch {
	case !it.isWaiting():
		nameStyle, textStyle = s.Muted, s.Muted
	case it.Unread:
		unread = s.Accent.Render(s.Glyphs.Bullet)
		nameStyle = s.Bold
	}
	style, glyph := in.look(it)
	line := unread + style.Render(glyph) + " " + nameStyle.Render(s.Fit(chrome.Name(&it.pane), nameWidth)) + "  "

	age := ""
	if width >= minAgedWidth {
		age = s.Muted.Render(fmt.Sprintf("%*s", ageWidth, widget.Age(it.Since)))
	}
	keysWidth := min(maxKeysWidth, width*2/5)
	textWidth := width - widget.Width(line) - len(keyGap) - keysWidth - widget.Width(age)
	line += textStyle.Render(s.Fit(in.summary(it), textWidth)) + keyGap
	return line + s.Fit(in.rowKeys(it, keysWidth), keysWidth) + age
}

// rowKeys writes the keys that fit. They are no buttons, or a double click could approve a question unseen.
func (in *view) rowKeys(it *item, width int) string {
	s := in.ctx.Styles
	switch {
	case !it.isOpen():
		return s.Muted.Render(plain.Line(it.outcome))
	case it.isSnoozed() && !it.goesOnByItself():
		return s.Muted.Render("snoozed until " + inbox.TimeOfDay(*it.SnoozedUntil, time.Now()))
	}
	lines := splitKeys(in.resolvingKeys(it), width)
	if len(lines) == 0 {
		return ""
	}
	var labels []string
	for _, k := range lines[0] {
		labels = append(labels, k.Key+" "+k.Does)
	}
	return s.Muted.Render(strings.Join(labels, keyGap))
}

// splitKeys puts keys on lines of a width.
func splitKeys(keys []key, width int) (lines [][]key) {
	room := 0
	for _, k := range keys {
		needs := widget.Width(k.Key + " " + k.Does)
		if needs > room {
			lines = append(lines, nil)
			room = width
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], k)
		room -= needs + len(keyGap)
	}
	return lines
}

// drawKeys writes a line of keys that begins at a cell of the page, and makes each a button.
func (in *view) drawKeys(keys []key, at image.Point) string {
	var labels []string
	for _, k := range keys {
		label := in.ctx.Styles.Hint(k.Hint)
		labels = append(labels, label)
		in.buttons.Add(at.X, at.Y, widget.Width(label), func() tea.Cmd {
			in.snoozing = false
			return k.run()
		})
		at.X += widget.Width(label) + len(keyGap)
	}
	return strings.Join(labels, keyGap)
}

// look returns the style and the glyph of an item. An item of a lost host keeps its last glyph, which its frame does not.
func (in *view) look(it *item) (lipgloss.Style, string) {
	s := in.ctx.Styles
	state := api.StateError
	switch it.Kind {
	case api.ItemQuestion:
		state = api.StateQuestion
	case api.ItemInterrupted, api.ItemHeld:
		state = api.StateSuspended
	case api.ItemUnmerged:
		state = api.StateIdle
	case api.ItemDone:
		if it.pane.Work.Unfinished() == "" && !chrome.CheckOf(&it.pane).HasFailed() {
			state = api.StateDone
		}
	}
	style, glyph := s.State(state)
	switch {
	case !it.isOpen():
		return s.Muted, s.Glyphs.Dot
	case it.isSnoozed(), it.pane.StaleSince != nil:
		return s.Muted, glyph
	case state == api.StateSuspended:
		return s.Warning, glyph
	}
	return style, glyph
}

// summary is an item in one line that is safe to draw.
func (in *view) summary(it *item) string {
	p := &it.pane
	text := in.reword(it, it.Text)
	switch {
	case it.question() != nil:
		text = chrome.Asking(p)
	case it.Kind == api.ItemLimited:
		text = inbox.DescribeLimit(p, time.Now()) // The pane's host may be in another time zone.
	case it.Kind == api.ItemDone && p.Agent != "":
		text = in.ctx.Styles.Dots(describeWork(p), text)
	}
	return plain.Fit(text, 2*maxWidth)
}

// describeWork says how a pane's files stand, such as "+84 -12, check passed".
func describeWork(p *api.Pane) string {
	var parts []string
	if unfinished := p.Work.Unfinished(); unfinished != "" {
		parts = append(parts, unfinished)
	}
	if p.Added != nil && p.Removed != nil && *p.Added+*p.Removed > 0 {
		parts = append(parts, fmt.Sprintf("+%d -%d", *p.Added, *p.Removed))
	}
	if p.Work != nil && p.Work.Check != nil {
		parts = append(parts, p.Work.Check.Words())
	}
	return strings.Join(parts, ", ")
}

// hints are for the bottom line. The keys of the item itself are on the page.
func (in *view) hints(it *item) (hints []widget.Hint) {
	switch {
	case in.typing:
		return []widget.Hint{{Key: "enter", Does: "send"}, {Key: "esc", Does: "back"}, {Key: "^J", Does: "new line"}}
	case in.snoozing:
		return []widget.Hint{{Key: "esc", Does: "back"}}
	}
	if slices.ContainsFunc(in.items, func(other *item) bool { return other != it && other.isWaiting() }) {
		hints = append(hints, widget.Hint{Key: "tab", Does: "next"})
	}
	s := in.ctx.Styles
	hints = append(hints, widget.Hint{Key: "esc", Does: "close"})
	if q := it.question(); q != nil && it.isOpen() && len(q.Options) > 0 {
		hints = append(hints, widget.Hint{Key: fmt.Sprint("1-", min(len(q.Options), 9)), Does: "pick"})
	}
	return append(hints, widget.Hint{Key: s.Glyphs.Up + s.Glyphs.Down, Does: "move"})
}
