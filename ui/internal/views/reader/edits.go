package reader

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	// foldedRows is how much of a call's edits shows until it is opened.
	foldedRows = 12
	// colouredRows bounds the work on syntax, for which a frame has to wait.
	colouredRows = 600
)

// drawEdits lays out a call that changes files, as the review screen would.
func (e *entry) drawEdits(s *widget.Styles, width int) (mark string, lines []string) {
	label, style := e.labelAndStyle(s)
	hidden := 0 // lines of the edits
	for _, edit := range e.Edits {
		if !e.open && len(lines) >= foldedRows {
			hidden += 1 + len(edit.Lines)
			continue
		}
		lines = append(lines, e.editHeading(s, label, edit, width))
		if e.open {
			rows, _ := diffRows(s, edit.Path, edit.Lines, width, math.MaxInt, colouredRows-len(lines))
			lines = append(lines, rows...)
			continue
		}
		rows, shown := diffRows(s, edit.Path, edit.Lines, width, foldedRows, foldedRows)
		lines = append(lines, rows...)
		hidden += len(edit.Lines) - shown
	}
	switch {
	case e.open:
		if e.Script != "" {
			lines = append(lines, prose.Code(style, strings.Trim(e.Script, "\r\n"), width)...)
		}
		return s.Accent.Render(s.Glyphs.Unfolded), lines
	case hidden > 0:
		lines = append(lines, s.Muted.Render(s.Cut("(+"+plain.Count(hidden, "line")+")", width)))
	case e.Script == "" && e.Cut == 0:
		return s.Muted.Render(s.Glyphs.Dot), lines
	}
	return s.Accent.Render(s.Glyphs.Folded), lines
}

// editHeading names the tool and the file. A long path loses its start, which tells least.
func (e *entry) editHeading(s *widget.Styles, label string, edit api.Edit, width int) string {
	text := e.shortPath(edit.Path)
	if edit.MovedTo != "" {
		text += ", moved to " + e.shortPath(edit.MovedTo)
	}
	if edit.Deleted {
		text += ", deleted"
	}
	if excess := widget.Width(label+text) - width; excess > 0 {
		text = ansi.TruncateLeft(text, excess+widget.Width(s.Glyphs.Ellipsis), s.Glyphs.Ellipsis)
	}
	return s.Cut(label+s.Text.Render(text), width)
}

// shortPath names a file in the session's folder from there.
func (e *entry) shortPath(path string) string {
	if e.folder != "" {
		path = strings.TrimPrefix(path, e.folder+"/")
	}
	return plain.Line(path)
}

// diffRows paints at most limit rows, and says how many lines they show whole. Once it has
// painted as many rows as coloured, it works out no more syntax.
func diffRows(s *widget.Styles, path string, lines []api.PatchLine, width, limit, coloured int) (rows []string, shown int) {
	d := diff.New(path, lines[:min(len(lines), limit)])
	for i := range d.Lines {
		if len(rows) < coloured {
			if block, found := d.Uncoloured(i, width, 0); found {
				d.Keep(d.Colour(block))
			}
		}
		for _, row := range d.Rows(i, width) {
			if len(rows) == limit {
				return rows, i
			}
			rows = append(rows, s.Cut(d.Paint(s, row, nil, width), width))
		}
	}
	return rows, len(d.Lines)
}
