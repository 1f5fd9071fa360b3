package review

import (
	"fmt"
	"image"
	"path"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

const (
	headingLines = 1
	fieldLines   = 2 // a rule and the field
	markColumns  = 3 // the cursor, a file's viewed mark and a space

	// The list of files takes a quarter of the width, within these limits.
	minListWidth = 28
	maxListWidth = 44
	// maxStackedFiles show when the list is above the diff.
	maxStackedFiles = 3
)

func (r *review) Draw(width, height int) views.Page {
	s := r.ctx.Styles
	label, field := r.openField()
	if field != nil {
		height = max(height-fieldLines, 1)
	}
	lines := r.header(width)
	body := image.Rect(0, min(len(lines), height), width, height)
	lines = widget.Fill(append(lines, r.drawBody(body)...), height)

	page := views.Page{Title: r.title(), Note: r.note(), Lines: lines, Hints: r.hints()}
	if field != nil {
		var line string
		line, page.Cursor = field.Line(s, label, 0, height+1, width)
		page.Lines = append(page.Lines, s.Rule(width), line)
	}
	return page
}

func (r *review) openField() (label string, field *widget.Field) {
	switch {
	case r.draft.isOpen:
		return "comment on " + nameLines(r.draft.comment.Lines), &r.draft.field
	case r.search.isOpen:
		return "search", &r.search.field
	}
	return "", nil
}

func (r *review) title() string {
	name := chrome.Name(&r.pane)
	if r.listing == nil || r.listing.Branch == name {
		return r.ctx.Styles.Dots("Review", name)
	}
	return r.ctx.Styles.Dots("Review", name, r.listing.Branch)
}

func (r *review) note() string {
	s := r.ctx.Styles
	files := r.changedFiles()
	if r.search.job.Busy() {
		return "searching" + s.Glyphs.Ellipsis
	}
	if len(files) == 0 {
		return r.agentNote()
	}
	viewed := 0
	for i := range files {
		if files[i].Viewed {
			viewed++
		}
	}
	progress := fmt.Sprintf("%d of %s viewed", viewed, plain.Count(len(files), "file"))
	return s.Dots(r.agentNote(), progress, fmt.Sprintf("+%d -%d", r.listing.Added, r.listing.Removed))
}

func (r *review) drawBody(area image.Rectangle) []string {
	s := r.ctx.Styles
	if headline, advice := r.whyEmpty(); headline != "" {
		r.split = widget.Split{}
		return s.Empty(headline, plain.Line(advice), area.Dx(), area.Dy())
	}
	listWidth := widget.Clamp(area.Dx()/4, minListWidth, maxListWidth)
	listHeight := min(r.fileCount(), maxStackedFiles, area.Dy()/4)
	r.split = widget.NewSplit(area, listWidth, listHeight)
	r.split.Detail.Min.X-- // The cursor goes in the margin.
	files := r.files.Draw(s, r.split.List.Dx(), r.split.List.Dy(), r.fileRow)
	return r.split.Join(s, files, r.drawPage(r.split.Detail.Dx(), r.split.Detail.Dy()))
}

// whyEmpty says why there is no diff to show, if there is none.
func (r *review) whyEmpty() (headline, advice string) {
	switch l := r.listing; {
	case l == nil:
		return "Reading the changes" + r.ctx.Styles.Glyphs.Ellipsis, ""
	case api.CodeOf(l.failure) == api.CodeNoRepository:
		return "Not a git repository", "Run git init in " + r.ctx.Tilde(r.pane.Cwd) + " to see here what this pane changes."
	case l.failure != nil:
		return "The changes could not be read", l.failure.Error() + ". Press r to try again."
	case r.fileCount() > 0:
		return "", ""
	case l.scope == oneTurn && len(l.turns) == 0:
		return "No turn has changed a file", "Each turn of this pane's agent that does will appear here."
	case l.scope == oneTurn:
		return "No changes in this turn", ""
	case l.Since == api.SinceReview:
		return "No changes since your review", "A review ends when you send its comments, or mark the last file as viewed."
	case l.Since == api.SinceSession:
		return "No changes since this pane's first turn", "Press " + scopeKey(uncommitted) + " for all that is not committed."
	default:
		return "No changes", "Files that the agent edits or adds in " + r.ctx.Tilde(l.Top) + " will appear here."
	}
}

func (r *review) fileRow(i int) []string {
	s := r.ctx.Styles
	file := r.file(i)
	mark := s.Border.Render(s.Glyphs.Unchecked)
	nameStyle := s.Text
	if file.Viewed {
		style, glyph := s.State(api.StateDone)
		mark = style.Render(glyph)
		nameStyle = s.Muted
	}
	status := s.Warning.Render(plain.Line(file.Status))
	switch file.Status {
	case "A", "?":
		status = s.Good.Render("A")
	case "D":
		status = s.Bad.Render("D")
	case "":
		mark = " "
		status = " "
	}
	dir, name := path.Split(plain.Line(strings.TrimSuffix(file.Path, "/")))
	label := mark + " " + status + " " + nameStyle.Render(name) + " " + s.Muted.Render(strings.TrimSuffix(dir, "/"))
	return []string{s.Spread(label, r.counts(file), r.split.List.Dx()-2)}
}

// counts gives a file's comments, and its added and removed lines.
func (r *review) counts(file api.ChangedFile) string {
	s := r.ctx.Styles
	comments := 0
	for _, comment := range r.comments {
		if comment.Path == file.Path {
			comments++
		}
	}
	var parts []string
	if comments > 0 {
		parts = append(parts, s.Accent.Render(fmt.Sprint(s.Glyphs.FocusFrame.Vertical, comments)))
	}
	if file.Added > 0 {
		parts = append(parts, s.Good.Render(fmt.Sprint("+", file.Added)))
	}
	if file.Removed > 0 {
		parts = append(parts, s.Bad.Render(fmt.Sprint("-", file.Removed)))
	}
	return strings.Join(parts, " ")
}

func (r *review) drawPage(width, height int) []string {
	p := r.page
	if p == nil {
		return nil
	}
	s := r.ctx.Styles
	p.layOut(width-1, height-headingLines)
	first, last := p.selection()
	lines := []string{r.pageHeading(width)}
	var matches diff.Matches
	for i, at := range p.shown {
		row := p.rowAt(at)
		if row.code != nil && (i == 0 || at.row == 0) {
			matches = row.code.Find(r.search.pattern)
		}
		isInSelection := p.anchor != nil && first <= at.line && at.line <= last && row.code != nil
		lines = append(lines, s.Row(p.drawRow(s, row, matches), width, at == p.cursor || isInSelection))
	}
	return lines
}

func (r *review) pageHeading(width int) string {
	s := r.ctx.Styles
	file := r.page.file
	title := plain.Line(file.Path)
	if file.From != "" {
		title = plain.Line(file.From) + " " + s.Glyphs.Right + " " + title
	}
	var mode, cut, place, more string
	if file.Before.Mode != file.After.Mode && file.Before.Mode != "" && file.After.Mode != "" {
		mode = s.Warning.Render("now " + kindOfFile(file.After.Mode))
	}
	if r.page.isCut && !r.page.isPreview {
		cut = s.Warning.Render("too long: only the start")
	}
	if r.fileCount() > r.files.Shown() {
		place = s.Muted.Render(fmt.Sprintf("file %d of %d", r.files.Index+1, r.fileCount()))
	}
	if shown := r.page.shown; shown[len(shown)-1] != r.page.last() {
		more = s.Muted.Render(s.Glyphs.Down + " more")
	}
	return " " + s.Spread(s.Bold.Render(title), s.MutedDots(mode, cut, place, more), width-1)
}

func kindOfFile(mode string) string {
	switch mode {
	case "100755":
		return "executable"
	case "120000":
		return "a symlink"
	case "160000":
		return "a submodule"
	}
	return "a plain file"
}

func (p *page) drawRow(s *widget.Styles, row row, matches diff.Matches) string {
	if row.code != nil {
		return p.diff.Paint(s, *row.code, matches, p.width)
	}
	margin := widget.Spaces(p.diff.Gutter())
	if row.comment != nil {
		margin = widget.Spaces(p.diff.Gutter()-2) + s.Accent.Render(s.Glyphs.FocusFrame.Vertical) + " "
	}
	return margin + widget.Paint(s.Muted, row.note) + widget.Paint(s.Bold, row.text)
}

func (p *page) whyNoLines() string {
	switch {
	case p.failure != nil:
		return "This file could not be read: " + plain.Line(p.failure.Error()) + ". Press r to try again."
	case !isChanged(p.file):
		return "This file has no changes in this scope."
	case p.file.Binary:
		return "This file is binary, or too large to show."
	}
	return "No line changed: the file is empty, or only its name or mode changed."
}
