// Package history is the view that finds past sessions as a person types.
// history.go takes keys and acts on a session, search.go keeps the list in step
// with the query, export.go saves a session, delete.go deletes one, and draw.go draws.
package history

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/handoff"
	"github.com/hailmux/hailmux/ui/internal/views/reader"
	"github.com/hailmux/hailmux/ui/internal/views/resume"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

type history struct {
	ctx       *views.Context
	project   string
	worktrees []string // of the project

	// These make up the query.
	field      widget.Field
	everywhere bool
	agent      string
	withHidden bool // archived and scripted sessions show too
	limit      int

	found        found
	failure      error
	current      bool   // found answers what is typed
	indexChanged bool   // during the search that is running
	earlyAction  action // one that came before the results did, or nil
	searching    views.Job
	listening    views.Job
	planning     views.Job // what a deletion would remove

	list        widget.List
	preview     *reader.Pager
	previewed   previewed
	split       widget.Split
	scopeColumn int // where the filters begin on the first line
}

// An action is done to the selected session.
type action func(api.Session) tea.Cmd

// previewed is what the preview was last asked to show.
type previewed struct {
	ref   api.SessionRef
	at    api.Position
	query string
}

// New returns the history view, on the focused pane's project or the client's.
func New(ctx *views.Context) views.View {
	h := &history{ctx: ctx, limit: firstPage, list: widget.List{ItemHeight: itemLines}}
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
	return tea.Batch(h.search(), views.Listen(h.ctx, h, &h.listening, api.HistoryChanges, h.refresh))
}

func (h *history) Close() {
	h.listening.Stop()
	h.searching.Stop()
	h.planning.Stop()
}

func (h *history) query() string { return strings.TrimSpace(h.field.Value()) }

func (h *history) selected() (api.Session, bool) {
	if h.list.Index >= len(h.found.Sessions) {
		return api.Session{}, false
	}
	return h.found.Sessions[h.list.Index], true
}

func (h *history) Update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case views.ResultMsg:
		cmd = msg.Apply(h)
	case tea.MouseWheelMsg:
		cmd = h.wheel(msg)
	case tea.MouseClickMsg:
		cmd = h.click(image.Pt(msg.X, msg.Y))
	case tea.KeyPressMsg:
		cmd = h.press(msg)
	case tea.PasteMsg:
		cmd = h.edit(msg)
	}
	return tea.Batch(cmd, h.updatePreview(), h.searchAhead())
}

// updatePreview keeps the preview on the selected session.
func (h *history) updatePreview() tea.Cmd {
	session, ok := h.selected()
	if !ok || !h.current {
		return nil
	}
	want := previewed{ref: session.Ref(), at: session.At, query: h.found.wordsToMark(session)}
	if want == h.previewed {
		return nil
	}
	h.previewed = want
	return h.preview.Show(session, want.query)
}

func (h *history) wheel(msg tea.MouseWheelMsg) tea.Cmd {
	if image.Pt(msg.X, msg.Y).In(h.split.Detail) {
		return h.preview.Scroll(widget.WheelLines(msg))
	}
	h.list.Update(msg)
	return nil
}

// click selects a session. On the selected one, it resumes it.
func (h *history) click(at image.Point) tea.Cmd {
	if at.Y == 0 && at.X >= h.scopeColumn {
		return h.toggleScope()
	}
	if at.In(h.split.Detail) {
		return h.act(h.read)
	}
	index, found := h.list.ItemAt(at.Y - h.split.List.Min.Y)
	if !found || !at.In(h.split.List) {
		return nil
	}
	if index == h.list.Index {
		return h.act(h.resume)
	}
	h.list.Index = index
	return nil
}

func (h *history) press(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "esc":
		h.ctx.Close(h)
		return nil
	case "tab":
		return h.toggleScope()
	case "shift+tab":
		names := append(h.agentsWithHistory(), "")
		h.agent = names[(slices.Index(names, h.agent)+1)%len(names)]
		return h.searchAnew()
	case "ctrl+t":
		h.withHidden = !h.withHidden
		return h.searchAnew()
	case "enter":
		return h.act(h.resume)
	case "ctrl+f":
		return h.act(h.fork)
	case "ctrl+o":
		return h.act(h.handOff)
	case "ctrl+r":
		return h.act(h.read)
	case "ctrl+s":
		return h.act(h.export)
	case "ctrl+x":
		return h.act(h.archive)
	case "ctrl+d":
		return h.act(h.delete)
	case "ctrl+y":
		return h.act(h.copyID)
	}
	h.list.Update(key)
	return h.edit(key)
}

func (h *history) edit(msg tea.Msg) tea.Cmd {
	changed := h.field.Update(msg)
	if !changed {
		return nil
	}
	return h.searchAnew()
}

func (h *history) toggleScope() tea.Cmd {
	h.everywhere = !h.everywhere
	return h.searchAnew()
}

// act does something with the selected session, once the list answers the query.
func (h *history) act(do action) tea.Cmd {
	awaitsHosts := len(h.found.Sessions) == 0 && len(h.found.Pending) > 0
	if !h.current || awaitsHosts {
		h.earlyAction = do
		return nil
	}
	session, ok := h.selected()
	if !ok {
		return nil
	}
	return do(session)
}

func (h *history) resume(session api.Session) tea.Cmd {
	resume.Session(h.ctx, session, false)
	return nil
}

func (h *history) fork(session api.Session) tea.Cmd {
	resume.Session(h.ctx, session, true)
	return nil
}

func (h *history) handOff(session api.Session) tea.Cmd {
	handoff.Session(h.ctx, session)
	return nil
}

func (h *history) read(session api.Session) tea.Cmd {
	h.ctx.Open(reader.New(h.ctx, session, h.found.wordsToMark(session)))
	return nil
}

func (h *history) copyID(session api.Session) tea.Cmd {
	h.ctx.Copy(session.ID)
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

// agentsWithHistory names the agents by which the list can be narrowed.
func (h *history) agentsWithHistory() (names []string) {
	for _, a := range h.ctx.Config.Agents.Offered(h.ctx.Env) {
		if len(a.Transcripts.Trees) > 0 {
			names = append(names, a.Name)
		}
	}
	return names
}
