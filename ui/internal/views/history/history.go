// Package history is the view that finds past sessions as a person types.
// history.go searches and takes keys, export.go saves a session, and draw.go draws.
package history

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// lookahead is how many sessions are asked for beyond those on show. Each costs
// a read of its transcript, so a key pays for little more than it shows.
const lookahead = 3

// firstPage is asked for before the size is known, and fills a tall terminal.
const firstPage = 64

type history struct {
	ctx       *views.Context
	project   string
	worktrees []string // of the project

	field      widget.Field
	everywhere bool
	agent      string
	hidden     bool // show archived and scripted sessions too
	limit      int

	found   found
	failure error
	current bool            // found answers what is typed
	stale   bool            // the index changed during a search
	early   tea.KeyPressMsg // an action that came before the results did
	search  views.Job
	news    views.Job

	list    widget.List
	preview *reader.Pager
	shown   previewed
	split   widget.Split
	scopeAt int // the column where the filters begin
}

// found is the answer to a search.
type found struct {
	api.SearchResults
	query   string
	rows    map[rowKey][]string // as they were drawn
	widened bool                // the project had nothing, so these are from all projects
}

type previewed struct {
	ref   api.SessionRef
	at    api.Position
	query string
}

// New returns the history view, on the focused pane's project or the client's.
func New(ctx *views.Context) views.View {
	h := &history{ctx: ctx, limit: firstPage, list: widget.List{ItemHeight: 2}}
	h.field.Placeholder = `words, "a phrase", agent:, branch:, since:7d`
	if pane, ok := ctx.Pane(ctx.Focused); ok && pane.Project != "" {
		h.project = pane.Project
	} else {
		h.project = git.Project(ctx.Dir)
	}
	h.worktrees = git.Worktrees(h.project)
	h.preview = reader.NewPager(ctx, h)
	return h
}

func (h *history) Init() tea.Cmd {
	return tea.Batch(h.ask(false), views.Listen(h.ctx, h, &h.news, api.HistoryChanges, h.refresh))
}

func (h *history) Close() {
	h.news.Stop()
	h.search.Stop()
}

// restart searches anew, from the top of the list.
func (h *history) restart() tea.Cmd {
	h.limit, h.current = cmp.Or(h.list.Shown(), firstPage)+lookahead, false
	return h.ask(true)
}

// refresh asks again without cancelling, so that a busy index cannot starve a search.
func (h *history) refresh() tea.Cmd {
	if h.stale = h.search.Busy(); h.stale {
		return nil
	}
	return h.ask(false)
}

// ask searches. In a hurry, it settles for the first rows of a slow search.
func (h *history) ask(hurry bool) tea.Cmd {
	query := api.Query{Text: h.field.Value(), Typing: true, Hurry: hurry, Agent: h.agent, Archived: h.hidden, SkipScripted: !h.hidden, Limit: h.limit}
	if !h.everywhere {
		query.Cwd, query.Also = h.project, h.worktrees
	}
	caller := h.ctx.Caller
	return views.Start(h.ctx, h, &h.search, func(ctx context.Context) (f found, err error) {
		f.SearchResults, err = api.HistorySearch.Call(ctx, caller, api.SearchParams{Query: query})
		if f.widened = err == nil && len(f.Sessions) == 0 && !f.Partial && query.Cwd != ""; f.widened {
			query.Cwd, query.Also = "", nil
			f.SearchResults, err = api.HistorySearch.Call(ctx, caller, api.SearchParams{Query: query})
		}
		return f, err
	}, h.take)
}

// take shows results. Unless the query changed, nothing moves under the cursor.
func (h *history) take(f found, err error) (cmd tea.Cmd) {
	if f.Partial && len(f.Sessions) == 0 {
		return h.ask(false)
	}
	if !h.current {
		h.list.Index = 0
	} else if len(h.found.Sessions) > 0 {
		h.list.Index = pin(f.Sessions, h.found.Sessions[:h.list.Index+1])
	}
	f.query, f.rows = h.query(), map[rowKey][]string{}
	h.found, h.failure, h.current = f, err, true
	h.list.SetCount(len(f.Sessions))
	if h.stale || f.Partial {
		cmd = h.refresh()
	}
	key := h.early
	h.early = tea.KeyPressMsg{}
	return tea.Batch(cmd, h.act(key))
}

