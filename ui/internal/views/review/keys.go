package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/dialogs"
	"github.com/hailmux/hailmux/ui/internal/views/land"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A binding is something that the person can do. The menu shows its first key, if it has help.
type binding struct {
	keys []string
	help string
	run  func() tea.Cmd
	// commits is set if it changes files or prompts the agent without asking.
	commits bool
}

// press runs a binding for the message that chose it.
func (b binding) press(ctx *views.Context, msg tea.Msg) tea.Cmd {
	if b.commits {
		return dialogs.IfMeant(ctx, msg, b.help, b.run)
	}
	return b.run()
}

func (r *review) bindings() []binding {
	var all []binding
	add := func(help string, run func() tea.Cmd, keys ...string) {
		all = append(all, binding{keys: keys, help: help, run: run})
	}
	addCommitting := func(help string, run func() tea.Cmd, keys ...string) {
		all = append(all, binding{keys: keys, help: help, run: run, commits: true})
	}
	onPage := func(do func(p *page)) func() tea.Cmd {
		return func() tea.Cmd {
			if r.page != nil {
				do(r.page)
			}
			return nil
		}
	}
	add("comment, or edit this comment", r.beginComment, "c", "enter")
	add("select lines to comment on", onPage((*page).toggleSelection), "v")
	add("delete this comment", r.deleteComment, "x")
	addCommitting("send all comments to the agent", r.sendComments, "S")
	add("mark the file as viewed", r.toggleViewed, "space")
	add("open this line in your editor", r.edit, "e")
	add("revert this hunk", r.askToRevert, "U")
	add("undo the turn on show", r.askToUndo, "u")
	addCommitting("redo the last undo or revert", func() tea.Cmd { return r.redo(false) }, "R")
	add("land the work: merge or push", r.openLand, "m", "M")
	add("go to the pane", r.goToPane, "p")
	add("next scope; 1 to 4 pick one", func() tea.Cmd { return r.setScope((r.scope + 1) % scopeCount) }, "t")
	add("earlier turn", func() tea.Cmd { return r.stepTurn(-1) }, "<", ",")
	add("later turn", func() tea.Cmd { return r.stepTurn(1) }, ">", ".")
	add("search all files", r.beginSearch, "/")
	add("next match; N goes back", func() tea.Cmd { return r.findNext(1) }, "n")
	add("next file; shift+tab goes back", func() tea.Cmd { return r.selectFile(r.files.Index + 1) }, "tab", "right", "l")
	add("next hunk; [ goes back", func() tea.Cmd { return r.seekHunk(1) }, "]")
	add("next page; b goes back", onPage(func(p *page) { p.scroll(p.height) }), "f", "pgdown")
	add("read the changes again", r.refresh, "r")

	for s := range scopeCount {
		add("", func() tea.Cmd { return r.setScope(s) }, scopeKey(s))
	}
	add("", func() tea.Cmd { return r.findNext(-1) }, "N")
	add("", func() tea.Cmd { return r.selectFile(r.files.Index - 1) }, "shift+tab", "left", "h")
	add("", func() tea.Cmd { return r.seekHunk(-1) }, "[")
	add("", onPage(func(p *page) { p.scroll(-p.height) }), "b", "pgup")
	add("", onPage(func(p *page) { p.scroll(p.height / 2) }), "ctrl+d")
	add("", onPage(func(p *page) { p.scroll(-p.height / 2) }), "ctrl+u")
	add("", onPage(func(p *page) { p.move(1) }), "j", "down", "ctrl+n")
	add("", onPage(func(p *page) { p.move(-1) }), "k", "up", "ctrl+p")
	add("", onPage(func(p *page) { p.jump(position{line: aboveFile}) }), "g", "home")
	add("", onPage(func(p *page) { p.jump(p.last()) }), "G", "end")
	add("", r.openMenu, "?")
	add("", r.back, "esc")
	add("", r.leave, "q")
	return all
}

func scopeKey(s scope) string { return string(rune('1' + s)) }

func (r *review) runKey(key string, msg tea.Msg) tea.Cmd {
	for _, b := range r.bindings() {
		if slices.Contains(b.keys, key) {
			return b.press(r.ctx, msg)
		}
	}
	return nil
}

// seekHunk goes on to another file after the last hunk, and before the first.
func (r *review) seekHunk(by int) tea.Cmd {
	if r.page != nil && r.page.seekHunk(by) {
		return nil
	}
	return r.selectFile(r.files.Index + by)
}

// back ends a selection, or else a search, or else the review.
func (r *review) back() tea.Cmd {
	switch {
	case r.isSelecting():
		r.page.anchor = nil
	case r.search.pattern != nil:
		r.search.clear()
	default:
		return r.leave()
	}
	return nil
}

func (r *review) openLand() tea.Cmd {
	r.ctx.Open(land.New(r.ctx, r.pane))
	return nil
}

func (r *review) goToPane() tea.Cmd {
	r.ctx.Jump(r.pane.ID)
	return nil
}

func (r *review) leave() tea.Cmd {
	r.ctx.Close(r)
	return nil
}

func (r *review) isSelecting() bool { return r.page != nil && r.page.anchor != nil }

func (r *review) hints() []widget.Hint {
	var hints []widget.Hint
	add := func(key, does string) { hints = append(hints, widget.Hint{Key: key, Does: does}) }
	switch turn := r.shownTurn(); {
	case r.draft.isOpen:
		add("enter", "save")
		add("^J", "new line")
		add("esc", "back")
	case r.search.isOpen:
		add("enter", "find")
		add("esc", "cancel")
	case r.isSelecting():
		add("c", "comment on these lines")
		add("esc", "cancel")
	case r.page == nil:
		add("t", "scope")
		add("r", "refresh")
		add("?", "all keys")
		add("esc", "close")
	case r.selectedComment() != nil:
		add("c", "edit")
		add("x", "delete")
		add("S", "send all")
		add("?", "all keys")
		add("esc", "close")
	case r.search.pattern != nil:
		add("n", "next match")
		add("N", "previous")
		add("c", "comment")
		add("?", "all keys")
		add("esc", "end the search")
	default:
		add("c", "comment")
		add("space", "viewed")
		if turn != nil && turn.Undone {
			add("R", "redo")
		} else if turn != nil {
			add("u", "undo turn")
		} else {
			add("m", "land")
		}
		add("?", "all keys")
		add("v", "select")
		add("/", "search")
		add("e", "edit")
		add("U", "revert hunk")
		add("tab", "next file")
		add("t", "scope")
		add("esc", "close")
	}
	return hints
}
