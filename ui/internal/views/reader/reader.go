// Package reader shows a conversation, past or live, with Markdown rendered and
// tool calls folded. pager.go is a window on the conversation, which the history
// view borrows as its preview. pages.go loads it, entry.go lays out a message,
// edits.go a tool's changes, and reader.go adds the keys, search and copying.
package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// maxWidth keeps lines short enough to read.
const maxWidth = 120

type reader struct {
	*Pager
	session      api.Session
	listening    views.Job
	paneProgress string // of the remote pane that has the session open, as last seen

	typing   bool
	search   widget.Field
	backward bool

	// A selection runs from this line of this entry to the cursor.
	anchor     *entry
	anchorLine int
}

// New opens a session where a search for query matched it, or else at its end.
func New(ctx *views.Context, session api.Session, query string) views.View {
	return newReader(ctx, session, query)
}

// Live opens the conversation of an agent's pane at its end, perhaps to search it.
func Live(ctx *views.Context, pane api.Pane, search bool) views.View {
	session := api.Session{
		Host:  pane.Host,
		Agent: string(pane.Agent),
		ID:    string(pane.SessionID),
		Title: cmp.Or(pane.Title, api.NullString(pane.Name)),
	}
	r := newReader(ctx, session, "")
	r.typing = search
	return r
}

func newReader(ctx *views.Context, session api.Session, query string) *reader {
	r := &reader{session: session, backward: session.At == ""}
	r.Pager = NewPager(ctx, r)
	r.query = query
	return r
}

func (r *reader) Init() tea.Cmd {
	if r.session.ID == "" {
		r.loaded = true
		return nil
	}
	indexChanged := func() tea.Cmd {
		r.mayHaveGrown = true
		return nil
	}
	return tea.Batch(r.Show(r.session, r.query), views.Listen(r.ctx, r, &r.listening, api.HistoryChanges, indexChanged))
}

func (r *reader) Close() {
	r.listening.Stop()
	r.job.Stop()
}

func (r *reader) Update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case views.ResultMsg:
		cmd = msg.Apply(r)
		r.placeCursor()
	case views.PanesMsg:
		r.followRemotePane()
	case tea.MouseWheelMsg:
		cmd = r.Scroll(widget.WheelLines(msg))
	case tea.MouseClickMsg:
		r.click(msg.Y)
	case tea.PasteMsg:
		if r.typing {
			r.search.Update(msg)
		}
	case tea.KeyPressMsg:
		if r.typing {
			cmd = r.editSearch(msg)
		} else {
			cmd = r.press(widget.KeyName(msg))
		}
	}
	return tea.Batch(cmd, r.readAhead())
}

// followRemotePane notices that a conversation on another host has gone on.
// That host's index tells nobody here of its changes.
func (r *reader) followRemotePane() {
	pane, open := resume.Pane(r.ctx, r.session)
	if !open || pane.Host == "" {
		return
	}
	progress := fmt.Sprint(pane.State, pane.Since, pane.Tool, pane.LastMessage)
	if progress != r.paneProgress {
		r.paneProgress = progress
		r.mayHaveGrown = true
	}
}

func (r *reader) click(y int) {
	if len(r.entries) == 0 || y >= r.height {
		return
	}
	r.anchor = nil
	r.moveTo(r.step(r.top, y))
	r.toggleFold()
}

// press handles the keys that move as in less and vi, and leaves the rest to act.
func (r *reader) press(key string) tea.Cmd {
	if key == "esc" && r.anchor != nil {
		r.anchor = nil
		return nil
	}
	switch key {
	case "esc", "q":
		r.ctx.Close(r)
	case "up", "k", "ctrl+p":
		r.moveTo(r.step(r.cursor, -1))
	case "down", "j", "ctrl+n":
		r.moveTo(r.step(r.cursor, 1))
	case "pgup", "b", "ctrl+b":
		r.scroll(1 - r.height)
	case "pgdown", "space", "ctrl+f":
		r.scroll(r.height - 1)
	case "u", "ctrl+u":
		r.scroll(-r.height / 2)
	case "d", "ctrl+d":
		r.scroll(r.height / 2)
	case "[":
		r.seekPrompt(-1)
	case "]":
		r.seekPrompt(1)
	default:
		if len(r.entries) > 0 {
			return r.act(key)
		}
	}
	return nil
}

