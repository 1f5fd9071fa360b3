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

// A hunt is one search from the cursor, with all that it needs away from Update.
type hunt struct {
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
	h := hunt{
		server: r.ctx.Caller, pane: r.pane.ID, pattern: r.search.pattern, step: step,
		page: r.page, file: r.page.file, from: r.page.cursor.line, others: others,
	}
	return views.Start(r.ctx, r, &r.search.job, h.run, r.goToHit)
}

func (h hunt) run(life context.Context) (hit, error) {
	if h.page.isPreview {
		h.page = readPage(life, h.server, api.DiffParams{Pane: h.pane, File: h.file})
	}
	if h.page.failure != nil {
		return hit{}, h.page.failure
	}
	if line, found := h.scan(h.page.diff.Lines, h.from+h.step); found {
		return hit{h.page, line}, nil
	}
	for _, file := range h.others {
		if err := life.Err(); err != nil {
			return hit{}, err
		}
		p := readPage(life, h.server, api.DiffParams{Pane: h.pane, File: file})
		if line, found := h.scanWhole(p.diff.Lines); found || p.failure != nil {
			return hit{p, line}, p.failure
		}
	}
	if line, found := h.scanWhole(h.page.diff.Lines); found {
		return hit{h.page, line}, nil
	}
	return hit{}, nil
}

func (h hunt) scanWhole(lines []api.PatchLine) (line int, found bool) {
	if h.step < 0 {
		return h.scan(lines, len(lines)-1)
	}
	return h.scan(lines, 0)
}

func (h hunt) scan(lines []api.PatchLine, start int) (line int, found bool) {
	for i := start; 0 <= i && i < len(lines); i += h.step {
		if lines[i].Kind != diff.Heading && h.pattern.MatchString(lines[i].Text) {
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
