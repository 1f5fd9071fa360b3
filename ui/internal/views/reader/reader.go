// Package reader shows a conversation, past or live, with Markdown rendered and
// tool calls folded. pager.go is a window on the conversation, which the history
// view borrows as its preview; entry.go lays out a message; reader.go adds the
// cursor, search and copying.
package reader

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// widest keeps lines short enough to read.
const widest = 120

type reader struct {
	*Pager
	session  api.Session
	news     views.Job
	progress string // of the remote pane that has it open, as last seen

	typing   bool
	search   widget.Field
	backward bool
	anchor   *entry // where a selection began
	anchorAt int
}

// New opens a session where a search for query matched it, or else at its end.
func New(ctx *views.Context, session api.Session, query string) views.View {
	return newReader(ctx, session, query)
}

// Live opens the conversation of an agent's pane at its end, perhaps to search it.
func Live(ctx *views.Context, pane api.Pane, search bool) views.View {
	session := api.Session{Host: pane.Host, Agent: string(pane.Agent), ID: string(pane.SessionID), Title: cmp.Or(pane.Title, api.NullString(pane.Name))}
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
	return tea.Batch(r.Show(r.session, r.query), views.Listen(r.ctx, r, &r.news, api.HistoryChanges, func() tea.Cmd {
		r.grown = true
		return nil
	}))
}

func (r *reader) Close() {
	r.news.Stop()
	r.job.Stop()
}

func (r *reader) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case views.ResultMsg:
		cmd = msg.Apply(r)
		r.settle()
	case views.PanesMsg: // the index of another host tells nobody here of its changes
		if pane, open := resume.Pane(r.ctx, r.session); open && pane.Host != "" && progress(pane) != r.progress {
			r.progress, r.grown = progress(pane), true
		}
	case tea.MouseWheelMsg:
		cmd = r.Scroll(widget.Wheel(msg))
	case tea.MouseClickMsg:
		if len(r.entries) > 0 && msg.Y >= 0 && msg.Y < r.height {
			r.anchor = nil
			r.moveTo(r.step(r.top, msg.Y))
			r.toggle()
		}
	case tea.PasteMsg:
		if r.typing {
			r.search.Update(msg)
		}
	case tea.KeyPressMsg:
		if r.typing {
			cmd = r.write(msg)
		} else if !r.move(msg.String()) {
			cmd = r.act(msg.String())
		}
	}
	return tea.Batch(cmd, r.fill())
}

// progress changes when a pane's conversation has gone on.
func progress(p api.Pane) string { return fmt.Sprint(p.State, p.Since, p.Tool, p.LastMessage) }

// move handles the keys of less and vi, and reports whether key was one.
func (r *reader) move(key string) bool {
	switch key {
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
		return false
	}
	return true
}

func (r *reader) act(key string) tea.Cmd {
	switch {
	case key == "esc" && r.anchor != nil:
		r.anchor = nil
	case key == "esc" || key == "q":
		r.ctx.Close(r)
	case len(r.entries) == 0:
	case key == "g" || key == "home":
		return r.open(api.Window{At: api.PositionStart, All: r.extent.All})
	case key == "G" || key == "end":
		return r.open(api.Window{All: r.extent.All})
	case key == "/" || key == "?":
		r.typing, r.backward = true, key == "?" || r.cursor == r.last()
		r.search.SetValue("")
	case key == "n" || key == "N":
		return r.find(r.backward == (key == "n"))
	case key == "enter":
		r.toggle()
	case key == "tab":
		r.unfold = !r.unfold
		for _, e := range r.entries {
			e.setOpen(r.unfold)
		}
		r.relayout()
	case key == "a":
		return r.open(api.Window{At: r.entries[r.cursor.entry].At, All: !r.extent.All})
	case key == "v":
		r.anchor, r.anchorAt = r.entries[r.cursor.entry], r.cursor.line
	case key == "y":
		r.copy()
	case key == "r" || key == "f":
		resume.Session(r.ctx, r.session, key == "f")
	}
	return nil
}