// act handles the keys that need a conversation.
func (r *reader) act(key string) tea.Cmd {
	switch key {
	case "g", "home":
		return r.open(api.Window{At: api.PositionStart, All: r.excerpt.All})
	case "G", "end":
		return r.open(api.Window{All: r.excerpt.All})
	case "/", "?":
		r.typing = true
		r.backward = key == "?" || r.cursor == r.last() // Nothing lies after the end.
		r.search.SetValue("")
	case "n":
		return r.find(r.backward)
	case "N":
		return r.find(!r.backward)
	case "enter":
		r.toggleFold()
	case "tab":
		r.toggleAllFolds()
	case "a":
		return r.open(api.Window{At: r.entries[r.cursor.entry].At, All: !r.excerpt.All})
	case "v":
		r.anchor = r.entries[r.cursor.entry]
		r.anchorLine = r.cursor.line
	case "y":
		r.copy()
	case "r":
		resume.Session(r.ctx, r.session, false)
	case "f":
		resume.Session(r.ctx, r.session, true)
	case "F":
		r.forkBeforePrompt()
	}
	return nil
}

// forkBeforePrompt takes the prompt at the cursor, or the one whose turn the cursor is in.
func (r *reader) forkBeforePrompt() {
	if e := r.entries[r.cursor.entry]; e.Rewound || e.Subagent {
		r.ctx.Toast("Only a prompt with a number can be forked from.")
		return
	}
	for _, e := range slices.Backward(r.entries[:r.cursor.entry+1]) {
		if e.Number > 0 {
			resume.Before(r.ctx, r.session, e.Message)
			return
		}
	}
	r.ctx.Toast("Go to a prompt first, with [ or ].")
}

func (r *reader) toggleAllFolds() {
	r.unfoldAll = !r.unfoldAll
	for _, e := range r.entries {
		e.setOpen(r.unfoldAll)
	}
	r.relayout()
}

// seekPrompt goes to the next or the previous prompt, or else to that end.
func (r *reader) seekPrompt(by int) {
	for i := r.cursor.entry + by; 0 <= i && i < len(r.entries); i += by {
		if r.entries[i].Kind == api.MessagePrompt || i == 0 || i == len(r.entries)-1 {
			r.top = position{i, 0}
			r.moveTo(r.step(r.top, 1))
			return
		}
	}
}

func (r *reader) toggleFold() {
	e := r.entries[r.cursor.entry]
	e.setOpen(!e.open)
	r.relayout()
}

func (r *reader) editSearch(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "esc":
		r.typing = false
	case "enter":
		r.typing = false
		return r.find(r.backward)
	default:
		r.search.Update(key)
		r.query = strings.TrimSpace(r.search.Value())
	}
	return nil
}

// find looks in the cursor's record, and leaves the rest to the vault.
func (r *reader) find(backward bool) tea.Cmd {
	if r.query == "" || r.session.ID == "" {
		return nil
	}
	window := api.Window{Find: r.query, Backward: backward, All: r.excerpt.All}
	if len(r.entries) == 0 {
		return r.open(window)
	}
	record := r.entries[r.cursor.entry].At
	r.unfoldMatches(record)
	if match, found := r.nextMatch(record, r.cursor, backward); found {
		r.moveTo(match)
		return nil
	}
	// The vault searches what lies before a position, or from it on.
	next := r.nextRecord(r.cursor.entry)
	switch {
	case backward:
		window.At = record
	case next < len(r.entries):
		window.At = r.entries[next].At
	default:
		window.At = r.excerpt.End
	}
	return r.open(window)
}

// selection returns the ends of the selected lines; with none, both are the cursor.
func (r *reader) selection() (from, to position) {
	for i, e := range r.entries {
		if e != r.anchor {
			continue
		}
		anchor := position{i, min(r.anchorLine, len(r.lines(i))-1)}
		if anchor.before(r.cursor) {
			return anchor, r.cursor
		}
		return r.cursor, anchor
	}
	return r.cursor, r.cursor
}

