// Package changes shows the git diff of a pane's folder by file, and sends a
// comment on a line to the pane's agent. changes.go loads the diff and moves in
// it, comment.go sends comments, and draw.go draws.
package changes

import (
	"fmt"
	"image"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// These kinds of a patch's line are treated apart.
const (
	hunkHeader  = "@"
	removedLine = "-"
)

type changes struct {
	ctx  *views.Context
	pane api.Pane

	all     *api.Changes // nil until first read
	failure error
	files   widget.List
	listing views.Job

	file      api.ChangedFile // whose patch is on show
	patch     api.Patch
	rows      []row // the patch, wrapped
	wrapWidth int   // what rows are wrapped to, or 0 if they are out of date
	cursor    widget.List
	diffing   views.Job

	typing    bool
	comment   widget.Field
	commented map[place]bool

	split widget.Split
}

// row is a line of the screen that shows all or part of a patch's line.
type row struct {
	line  int  // the index in the patch
	first bool // it holds the start of that line
	text  string
}

// New returns the changes in a pane's folder.
func New(ctx *views.Context, pane api.Pane) views.View {
	return &changes{ctx: ctx, pane: pane, comment: widget.Field{Multiline: true}, commented: map[place]bool{}}
}

func (c *changes) Init() tea.Cmd { return c.loadFiles() }

func (c *changes) loadFiles() tea.Cmd {
	return views.Ask(c.ctx, c, &c.listing, api.PaneChanges, api.ChangesParams{Pane: c.pane.ID}, c.takeFiles)
}

// takeFiles shows a new list, with the cursor on the same file if that is still in it.
func (c *changes) takeFiles(all api.Changes, err error) tea.Cmd {
	if c.typing {
		return nil // The line under a comment must stay.
	}
	selected := c.selectedFile()
	c.all = &all
	c.failure = err
	c.files.SetCount(len(all.Files))
	if i := slices.IndexFunc(all.Files, func(f api.ChangedFile) bool { return f.Path == selected.Path }); i >= 0 {
		c.files.Index = i
	}
	return c.loadPatch()
}

// selectedFile returns the file under the list's cursor, whose patch may not be on show yet.
func (c *changes) selectedFile() api.ChangedFile {
	if c.all == nil || len(c.all.Files) == 0 {
		return api.ChangedFile{}
	}
	return c.all.Files[c.files.Index]
}

func (c *changes) loadPatch() tea.Cmd {
	if len(c.all.Files) == 0 {
		c.file = api.ChangedFile{}
		c.rows = nil
		return nil
	}
	file := c.selectedFile()
	params := api.DiffParams{Pane: c.pane.ID, File: file}
	return views.Ask(c.ctx, c, &c.diffing, api.PaneDiff, params, func(patch api.Patch, err error) tea.Cmd {
		if err != nil {
			c.ctx.Fail(err)
		}
		c.showPatch(file, patch)
		return nil
	})
}

func (c *changes) showPatch(file api.ChangedFile, patch api.Patch) {
	if c.typing {
		return // The line under a comment must stay.
	}
	if file.Path != c.file.Path {
		c.cursor = widget.List{}
		c.rows = nil
	}
	c.file = file
	c.patch = patch
	c.wrapWidth = 0
}

func (c *changes) Update(msg tea.Msg) tea.Cmd {
	if result, ok := msg.(views.ResultMsg); ok {
		return result.Apply(c)
	}
	if c.typing {
		return c.editComment(msg)
	}
	fileBefore := c.files.Index
	switch msg := msg.(type) {
	case views.PanesMsg:
		return c.followPane()
	case tea.MouseWheelMsg:
		c.wheel(msg)
	case tea.MouseClickMsg:
		c.click(image.Pt(msg.X, msg.Y))
	case tea.KeyPressMsg:
		if widget.KeyName(msg) == "r" {
			return c.loadFiles()
		}
		c.press(msg)
	}
	if c.files.Index != fileBefore {
		return c.loadPatch()
	}
	return nil
}

// followPane reads the changes again when the pane may have made more.
func (c *changes) followPane() tea.Cmd {
	now, open := c.ctx.Pane(c.pane.ID)
	if !open || progress(now) == progress(c.pane) {
		return nil
	}
	c.pane = now
	return c.loadFiles()
}

// progress changes when a pane may have changed its files.
func progress(p api.Pane) string {
	if p.Added == nil || p.Removed == nil {
		return string(p.State)
	}
	return fmt.Sprint(p.State, *p.Added, *p.Removed)
}

func (c *changes) wheel(msg tea.MouseWheelMsg) {
	if image.Pt(msg.X, msg.Y).In(c.split.List) {
		c.files.Update(msg)
	} else {
		c.cursor.Move(widget.WheelLines(msg))
	}
}

// click selects a file or a line. On the selected line, it begins a comment.
func (c *changes) click(at image.Point) {
	if at.In(c.split.List) {
		if index, found := c.files.ItemAt(at.Y); found {
			c.files.Index = index
		}
		return
	}
	index, found := c.cursor.ItemAt(at.Y - c.split.Detail.Min.Y - headingLines)
	if !found {
		return
	}
	if index == c.cursor.Index {
		c.beginComment()
	}
	c.cursor.Index = index
}

func (c *changes) press(key tea.KeyPressMsg) {
	switch widget.KeyName(key) {
	case "esc", "q":
		c.ctx.Close(c)
	case "tab", "right", "l":
		c.files.Move(1)
	case "shift+tab", "left", "h":
		c.files.Move(-1)
	case "j":
		c.cursor.Move(1)
	case "k":
		c.cursor.Move(-1)
	case "space":
		c.cursor.Move(c.split.Detail.Dy() / 2)
	case "g", "home":
		c.cursor.Move(-len(c.rows))
	case "G", "end":
		c.cursor.Move(len(c.rows))
	case "]", "n":
		c.seekHunk(1)
	case "[", "p":
		c.seekHunk(-1)
	case "enter", "c":
		c.beginComment()
	default:
		c.cursor.Update(key)
	}
}

func (c *changes) seekHunk(step int) {
	for i := c.cursor.Index + step; 0 <= i && i < len(c.rows); i += step {
		if c.rows[i].first && c.patch.Lines[c.rows[i].line].Kind == hunkHeader {
			c.cursor.Index = i
			return
		}
	}
}
