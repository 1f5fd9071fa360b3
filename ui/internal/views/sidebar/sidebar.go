// Package sidebar lists every pane by project, in full or as a strip of glyphs.
//
// Rows keep the order in which panes were opened, whatever their state, so
// nothing moves under the cursor. sidebar.go has the rows, scrolling, folding
// and filtering; draw.go places them, and pane.go words a pane's.
package sidebar

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// StripWidth is the width of the folded sidebar.
const StripWidth = 3

// A Sidebar belongs to one terminal.
type Sidebar struct {
	ctx    *views.Context
	folded map[string]bool // by project

	browsing bool
	filter   widget.Field
	cursor   string // the key of the row that the keys act on

	top      int    // the first line on show
	followed string // the row last scrolled into view
	shown    []row  // the row on each line of the last picture
	drawn    chrome.Memo[paneLook, []string]
}

// A row is a project's heading, or one of its panes.
type row struct {
	project *project
	pane    *api.Pane
}

type project struct {
	key    string
	branch api.NullString // of its main checkout
	panes  []*api.Pane
}

func (r row) key() string {
	switch {
	case r.pane != nil:
		return r.pane.ID
	case r.project != nil:
		return r.project.key
	}
	return ""
}

// New returns a sidebar over the context's panes.
func New(ctx *views.Context) *Sidebar {
	return &Sidebar{ctx: ctx, folded: map[string]bool{}, filter: widget.Field{Placeholder: "type to filter"}}
}

// projects groups the panes that pass the filter.
func (b *Sidebar) projects() []*project {
	var projects []*project
	words := strings.Fields(strings.ToLower(b.filter.Value()))
	for i := range b.ctx.Panes {
		p := &b.ctx.Panes[i]
		if !matches(p, words) {
			continue
		}
		key := string(p.Host) + ":" + cmp.Or(p.Project, p.Cwd)
		at := slices.IndexFunc(projects, func(known *project) bool { return known.key == key })
		if at < 0 {
			at, projects = len(projects), append(projects, &project{key: key})
		}
		projects[at].panes = append(projects[at].panes, p)
		if p.Worktree == "" {
			projects[at].branch = cmp.Or(projects[at].branch, p.Branch)
		}
	}
	return projects
}

func matches(p *api.Pane, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{
		p.Name, chrome.Project(p), string(p.Agent), string(chrome.Shown(p)), string(p.Branch), string(p.Title),
	}, " "))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (b *Sidebar) isFolded(p *project) bool { return b.folded[p.key] && b.filter.Value() == "" }

func (b *Sidebar) rows() []row {
	var rows []row
	for _, project := range b.projects() {
		rows = append(rows, row{project: project})
		if !b.isFolded(project) {
			for _, p := range project.panes {
				rows = append(rows, row{project, p})
			}
		}
	}
	return rows
}

// Browse gives the sidebar the keys, with the cursor on the focused pane.
func (b *Sidebar) Browse() { b.browsing, b.cursor = true, b.ctx.Focused }

// Leave ends browsing and drops the filter.
func (b *Sidebar) Leave() {
	b.browsing = false
	b.filter.SetValue("")
}

// Browsing reports whether the sidebar has the keys.
func (b *Sidebar) Browsing() bool { return b.browsing }

// Hints are the keys of browsing.
func (b *Sidebar) Hints() []widget.Hint {
	g := b.ctx.Styles.Glyphs
	return []widget.Hint{{Key: "enter", Does: "go"}, {Key: "esc", Does: "back"}, {Key: g.Left + g.Right, Does: "fold"}, {Key: g.Up + g.Down, Does: "move"}}
}

// Type takes a key or a paste while browsing.
func (b *Sidebar) Type(msg tea.Msg) {
	const page = 8
	rows := b.rows()
	at := b.cursorIn(rows)
	var current row
	if len(rows) > 0 {
		current = rows[at]
	}
	key, _ := msg.(tea.KeyPressMsg)
	steps := map[string]int{"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1, "pgup": -page, "pgdown": page}
	switch name := key.String(); {
	case name == "esc" || name == "ctrl+c":
		b.Leave()
	case name == "enter":
		b.pick(current)
	case steps[name] != 0 && len(rows) > 0:
		b.cursor = rows[min(max(at+steps[name], 0), len(rows)-1)].key()
	case (name == "left" || name == "right") && b.filter.Value() == "" && len(rows) > 0:
		b.folded[current.project.key], b.cursor = name == "left", current.project.key
	case b.filter.Update(msg):
		if found := b.projects(); len(found) > 0 {
			b.cursor = found[0].panes[0].ID
		}
	}
}

// cursorIn finds the selected row. A pane that is folded away is stood for by
// its project.
func (b *Sidebar) cursorIn(rows []row) int {
	key := b.ctx.Focused
	if b.browsing {
		key = b.cursor
	}
	return max(slices.IndexFunc(rows, func(r row) bool {
		hides := r.pane == nil && b.isFolded(r.project) && slices.ContainsFunc(r.project.panes, func(p *api.Pane) bool { return p.ID == key })
		return hides || r.key() == key
	}), 0)
}

// Click takes a click on a line of the last picture.
func (b *Sidebar) Click(line int) {
	if line >= 0 && line < len(b.shown) {
		b.pick(b.shown[line])
	}
}

// Scroll moves the list by some lines.
func (b *Sidebar) Scroll(lines int) { b.top = max(b.top+lines, 0) }

func (b *Sidebar) pick(r row) {
	switch {
	case r.pane != nil:
		b.ctx.Jump(r.pane.ID)
	case r.project != nil:
		b.folded[r.project.key] = !b.folded[r.project.key]
	}
}