// pin moves the sessions that lay down to the cursor to the front, in the order
// that they had, and returns the place of the last.
func pin(sessions, upToCursor []api.Session) (cursor int) {
	places := make(map[api.SessionRef]int, len(upToCursor))
	for i, s := range upToCursor {
		places[s.Ref()] = i - len(upToCursor) // before the others, which get 0
	}
	slices.SortStableFunc(sessions, func(a, b api.Session) int { return places[a.Ref()] - places[b.Ref()] })
	for cursor < len(sessions) && places[sessions[cursor].Ref()] < -1 {
		cursor++
	}
	return cursor
}

func (h *history) selected() (api.Session, bool) {
	if h.list.Index >= len(h.found.Sessions) {
		return api.Session{}, false
	}
	return h.found.Sessions[h.list.Index], true
}

func (h *history) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case views.ResultMsg:
		cmd = msg.Apply(h)
	case tea.MouseMsg:
		cmd = h.point(msg)
	case tea.KeyPressMsg:
		cmd = h.press(msg)
	case tea.PasteMsg:
		h.field.Update(msg)
		cmd = h.restart()
	}
	return tea.Batch(cmd, h.follow())
}

// follow keeps the preview on the selected session, and the list ahead of the cursor.
func (h *history) follow() (cmd tea.Cmd) {
	session, ok := h.selected()
	if !ok || !h.current {
		return nil
	}
	if want := (previewed{session.Ref(), session.At, h.found.query}); want != h.shown {
		h.shown, cmd = want, h.preview.Show(session, want.query)
	}
	if needed := max(h.list.Index+1, h.list.Shown()) + lookahead; h.found.Next != "" && needed > h.limit {
		h.limit = 2 * needed
		cmd = tea.Batch(cmd, h.ask(false))
	}
	return cmd
}

func (h *history) query() string { return strings.TrimSpace(h.field.Value()) }

func (h *history) point(msg tea.MouseMsg) tea.Cmd {
	at := image.Pt(msg.Mouse().X, msg.Mouse().Y)
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if at.In(h.split.Detail) {
			return h.preview.Scroll(widget.Wheel(msg))
		}
		h.list.Update(msg)
	case tea.MouseClickMsg:
		switch was := h.list.Index; {
		case at.Y == 0 && at.X >= h.scopeAt:
			return h.press(tea.KeyPressMsg{Code: tea.KeyTab})
		case at.In(h.split.Detail):
			return h.act(tea.KeyPressMsg{Code: 'r', Mod: tea.ModCtrl})
		case at.In(h.split.List) && h.list.Click(at.Y-h.split.List.Min.Y) && h.list.Index == was:
			return h.act(tea.KeyPressMsg{Code: tea.KeyEnter})
		}
	}
	return nil
}

func (h *history) press(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "esc":
		h.ctx.Close(h)
		return nil
	case "tab":
		h.everywhere = !h.everywhere
	case "shift+tab":
		names := append(h.ctx.Config.Agents.Names(), "")
		h.agent = names[(slices.Index(names, h.agent)+1)%len(names)]
	case "ctrl+t":
		h.hidden = !h.hidden
	case "enter", "ctrl+f", "ctrl+r", "ctrl+s", "ctrl+x", "ctrl+y":
		return h.act(key)
	default:
		if h.list.Update(key) || !h.field.Update(key) {
			return nil
		}
	}
	h.early = tea.KeyPressMsg{}
	return h.restart()
}

// act does something with the selected session, once the list answers the query.
func (h *history) act(key tea.KeyPressMsg) tea.Cmd {
	if !h.current || len(h.found.Sessions) == 0 && len(h.found.Pending) > 0 {
		h.early = key
		return nil
	}
	session, ok := h.selected()
	if !ok {
		return nil
	}
	switch key.String() {
	case "enter", "ctrl+f":
		resume.Session(h.ctx, session, key.Code != tea.KeyEnter)
	case "ctrl+r":
		h.ctx.Open(reader.New(h.ctx, session, h.query()))
	case "ctrl+s":
		return export(h.ctx, session)
	case "ctrl+x":
		return h.archive(session)
	case "ctrl+y":
		h.ctx.Copy(session.ID)
	}
	return nil
}

func (h *history) archive(session api.Session) tea.Cmd {
	params := api.ArchiveParams{SessionRef: session.Ref(), Archived: !session.Archived}
	return views.Ask(h.ctx, h, new(views.Job), api.HistoryArchive, params, func(_ api.Nothing, err error) tea.Cmd {
		if err != nil {
			h.ctx.Fail(err)
		} else if params.Archived {
			h.ctx.Toast("Archived. Ctrl+T shows archived sessions.")
		}
		return h.refresh()
	})
}
