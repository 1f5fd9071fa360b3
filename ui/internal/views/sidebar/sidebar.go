// Package sidebar lists every pane by project, in full or as a narrow strip.
//
// Rows keep the order in which panes were opened, whatever their state, so
// nothing moves under the cursor. sidebar.go has the rows, scrolling, folding
// and filtering; draw.go places them. pane.go draws the two lines of a pane,
// and subagent.go those under it.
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
const StripWidth = 7

// A Sidebar belongs to one terminal.
type Sidebar struct {
	ctx    *views.Context
	folded map[string]bool // by project

	browsing bool
	filter   widget.Field
	cursor   string // the key of the row that the keys act on

	top        int    // the first line on show
	followed   string // the row last scrolled into view
	shown      []row  // the row on each line of the last picture
	drawn      widget.Memo[paneLook, []string]
	drawnUnder widget.Memo[subagentLine, string]
}

// A row is a project's heading, or one of its panes.
type row struct {
	project *project
	pane    *api.Pane
	depth   int // how many panes above it have opened one another
}

type project struct {
	key    string
	branch api.NullString // of its main checkout
	panes  []*api.Pane
	depths []int // of each pane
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

// projects groups the panes that pass the filter. One that a pane opened
// follows that pane, whatever its own project.
func (b *Sidebar) projects() []*project {
	var projects []*project
	roots, children := b.families()
	for _, p := range roots {
		key := string(p.Host) + ":" + cmp.Or(p.Project, p.Cwd)
		at := slices.IndexFunc(projects, func(known *project) bool { return known.key == key })
		if at < 0 {
			at = len(projects)
			projects = append(projects, &project{key: key})
		}
		projects[at].add(p, 0, children)
		if p.Worktree == "" {
			projects[at].branch = cmp.Or(projects[at].branch, p.Branch)
		}
	}
	return projects
}

// families parts the panes that pass the filter by whether their parent does too.
func (b *Sidebar) families() (roots []*api.Pane, children map[string][]*api.Pane) {
	words := strings.Fields(strings.ToLower(b.filter.Value()))
	// A parent is older than its child. Only earlier panes count, so a host's bad list cannot make a circle.
	children = make(map[string][]*api.Pane, len(b.ctx.Panes))
	for i := range b.ctx.Panes {
		p := &b.ctx.Panes[i]
		if _, isRepeat := children[p.ID]; isRepeat || !matches(p, words) {
			continue
		}
		if siblings, hasParent := children[string(p.Parent)]; hasParent {
			children[string(p.Parent)] = append(siblings, p)
		} else {
			roots = append(roots, p)
		}
		children[p.ID] = nil
	}
	return roots, children
}

func (p *project) add(pane *api.Pane, depth int, children map[string][]*api.Pane) {
	p.panes = append(p.panes, pane)
	p.depths = append(p.depths, depth)
	for _, child := range children[pane.ID] {
		p.add(child, depth+1, children)
	}
}

// matches reports whether a pane's description holds every word.
func matches(p *api.Pane, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join([]string{
		p.Name, chrome.Project(p), string(p.Agent), string(chrome.ShownState(p)), chrome.ShortWord(p), string(p.Branch), string(p.Title),
	}, " "))
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

func (b *Sidebar) isFolded(p *project) bool { return b.folded[p.key] && b.filter.Value() == "" }

func (b *Sidebar) rows() []row {
	var rows []row
	for _, project := range b.projects() {
		rows = append(rows, row{project: project})
		if !b.isFolded(project) {
			for i, p := range project.panes {
				rows = append(rows, row{project, p, project.depths[i]})
			}
		}
	}
	return rows
}

// Browse gives the sidebar the keys, with the cursor on the focused pane.
func (b *Sidebar) Browse() {
	b.browsing = true
	b.cursor = b.ctx.Focused
}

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
	return []widget.Hint{
		{Key: "enter", Does: "go"},
		{Key: "esc", Does: "back"},
		{Key: g.Left + g.Right, Does: "fold"},
		{Key: g.Up + g.Down, Does: "move"},
	}
}

// Type takes a key or a paste while browsing.
func (b *Sidebar) Type(msg tea.Msg) {
	const pageRows = 8
	key := widget.KeyName(msg)
	filtering := b.filter.Value() != ""
	switch {
	case key == "esc" || key == "ctrl+c":
		b.Leave()
	case key == "enter":
		b.pick(b.selected())
	case key == "up" || key == "ctrl+p":
		b.move(-1)
	case key == "down" || key == "ctrl+n":
		b.move(1)
	case key == "pgup":
		b.move(-pageRows)
	case key == "pgdown":
		b.move(pageRows)
	case key == "left" && !filtering:
		b.setFolded(true)
	case key == "right" && !filtering:
		b.setFolded(false)
	default:
		b.editFilter(msg)
	}
}

// selected returns the row under the cursor, or the zero row if there are none.
func (b *Sidebar) selected() row {
	rows := b.rows()
	if len(rows) == 0 {
		return row{}
	}
	return rows[b.cursorIn(rows)]
}

func (b *Sidebar) move(by int) {
	rows := b.rows()
	if len(rows) > 0 {
		to := widget.Clamp(b.cursorIn(rows)+by, 0, len(rows)-1)
		b.cursor = rows[to].key()
	}
}

// setFolded folds or unfolds the selected row's project, and selects its heading.
func (b *Sidebar) setFolded(folded bool) {
	if p := b.selected().project; p != nil {
		b.folded[p.key] = folded
		b.cursor = p.key
	}
}

// editFilter puts the cursor on the first pane that passes a changed filter.
func (b *Sidebar) editFilter(msg tea.Msg) {
	changed := b.filter.Update(msg)
	if !changed {
		return
	}
	if found := b.projects(); len(found) > 0 {
		b.cursor = found[0].panes[0].ID
	}
}

// cursorIn finds the selected row. For a pane that is folded away, that is its
// project's heading.
func (b *Sidebar) cursorIn(rows []row) int {
	key := b.ctx.Focused
	if b.browsing {
		key = b.cursor
	}
	isSelected := func(p *api.Pane) bool { return p.ID == key }
	for i, r := range rows {
		if r.key() == key || slices.ContainsFunc(b.panesOf(r), isSelected) {
			return i
		}
	}
	return 0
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
