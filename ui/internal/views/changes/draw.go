package changes

import (
	"fmt"
	"image"
	"path"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	headingLines = 1
	gutter       = len("12345 + ")
)

func (c *changes) Draw(width, height int) views.Page {
	s := c.ctx.Styles
	page := views.Page{Title: s.Dots("Changes", c.pane.Name), Hints: []widget.Hint{{Key: "esc", Does: "close"}, {Key: "r", Does: "refresh"}}}
	if headline, advice := c.nothing(); headline != "" {
		page.Lines = s.Empty(headline, plain.Line(advice), width, height)
		return page
	}
	c.split = widget.NewSplit(image.Rect(0, 0, width, height), min(max(width/4, 28), 48), min(len(c.all.Files), 5, height/4))
	c.split.Detail.Min.X-- // the cursor goes in the margin
	files := c.files.Draw(s, c.split.List.Dx(), c.split.List.Dy(), c.fileRow)
	var diff []string
	diff, page.Cursor = c.diff(c.split.Detail)
	page.Lines = c.split.Join(s, files, diff)
	if c.all.Branch != c.pane.Name {
		page.Title = s.Dots(page.Title, c.all.Branch)
	}
	page.Note = s.Dots(widget.Count(len(c.all.Files), "file"), fmt.Sprintf("+%d -%d", c.all.Added, c.all.Removed))
	if c.all.Omitted > 0 {
		page.Note = s.Dots(page.Note, fmt.Sprint(c.all.Omitted, " more not listed"))
	}
	page.Hints = []widget.Hint{{Key: "enter", Does: "comment"}, {Key: "tab", Does: "next file"}, {Key: "esc", Does: "close"}, {Key: "[ ]", Does: "hunks"}, {Key: "r", Does: "refresh"}}
	if c.typing {
		page.Hints = []widget.Hint{{Key: "enter", Does: "send to the agent"}, {Key: "esc", Does: "back"}, {Key: "^J", Does: "new line"}}
	}
	return page
}

// nothing says why there is no diff to show, if there is none.
func (c *changes) nothing() (headline, advice string) {
	switch {
	case c.all == nil:
		return "Reading the changes" + c.ctx.Styles.Glyphs.Ellipsis, ""
	case api.CodeOf(c.failure) == api.CodeNoRepository:
		return "Not a git repository", "Run git init in " + c.ctx.Tilde(c.pane.Cwd) + " to see here what this pane changes."
	case c.failure != nil:
		return "The changes could not be read", c.failure.Error() + ". Press r to try again."
	case len(c.all.Files) == 0:
		return "No changes", "Files that the agent edits or adds in " + c.ctx.Tilde(c.all.Top) + " will appear here."
	}
	return "", ""
}

func (c *changes) fileRow(i int) []string {
	s, f := c.ctx.Styles, c.all.Files[i]
	status := s.Warning.Render(plain.Line(f.Status))
	switch f.Status {
	case "A", "?":
		status = s.Good.Render("A")
	case "D":
		status = s.Bad.Render("D")
	}
	dir, name := path.Split(plain.Line(strings.TrimSuffix(f.Path, "/")))
	label := status + " " + s.Text.Render(name) + " " + s.Muted.Render(strings.TrimSuffix(dir, "/"))
	return []string{s.Spread(label, c.counts(f), c.split.List.Dx()-2)}
}

func (c *changes) counts(f api.ChangedFile) string {
	var parts []string
	if f.Added > 0 {
		parts = append(parts, c.ctx.Styles.Good.Render(fmt.Sprint("+", f.Added)))
	}
	if f.Removed > 0 {
		parts = append(parts, c.ctx.Styles.Bad.Render(fmt.Sprint("-", f.Removed)))
	}
	return strings.Join(parts, " ")
}

func (c *changes) diff(area image.Rectangle) (lines []string, cursor *image.Point) {
	s, width, height := c.ctx.Styles, area.Dx(), area.Dy()-headingLines
	title, note := plain.Line(c.file.Path), ""
	if c.file.From != "" {
		title = plain.Line(c.file.From) + " " + s.Glyphs.Right + " " + title
	}
	if c.patch.Cut {
		note = s.Warning.Render("too long: only the start")
	}
	lines = []string{" " + s.Spread(s.Bold.Render(title), note, width-1)}
	if c.typing {
		height -= 2
	}
	c.wrap(width - 1 - gutter)
	switch {
	case c.file.Binary:
		lines = append(lines, s.Empty("Nothing to read", "This file is binary, or too large to show.", width, height)...)
	case len(c.rows) == 0 && c.file.Path != "":
		lines = append(lines, s.Empty("No line changed", "The file is empty, or only its name or mode changed.", width, height)...)
	default:
		lines = append(lines, c.cursor.Draw(s, width, height, c.diffRow)...)
	}
	if c.typing {
		var field string
		field, cursor = c.comment.Line(s, "comment", area.Min.X, area.Min.Y+len(lines)+1, width)
		lines = append(lines, " "+s.Rule(width-1), field)
	}
	return lines, cursor
}

// wrap lays the patch out anew when it or the width has changed.
func (c *changes) wrap(width int) {
	if width = max(width, 2); width == c.wrapped {
		return
	}
	selected := 0
	if c.cursor.Index < len(c.rows) {
		selected = c.rows[c.cursor.Index].line
	}
	c.rows, c.wrapped = nil, width
	for i, line := range c.patch.Lines {
		if i == selected {
			c.cursor.Index = len(c.rows)
		}
		for n, text := range prose.Exact(line.Text, width) {
			c.rows = append(c.rows, row{i, n == 0, text})
		}
	}
	c.cursor.SetCount(len(c.rows))
}

func (c *changes) diffRow(i int) []string {
	s, r := c.ctx.Styles, c.rows[i]
	line := c.patch.Lines[r.line]
	style, number, sign := prose.DiffStyle(s, line.Kind), s.Muted.Render(fmt.Sprintf("%5d ", line.Number)), plain.Text(line.Kind)
	switch {
	case !r.first:
		number, sign = widget.Spaces(gutter-2), " "
	case line.Kind == "@" && r.text == "":
		return []string{s.Rule(gutter + c.wrapped)}
	case line.Kind == "@":
		return []string{s.Rule(gutter-1) + " " + style.Render(r.text) + " " + s.Rule(c.wrapped-widget.Width(r.text)-1)}
	case c.commented[place{c.file.Path, line}]:
		number = s.Heading.Render(fmt.Sprintf("%5d%s", line.Number, s.Glyphs.Bullet))
	case line.Kind == "-": // its number in the old file would break the run
		number = widget.Spaces(gutter - 2)
	}
	return []string{number + style.Render(sign+" "+r.text)}
}
