package chrome

import (
	"fmt"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A PullRequest is what is drawn of a pane's request. The zero value is none.
type PullRequest struct {
	Text   string
	checks api.NullString // empty unless it is open
}

// PullRequestOf returns a pane's request.
func PullRequestOf(p *api.Pane) PullRequest {
	if p.Work == nil || p.Work.PR == nil {
		return PullRequest{}
	}
	pr := p.Work.PR
	name := fmt.Sprint("PR #", pr.Number)
	if !pr.IsOpen() || pr.Checks == "" {
		return PullRequest{Text: name + " " + safeLine(pr.State)}
	}
	return PullRequest{Text: name + " checks " + safeLine(pr.Checks), checks: pr.Checks}
}

// Draw writes it in words that need no colour, or writes nothing.
func (pr PullRequest) Draw(s *widget.Styles) string {
	switch pr.checks {
	case api.ChecksFailed:
		return s.Bad.Bold(true).Render(pr.Text)
	case api.ChecksPassed:
		return s.Good.Render(pr.Text)
	}
	return widget.Paint(s.Muted, pr.Text)
}
