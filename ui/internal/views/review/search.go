package review

import (
	"context"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

// maxQueryBytes is the most of a line that a patch holds.
const maxQueryBytes = 2000

type search struct {
	isOpen  bool
	field   widget.Field
	pattern *regexp.Regexp // nil while nothing is looked for
	job     views.Job
}

func (s *search) clear() {
	s.job.Stop()
	s.isOpen = false
	s.field.SetValue("")
	s.pattern = nil
}

func (r *review) beginSearch() tea.Cmd {
	if r.page != nil {
		r.search.clear()
		r.search.isOpen = true
	}
	return nil
}

func (r *review) typeSearch(msg tea.Msg) tea.Cmd {
	switch widget.KeyName(msg) {
	case "esc":
		r.search.clear()
	case "enter":
		r.search.isOpen = false
		return r.findNext(1)
	default:
		if r.search.field.Update(msg) {
			r.search.pattern = patternOf(r.search.field.Value())
		}
	}
	return nil
}

// patternOf matches the text itself, in any case unless it has a capital.
func patternOf(query string) *regexp.Regexp {
	query = strings.ToValidUTF8(query[:min(len(query), maxQueryBytes)], "")
	switch query {
	case "":
		return nil
	case strings.ToLower(query):
		return regexp.MustCompile("(?i)" + regexp.QuoteMeta(query))
	}
	return regexp.MustCompile(regexp.QuoteMeta(query))
}

// A finder makes one search from the cursor. It has all that it needs away from Update.
type finder struct {
	server  api.Caller
	pane    string
	pattern *regexp.Regexp
	step    int               // 1 for down, -1 for up
	page    *page             // of which it reads only what never changes
	file    api.ChangedFile   // the page's
	from    int               // the cursor's line
	others  []api.ChangedFile // in the order in which they are searched
}

// A hit is a line that matches. Its page is nil if there is none.
type hit struct {
	page *page
	line int
}

// findNext goes to the next line that matches, through all the files and round at the end.
func (r *review) findNext(step int) tea.Cmd {
	if r.page == nil || r.search.pattern == nil {
		return nil
	}
	files := r.changedFiles()
	current := min(r.files.Index, len(files))
	others := slices.Concat(files[min(current+1, len(files)):], files[:current])
	if step < 0 {
		slices.Reverse(others)
	}
	f := finder{
		server: r.ctx.Caller, pane: r.pane.ID, pattern: r.search.pattern, step: step,
		page: r.page, file: r.page.file, from: r.page.cursor.line, others: others,
	}
	return views.Start(r.ctx, r, &r.search.job, f.run, r.goToHit)
}

func (f finder) run(life context.Context) (hit, error) {
	if f.page.isPreview {
		f.page = readPage(life, f.server, api.DiffParams{Pane: f.pane, File: f.file})
	}
	if f.page.failure != nil {
		return hit{}, f.page.failure
	}
	if line, found := f.scan(f.page.diff.Lines, f.from+f.step); found {
		return hit{f.page, line}, nil
	}
	for _, file := range f.others {
		if err := life.Err(); err != nil {
			return hit{}, err
		}
		p := readPage(life, f.server, api.DiffParams{Pane: f.pane, File: file})
		if line, found := f.scanWhole(p.diff.Lines); found || p.failure != nil {
			return hit{p, line}, p.failure
		}
	}
	if line, found := f.scanWhole(f.page.diff.Lines); found {
		return hit{f.page, line}, nil
	}
	return hit{}, nil
}

func (f finder) scanWhole(lines []api.PatchLine) (line int, found bool) {
	if f.step < 0 {
		return f.scan(lines, len(lines)-1)
	}
	return f.scan(lines, 0)
}

func (f finder) scan(lines []api.PatchLine, start int) (line int, found bool) {
	for i := start; 0 <= i && i < len(lines); i += f.step {
		if lines[i].Kind != diff.Heading && f.pattern.MatchString(lines[i].Text) {
			return i, true
		}
	}
	return 0, false
}

func (r *review) goToHit(found hit, err error) tea.Cmd {
	if err != nil {
		r.ctx.Fail(err)
		return nil
	}
	if found.page == nil {
		r.ctx.Toast("No line of these changes has " + r.search.field.Value())
		return nil
	}
	if !r.selectPath(found.page.file.Path) {
		return nil
	}
	if found.page != r.page {
		r.turnTo(found.page)
	}
	rows := r.page.rows(found.line)
	matches := rows[0].code.Find(r.search.pattern)
	first := slices.IndexFunc(rows, func(row row) bool { return row.code != nil && row.code.HasStartOf(matches) })
	r.page.jump(position{line: found.line, row: first})
	return r.loadPatch() // The file may have changed during the search.
}
