package land

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

// facts are all that is stated before the first choice, the worst first.
func (d *dialog) facts(width int) (lines []string) {
	s := d.ctx.Styles
	add := func(style lipgloss.Style, mark, text string) {
		lines = append(lines, widget.Indent(prose.Text(style, text, width-2), style.Render(mark)+" ", "  ")...)
	}
	_, stop := s.State(api.StateError)
	if d.plan != nil {
		if extent := d.extent(); extent != "" {
			lines = append(lines, prose.Text(s.Text, extent, width)...)
		}
		if verdicts := d.verdicts(); verdicts != "" {
			lines = append(lines, s.Cut(verdicts, width))
		}
	}
	if d.failure != nil && !d.isStated(d.failure) {
		cause, said, _ := strings.Cut(d.failure.Error(), "\n")
		add(s.Bad, stop, d.sentence(cause))
		if said != "" {
			lines = append(lines, s.Quote(prose.Exact(said, width-2))...)
		}
	}
	if d.plan == nil {
		return lines
	}
	if len(d.plan.Conflicts) > 0 {
		add(s.Bad, stop, "It conflicts with "+d.base()+" in "+someOf(d.plan.Conflicts)+".")
	}
	for _, obstacle := range d.plan.Obstacles {
		if obstacle.Code == api.CodeUnfinished && d.isResolved() {
			add(s.Warning, "!", "A merge has no conflict left, but is not committed yet.")
		} else {
			add(s.Bad, stop, d.sentence(d.ctx.Reword(d.pane.Host, obstacle.Message)))
		}
	}
	if d.pane.Question != nil {
		add(s.Warning, "!", "The agent is waiting for your answer.")
	}
	if d.unsent > 0 {
		add(s.Warning, "!", "The review has "+plain.Count(d.unsent, "comment")+" that you have not sent.")
	}
	work := d.work()
	if work.PR.HasFailed() {
		add(s.Bad, stop, "Failed on the pull request: "+someOf(work.PR.Failed)+".")
	}
	for _, overlap := range work.Overlaps {
		add(s.Warning, "!", chrome.NameOr(d.ctx, overlap.Pane, "Another pane")+" also changes "+someOf(overlap.Files)+".")
	}
	if d.plan.Kept != "" && d.pane.Worktree != "" {
		add(s.Warning, "!", d.sentence("the worktree will stay: "+d.ctx.Reword(d.pane.Host, string(d.plan.Kept))))
	}
	if pr := work.PR; pr != nil {
		lines = append(lines, prose.Text(s.Muted, s.Dots(chrome.PullRequestOf(&d.pane).Text, pr.URL), width)...)
	}
	return lines
}

// isStated reports whether the plan says the same as a failure.
func (d *dialog) isStated(failure error) bool {
	code := api.CodeOf(failure)
	return d.plan != nil && code != api.CodeRefused && (d.hasObstacle(code) || code == api.CodeConflict && len(d.plan.Conflicts) > 0)
}

// extent says how much work there is.
func (d *dialog) extent() string {
	plan := d.plan
	if plan.Empty {
		return d.base() + " has all of this work."
	}
	var own []string
	if plan.Ahead > 0 {
		own = append(own, plain.Count(plan.Ahead, "commit"))
	}
	if plan.Uncommitted > 0 {
		own = append(own, plain.Count(plan.Uncommitted, "file")+" not committed")
	}
	behind := ""
	if plan.Behind > 0 {
		behind = d.base() + " has " + plain.Count(plan.Behind, "new commit")
	}
	return d.ctx.Styles.Dots(strings.Join(own, ", "), behind)
}

// verdicts says how the check and the trial of the merge went.
func (d *dialog) verdicts() string {
	s := d.ctx.Styles
	if d.plan.Base == "" || d.plan.Empty {
		return ""
	}
	check := chrome.CheckOf(&d.pane).Draw(s)
	last := d.work().Check
	switch {
	case !d.plan.HasCheck:
		check = s.Muted.Render("the project has no check")
	case last == nil:
		check = s.Muted.Render("not checked yet")
	case last.HasVerdict() && !last.Stale:
		check += s.Muted.Render(" " + strings.Replace(widget.Age(last.Since), "now", "just now", 1))
	}
	if !d.canMerge() {
		return check
	}
	return s.MutedDots(check, s.Good.Render("no conflicts"))
}

// sentence makes a sentence of an error's text, with short names for the folders.
func (d *dialog) sentence(text string) string {
	if d.pane.Host != "" { // All that is on show is about that host.
		text = strings.TrimPrefix(text, string(d.pane.Host)+": ")
	}
	if d.pane.Worktree != "" {
		text = strings.ReplaceAll(text, string(d.pane.Worktree), "this worktree")
	}
	if project := d.pane.Project; project != "" {
		text = strings.ReplaceAll(text, project, d.ctx.Tilde(project))
	}
	if first, size := utf8.DecodeRuneInString(text); size > 0 {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return strings.TrimRight(text, ":.") + "."
}

func someOf(names []string) string {
	const maxNamed = 4
	return plain.Line(plain.Some(names, maxNamed))
}
