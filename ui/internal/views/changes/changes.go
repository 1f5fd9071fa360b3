// Package changes shows the git diff of a pane's folder by file, and sends a
// comment on a line to the pane's agent. changes.go acts, and draw.go draws.
package changes

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

type changes struct {
	ctx  *views.Context
	pane api.Pane

	all     *api.Changes // nil until first read
	failure error
	files   widget.List
	listing views.Job

	file    api.ChangedFile // whose patch is on show
	patch   api.Patch
	rows    []row // the patch, wrapped to the width
	wrapped int   // that width
	cursor  widget.List
	diffing views.Job

	typing    bool
	comment   widget.Field
	commented map[place]bool

	split widget.Split
}

// row is a screen line of a patch's line.
type row struct {
	line  int
	first bool
	text  string
}

type place struct {
	path string
	line api.PatchLine
}

// New returns the changes in a pane's folder.
func New(ctx *views.Context, pane api.Pane) views.View {
	return &changes{ctx: ctx, pane: pane, comment: widget.Field{Multiline: true}, commented: map[place]bool{}}
}

func (c *changes) Init() tea.Cmd {
	return views.Ask(c.ctx, c, &c.listing, api.PaneChanges, api.PaneRef{Pane: c.pane.ID}, func(all api.Changes, err error) tea.Cmd {
		if c.typing {
			return nil
		}
		var selected string // its patch may not be on show yet
		if c.all != nil && len(c.all.Files) > 0 {
			selected = c.all.Files[c.files.Index].Path
		}
		c.all, c.failure = &all, err
		c.files.SetCount(len(all.Files))
		if i := slices.IndexFunc(all.Files, func(f api.ChangedFile) bool { return f.Path == selected }); i >= 0 {
			c.files.Index = i
		}
		return c.loadPatch()
	})
}

func (c *changes) loadPatch() tea.Cmd {
	if len(c.all.Files) == 0 {
		c.file, c.rows = api.ChangedFile{}, nil
		return nil
	}
	file := c.all.Files[c.files.Index]
	return views.Ask(c.ctx, c, &c.diffing, api.PaneDiff, api.DiffParams{Pane: c.pane.ID, File: file}, func(patch api.Patch, err error) tea.Cmd {
		if err != nil {
			c.ctx.Fail(err)
		}
		if c.typing { // the line under a comment must stay
			return nil
		}
		if file.Path != c.file.Path {
			c.cursor, c.rows = widget.List{}, nil
		}
		c.file, c.patch, c.wrapped = file, patch, 0
		return nil
	})
}

func (c *changes) Update(msg tea.Msg) tea.Cmd {
	was := c.files.Index
	switch msg := msg.(type) {
	case views.ResultMsg:
		return msg.Apply(c)
	case views.PanesMsg:
		if now, ok := c.ctx.Pane(c.pane.ID); ok && progress(now) != progress(c.pane) && !c.typing {
			c.pane = now
			return c.Init()
		}
	case tea.PasteMsg:
		if c.typing {
			c.comment.Update(msg)
		}
	case tea.MouseMsg:
		if !c.typing {
			c.point(msg)
		}
	case tea.KeyPressMsg:
		if c.typing {
			if cmd := c.write(msg); !c.typing {
				return tea.Batch(cmd, c.Init()) // nothing was refreshed under the comment
			}
			return nil
		}
		if msg.String() == "r" {
			return c.Init()
		}
		c.press(msg)
	}
	if c.files.Index != was {
		return c.loadPatch()
	}
	return nil
}

// progress changes when a pane may have changed its files.
func progress(p api.Pane) string {
	if p.Added == nil || p.Removed == nil {
		return string(p.State)
	}
	return fmt.Sprint(p.State, *p.Added, *p.Removed)
}

func (c *changes) point(msg tea.MouseMsg) {
	at := image.Pt(msg.Mouse().X, msg.Mouse().Y)
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		if at.In(c.split.List) {
			c.files.Update(msg)
		} else {
			c.cursor.Move(widget.Wheel(msg))
		}
	case tea.MouseClickMsg:
		if was := c.cursor.Index; at.In(c.split.List) {
			c.files.Click(at.Y)
		} else if c.cursor.Click(at.Y-c.split.Detail.Min.Y-headingLines) && c.cursor.Index == was {
			c.beginComment()
		}
	}
}

func (c *changes) press(key tea.KeyPressMsg) {
	switch key.String() {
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
		if c.rows[i].first && c.patch.Lines[c.rows[i].line].Kind == "@" {
			c.cursor.Index = i
			return
		}
	}
}

func (c *changes) beginComment() {
	c.typing = c.file.Path != "" && c.hasAgent()
}

// hasAgent says so if the pane has none now: a shell would run a comment.
func (c *changes) hasAgent() bool {
	pane, _ := c.ctx.Pane(c.pane.ID)
	if pane.Agent == "" {
		c.ctx.Toast("This pane has no agent to take a comment.")
	}
	return pane.Agent != ""
}

func (c *changes) write(key tea.KeyPressMsg) tea.Cmd {
	switch text := strings.TrimSpace(c.comment.Value()); key.String() {
	case "esc":
		c.typing = false
	case "enter":
		if c.typing = false; text != "" && c.hasAgent() {
			return c.send(text)
		}
	default:
		c.comment.Update(key)
	}
	return nil
}

func (c *changes) send(comment string) tea.Cmd {
	c.comment.SetValue("")
	at := place{path: c.file.Path}
	if len(c.rows) > 0 {
		at.line = c.patch.Lines[c.rows[c.cursor.Index].line]
	}
	params := api.SendParams{Pane: c.pane.ID, Text: c.prompt(at, comment)}
	return views.Ask(c.ctx, c, new(views.Job), api.Send, params, func(_ api.Turn, err error) tea.Cmd {
		if err != nil {
			c.comment.SetValue(comment)
			c.ctx.Fail(err)
			return nil
		}
		c.commented[at] = true
		c.ctx.Toast("Comment queued for " + c.pane.Name + ".")
		return nil
	})
}

// prompt tells the agent which line a comment is about.
func (c *changes) prompt(at place, comment string) string {
	path := at.path
	if c.all.Top != c.pane.Cwd {
		path = filepath.Join(c.all.Top, path)
	}
	switch at.line.Kind {
	case "":
		return fmt.Sprintf("In %s: %s", path, comment)
	case "@":
		return fmt.Sprintf("In %s, in the change from line %d: %s", path, at.line.Number, comment)
	case "-":
		return fmt.Sprintf("In %s, about this removed line (it was line %d):\n> %s\n\n%s", path, at.line.Number, at.line.Text, comment)
	}
	return fmt.Sprintf("In %s:%d:\n> %s\n\n%s", path, at.line.Number, at.line.Text, comment)
}
