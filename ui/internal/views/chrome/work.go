package chrome

import (
	"fmt"
	"path"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// Work is how a pane's checkout stands, in a few words that are safe to draw.
type Work struct {
	Added, Removed int
	Ahead, Behind  int
	PR             PullRequest
	Merged         bool
	Check          Check
	Hazard         string // the worst thing that stands between the work and its base
	Stuck          bool   // the hazard is certain, and not only a risk
}

func summarizeWork(ctx *views.Context, p *api.Pane) Work {
	sum := Work{Added: valueOf(p.Added), Removed: valueOf(p.Removed)}
	work := p.Work
	if work == nil {
		return sum
	}
	if !EndedFailing(p) { // The pane's state says that already.
		sum.Check = CheckOf(p)
	}
	sum.PR = PullRequestOf(p)
	sum.Ahead = valueOf(work.Ahead)
	sum.Behind = valueOf(work.Behind)
	sum.Merged = valueOf(work.Merged)
	switch {
	case endedUnfinished(p): // The pane's state says that already.
	case work.Unfinished() != "":
		sum.Stuck = true
		sum.Hazard = safeLine(work.Unfinished())
	case len(work.Conflicts) > 0:
		sum.Stuck = true
		sum.Hazard = "conflicts with " + safeLine(work.Base)
	case len(work.Overlaps) > 0:
		sum.Hazard = safeLine(describeOverlap(ctx, work.Overlaps))
	}
	return sum
}

func valueOf[T any](known *T) (value T) {
	if known != nil {
		return *known
	}
	return value
}

// endedUnfinished reports whether a pane is done, but has left git half way. It is drawn as an error.
func endedUnfinished(p *api.Pane) bool { return p.State == api.StateDone && p.Work.Unfinished() != "" }

// describeOverlap names the first other pane, and its file if there is only one.
func describeOverlap(ctx *views.Context, overlaps []api.Overlap) string {
	first := overlaps[0]
	who := NameOr(ctx, first.Pane, "another pane")
	if len(overlaps) > 1 {
		who += fmt.Sprint(" +", len(overlaps)-1)
	}
	if len(first.Files) == 1 {
		return path.Base(first.Files[0]) + " also in " + who
	}
	return "same files as " + who
}

// Counts writes the changed lines and the commits ahead and behind, such as "+84 -12 ↑2 ↓1". It leaves out what is zero.
func (w Work) Counts(s *widget.Styles) string {
	var parts []string
	if w.Added+w.Removed > 0 {
		parts = append(parts, s.Good.Render(fmt.Sprint("+", w.Added)), s.Bad.Render(fmt.Sprint("-", w.Removed)))
	}
	if w.Merged {
		return strings.Join(append(parts, s.Good.Render("merged")), " ")
	}
	if w.Ahead > 0 {
		parts = append(parts, s.Muted.Render(fmt.Sprint(s.Glyphs.Up, w.Ahead)))
	}
	if w.Behind > 0 {
		parts = append(parts, s.Muted.Render(fmt.Sprint(s.Glyphs.Down, w.Behind)))
	}
	return strings.Join(parts, " ")
}

// StyledHazard writes the hazard, in red if it is certain and otherwise in amber.
func (w Work) StyledHazard(s *widget.Styles) string {
	if w.Stuck {
		return widget.Paint(s.Bad, w.Hazard)
	}
	return widget.Paint(s.Warning, w.Hazard)
}