// copy takes the selected lines as shown, or else the cursor's message as written.
func (r *reader) copy() {
	if r.anchor == nil {
		r.ctx.Copy(r.entries[r.cursor.entry].Text)
		return
	}
	var lines []string
	from, to := r.selection()
	for at := from; ; at = r.step(at, 1) {
		lines = append(lines, r.plainLine(at))
		if at == to {
			break
		}
	}
	r.anchor = nil
	r.ctx.Copy(strings.Join(lines, "\n"))
}

// plainLine returns a line without its styles, its indent and a code block's bar.
func (r *reader) plainLine(at position) string {
	line := r.lines(at.entry)[at.line]
	line = ansi.Strip(ansi.TruncateLeft(line, entryIndent, ""))
	return strings.TrimPrefix(line, r.ctx.Styles.Glyphs.Frame.Vertical+" ")
}

func (r *reader) Draw(width, height int) views.Page {
	const margins = 3 // the cursor's column, and a space at each side
	s := r.ctx.Styles
	page := views.Page{
		Title: s.Dots(resume.Title(r.session), r.session.Agent),
		Width: min(width, maxWidth),
		Hints: r.hints(),
	}
	if r.typing {
		height--
	}
	page.Lines = r.Pager.Draw(page.Width-margins, height)
	if len(r.entries) > 0 && r.failure == nil {
		r.markSelection(page.Lines, page.Width)
		page.Note = r.note()
	}
	if r.typing {
		field, cursor := r.search.Line(s, "search", 0, len(page.Lines), page.Width)
		page.Lines = append(page.Lines, field)
		page.Cursor = cursor
	}
	return page
}

// markSelection turns the pager's lines into rows, and shades the selected ones.
func (r *reader) markSelection(lines []string, width int) {
	from, to := r.selection()
	at := r.top
	for i, line := range lines {
		selected := !at.before(from) && !to.before(at)
		lines[i] = r.ctx.Styles.Row(" "+line, width, selected)
		next := r.step(at, 1)
		if next == at {
			return // The conversation ends here.
		}
		at = next
	}
}

func (r *reader) note() string {
	if r.finding && r.job.Busy() {
		return "searching" + r.ctx.Styles.Glyphs.Ellipsis
	}
	parts := []string{widget.Age(r.entries[r.cursor.entry].Time)}
	if r.excerpt.All {
		parts = append(parts, "with rewinds and subagents")
	}
	if n := r.excerpt.Session.Messages; n > 0 {
		parts = append(parts, plain.Count(n, "message"))
	}
	return r.ctx.Styles.Dots(parts...)
}

func (r *reader) hints() []widget.Hint {
	switch {
	case r.typing:
		return []widget.Hint{{Key: "enter", Does: "find"}, {Key: "esc", Does: "back"}}
	case r.anchor != nil:
		return []widget.Hint{{Key: "y", Does: "copy these lines"}, {Key: "esc", Does: "cancel"}}
	}
	resumes := "resume"
	if _, open := resume.Pane(r.ctx, r.session); open {
		resumes = "go to pane"
	}
	hints := []widget.Hint{
		{Key: "/", Does: "search"},
		{Key: "enter", Does: "unfold"},
		{Key: "y", Does: "copy"},
		{Key: "esc", Does: "close"},
		{Key: "r", Does: resumes},
		{Key: "v", Does: "select"},
		{Key: "[ ]", Does: "prompts"},
		{Key: "tab", Does: "unfold all"},
		{Key: "g G", Does: "ends"},
		{Key: "f", Does: "fork"},
		{Key: "a", Does: "subagents"},
	}
	forks := widget.Hint{Key: "F", Does: "fork from here"}
	isOnPrompt := len(r.entries) > 0 && r.entries[r.cursor.entry].Number > 0
	if isOnPrompt {
		hints = slices.Insert(hints, 0, forks)
	} else {
		hints = append(hints, forks)
	}
	if r.query != "" {
		hints = append([]widget.Hint{{Key: "n N", Does: "matches"}}, hints...)
	}
	return hints
}
