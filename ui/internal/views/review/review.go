// Package review is the screen on which a person reads a pane's changes and acts on them.
//
//	review.go    the view, and the list of files that it keeps up to date
//	scope.go     which changes are on show
//	patch.go     reading the selected file's patch, and having it coloured
//	page.go      one file's patch with its comments, and the cursor in it
//	keys.go      what each key does; menu.go lists them
//	mouse.go     clicks, drags and the wheel
//	comments.go  writing and sending comments; place.go finds their lines again
//	viewed.go    marks on files, and the end of a review
//	search.go    finding text in all the files
//	restore.go   undo, redo and reverting a hunk
//	editor.go    opening a file in the person's editor
//	writes.go    the calls that change something, kept in order
//	draw.go      the picture; header.go has its top lines
package review

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

type review struct {
	ctx  *views.Context
	pane api.Pane

	scope  scope  // the one that was asked for, which may not be on show yet
	turnID string // of the turn scope; "" for the latest

	listing  *listing // nil until first read
	comments []api.Comment
	// elsewhere are the files that have comments but no changes in this scope. They end the list.
	elsewhere []api.ChangedFile
	files     widget.List
	page      *page // nil if no file is on show

	draft  draft
	search search
	writes writes

	listingJob, patchJob, colourJob, editorJob views.Job

	// These are as of the last picture.
	buttons widget.Buttons[string] // in the header, each for a key
	split   widget.Split
	press   *press // the mouse button that is down
}

// New returns the review of a pane's changes.
func New(ctx *views.Context, pane api.Pane) views.View {
	return &review{ctx: ctx, pane: pane, scope: everything}
}

func (r *review) Init() tea.Cmd { return r.refresh() }

// Close ends the reading. What the person has changed is still stored, and so is a comment
// that is being typed, since the prefix closes the view without asking.
func (r *review) Close() {
	if r.draft.isOpen && strings.TrimSpace(r.draft.field.Value()) != "" {
		save := r.saveDraft()
		go save() // After a detach, the main screen runs no more commands.
	}
	for _, job := range []*views.Job{&r.listingJob, &r.patchJob, &r.colourJob, &r.editorJob, &r.search.job} {
		job.Stop()
	}
}

func (r *review) Update(msg tea.Msg) tea.Cmd {
	command := r.route(msg)
	return tea.Batch(command, r.colour())
}

func (r *review) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(r)
	case views.PanesMsg:
		return r.followPane()
	case tea.MouseMsg:
		return r.mouse(msg)
	}
	switch {
	case r.draft.isOpen:
		return r.typeComment(msg)
	case r.search.isOpen:
		return r.typeSearch(msg)
	}
	return r.runKey(widget.KeyName(msg), msg)
}

func (r *review) refresh() tea.Cmd { return tea.Batch(r.loadListing(), r.loadComments()) }

// followPane reads the changes again when the pane may have made more, and closes with the pane.
func (r *review) followPane() tea.Cmd {
	now, open := r.ctx.Pane(r.pane.ID)
	if !open {
		return r.leave()
	}
	before := r.pane
	r.pane = now
	if views.Progress(now) == views.Progress(before) {
		return nil
	}
	return r.loadListing()
}

func (r *review) changedFiles() []api.ChangedFile {
	if r.listing == nil {
		return nil
	}
	return r.listing.Files
}

func (r *review) fileCount() int { return len(r.changedFiles()) + len(r.elsewhere) }

// file returns an item of the list, or a zero file past its end.
func (r *review) file(index int) api.ChangedFile {
	changed := r.changedFiles()
	switch {
	case index < len(changed):
		return changed[index]
	case index < r.fileCount():
		return r.elsewhere[index-len(changed)]
	}
	return api.ChangedFile{}
}

func isChanged(file api.ChangedFile) bool { return file.Status != "" }

func isSameChange(a, b api.ChangedFile) bool {
	return a.Path == b.Path && a.Before == b.Before && a.After == b.After
}

// show takes new files or comments, with the cursor on the same file if that is still listed.
func (r *review) show(l *listing, comments []api.Comment) tea.Cmd {
	selected := r.file(r.files.Index).Path
	r.listing = l
	r.comments = comments
	if l == nil {
		return nil
	}
	r.elsewhere = commentedElsewhere(comments, l.Files)
	r.files.SetCount(r.fileCount())
	r.selectPath(selected)
	if r.page != nil {
		r.page.setComments(comments)
	}
	return r.loadPatch()
}

func (r *review) selectPath(path string) (found bool) {
	for i := range r.fileCount() {
		if r.file(i).Path == path {
			r.files.Index = i
			return true
		}
	}
	return false
}

func commentedElsewhere(comments []api.Comment, changed []api.ChangedFile) (files []api.ChangedFile) {
	var paths []string
	for _, comment := range comments {
		paths = append(paths, comment.Path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if !slices.ContainsFunc(changed, func(file api.ChangedFile) bool { return file.Path == path }) {
			files = append(files, api.ChangedFile{Path: path})
		}
	}
	return files
}

func (r *review) selectFile(index int) tea.Cmd {
	r.files.Index = widget.Clamp(index, 0, r.fileCount()-1)
	return r.loadPatch()
}
