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
	commentLines = 2 // a rule and the field
	numberWidth  = len("12345 ")
	gutter       = numberWidth + len("+ ")

	// The list of files takes a quarter of the width, within these limits.
	minListWidth = 28
	maxListWidth = 48
	// maxStackedFiles show when the list is above the diff.
	maxStackedFiles = 5
)

func (c *changes) Draw(width, height int) views.Page {
	s := c.ctx.Styles
	title := s.Dots("Changes", c.pane.Name)
	if headline, advice := c.whyEmpty(); headline != "" {
		return views.Page{
			Title: title,
			Lines: s.Empty(headline, plain.Line(advice), width, height),
			Hints: []widget.Hint{{Key: "esc", Does: "close"}, {Key: "r", Does: "refresh"}},
		}
	}
	if c.all.Branch != c.pane.Name {
		title = s.Dots(title, c.all.Branch)
	}

	listWidth := widget.Clamp(width/4, minListWidth, maxListWidth)
	listHeight := min(len(c.all.Files), maxStackedFiles, height/4)
	c.split = widget.NewSplit(image.Rect(0, 0, width, height), listWidth, listHeight)
	c.split.Detail.Min.X-- // The cursor goes in the margin.
	files := c.files.Draw(s, c.split.List.Dx(), c.split.List.Dy(), c.fileRow)
	diff, cursor := c.drawDiff(c.split.Detail)
	return views.Page{Title: title, Note: c.note(), Lines: c.split.Join(s, files, diff), Hints: c.hints(), Cursor: cursor}
}

func (c *changes) note() string {
	parts := []string{widget.Count(len(c.all.Files), "file"), fmt.Sprintf("+%d -%d", c.all.Added, c.all.Removed)}
	if c.all.Omitted > 0 {
		parts = append(parts, fmt.Sprint(c.all.Omitted, " more not listed"))
	}
	return c.ctx.Styles.Dots(parts...)
}

func (c *changes) hints() []widget.Hint {
	if c.typing {
		return []widget.Hint{{Key: "enter", Does: "send to the agent"}, {Key: "esc", Does: "back"}, {Key: "^J", Does: "new line"}}
	}
	return []widget.Hint{
		{Key: "enter", Does: "comment"},
		{Key: "tab", Does: "next file"},
		{Key: "esc", Does: "close"},
		{Key: "[ ]", Does: "hunks"},
		{Key: "r", Does: "refresh"},
	}
}

// whyEmpty says why there is no diff to show, if there is none.
func (c *changes) whyEmpty() (headline, advice string) {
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
	s := c.ctx.Styles
	f := c.all.Files[i]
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

func (c *changes) diffHeading(width int) string {
	s := c.ctx.Styles
	title := plain.Line(c.file.Path)
	if c.file.From != "" {
		title = plain.Line(c.file.From) + " " + s.Glyphs.Right + " " + title
	}
	note := ""
	if c.patch.Cut {
		note = s.Warning.Render("too long: only the start")
	}
	return " " + s.Spread(s.Bold.Render(title), note, width-1)
}

func (c *changes) drawDiff(area image.Rectangle) (lines []string, cursor *image.Point) {
	s := c.ctx.Styles
	width := area.Dx()
	height := area.Dy() - headingLines
	if c.typing {
		height -= commentLines
	}
	lines = []string{c.diffHeading(width)}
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

// wrap lays the patch out anew when it or the width has changed, and keeps
// the cursor on its line.
func (c *changes) wrap(width int) {
	width = max(width, 2)
	if width == c.wrapWidth {
		return
	}
	selected := 0
	if c.cursor.Index < len(c.rows) {
		selected = c.rows[c.cursor.Index].line
	}
	c.rows = nil
	c.wrapWidth = width
	for i, line := range c.patch.Lines {
		if i == selected {
			c.cursor.Index = len(c.rows)
		}
		for n, text := range prose.Exact(line.Text, width) {
			c.rows = append(c.rows, row{line: i, first: n == 0, text: text})
		}
	}
	c.cursor.SetCount(len(c.rows))
}

func (c *changes) diffRow(i int) []string {
	s := c.ctx.Styles
	r := c.rows[i]
	line := c.patch.Lines[r.line]
	style := prose.DiffStyle(s, line.Kind)
	switch {
	case !r.first:
		return []string{widget.Spaces(numberWidth) + style.Render("  "+r.text)}
	case line.Kind == hunkHeader && r.text == "":
		return []string{s.Rule(gutter + c.wrapWidth)}
	case line.Kind == hunkHeader:
		rest := c.wrapWidth - widget.Width(r.text) - 1
		return []string{s.Rule(gutter-1) + " " + style.Render(r.text) + " " + s.Rule(rest)}
	}
	return []string{c.lineNumber(line) + style.Render(plain.Text(line.Kind)+" "+r.text)}
}

func (c *changes) lineNumber(line api.PatchLine) string {
	s := c.ctx.Styles
	switch {
	case c.commented[place{c.file.Path, line}]:
		return s.Heading.Render(fmt.Sprintf("%5d%s", line.Number, s.Glyphs.Bullet))
	case line.Kind == removedLine:
		// Its number is one of the old file, and would break the run.
		return widget.Spaces(numberWidth)
	}
	return s.Muted.Render(fmt.Sprintf("%5d ", line.Number))
}