func (r *reader) seekPrompt(by int) {
	for i := r.cursor.entry + by; 0 <= i && i < len(r.entries); i += by {
		if r.entries[i].Kind == api.MessagePrompt || i == 0 || i == len(r.entries)-1 {
			r.top = spot{i, 0}
			r.moveTo(r.step(r.top, 1))
			return
		}
	}
}

func (r *reader) toggle() {
	e := r.entries[r.cursor.entry]
	e.setOpen(!e.open)
	r.relayout()
}

func (r *reader) write(key tea.KeyPressMsg) tea.Cmd {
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
	window := api.Window{Find: r.query, Backward: backward, All: r.extent.All}
	if len(r.entries) == 0 {
		return r.open(window)
	}
	window.At = r.entries[r.cursor.entry].At
	if r.seek(backward, window.At) {
		r.moveTo(r.cursor)
		return nil
	}
	if next := r.nextRecord(r.cursor.entry); !backward && next < len(r.entries) {
		window.At = r.entries[next].At
	} else if !backward {
		window.At = r.extent.End
	}
	return r.open(window)
}

// selection returns the ends of the selected lines; with none, both are the cursor.
func (r *reader) selection() (from, to spot) {
	for i, e := range r.entries {
		if e != r.anchor {
			continue
		}
		anchor := spot{i, min(r.anchorAt, len(r.lines(i))-1)}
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
	for at, to := r.selection(); ; at = r.step(at, 1) {
		line := ansi.Strip(ansi.TruncateLeft(r.lines(at.entry)[at.line], 2, ""))
		lines = append(lines, strings.TrimPrefix(line, r.ctx.Styles.Glyphs.Frame.Vertical+" "))
		if at == to {
			break
		}
	}
	r.anchor = nil
	r.ctx.Copy(strings.Join(lines, "\n"))
}

func (r *reader) Draw(width, height int) views.Page {
	s := r.ctx.Styles
	page := views.Page{Title: s.Dots(resume.Title(r.session), r.session.Agent), Width: min(width, widest), Hints: r.hints()}
	if r.typing {
		height--
	}
	page.Lines = r.Pager.Draw(page.Width-3, height)
	if len(r.entries) > 0 && r.failure == nil {
		from, to := r.selection()
		for i, at, last := 0, r.top, false; i < len(page.Lines) && !last; i++ {
			page.Lines[i] = s.Row(" "+page.Lines[i], page.Width, !at.before(from) && !to.before(at))
			next := r.step(at, 1)
			at, last = next, next == at
		}
		page.Note = r.note()
	}
	if r.typing {
		var field string
		field, page.Cursor = r.search.Line(s, "search", 0, len(page.Lines), page.Width)
		page.Lines = append(page.Lines, field)
	}
	return page
}

func (r *reader) note() string {
	if r.finding && r.job.Busy() {
		return "searching" + r.ctx.Styles.Glyphs.Ellipsis
	}
	parts := []string{prose.Age(r.entries[r.cursor.entry].Time)}
	if r.extent.All {
		parts = append(parts, "with rewinds and subagents")
	}
	if n := r.extent.Session.Messages; n > 0 {
		parts = append(parts, widget.Count(n, "message"))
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
		{Key: "/", Does: "search"}, {Key: "enter", Does: "unfold"}, {Key: "y", Does: "copy"}, {Key: "esc", Does: "close"},
		{Key: "r", Does: resumes}, {Key: "v", Does: "select"}, {Key: "[ ]", Does: "prompts"}, {Key: "tab", Does: "unfold all"},
		{Key: "g G", Does: "ends"}, {Key: "f", Does: "fork"}, {Key: "a", Does: "subagents"},
	}
	if r.query != "" {
		hints = append([]widget.Hint{{Key: "n N", Does: "matches"}}, hints...)
	}
	return hints
}
