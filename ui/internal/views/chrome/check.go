package chrome

import (
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Check is what is drawn of a checkout's last check. The zero value is none.
type Check struct {
	State api.CheckState
	Stale bool
}

// CheckOf returns a pane's check.
func CheckOf(p *api.Pane) Check {
	if p.Work == nil || p.Work.Check == nil {
		return Check{}
	}
	return Check{State: p.Work.Check.State, Stale: p.Work.Check.Stale}
}

// HasFailed reports whether the files as they are fail the check.
func (c Check) HasFailed() bool { return c.State == api.CheckFailed && !c.Stale }

// EndedFailing reports whether a pane is done, but its files fail the check. It is drawn as an error.
func EndedFailing(p *api.Pane) bool {
	return p.State == api.StateDone && p.StaleSince == nil && !endedUnfinished(p) && CheckOf(p).HasFailed()
}

// Draw writes it in words that need no colour, or writes nothing.
func (c Check) Draw(s *widget.Styles) string {
	style := s.Muted
	switch {
	case c.State == "":
		return ""
	case c.Stale:
	case c.State == api.CheckRunning:
		style, _ = s.State(api.StateWorking)
	case c.State == api.CheckPassed:
		style = s.Good
	case c.State == api.CheckFailed:
		style = s.Bad.Bold(true)
	case c.State == api.CheckBlocked:
		style = s.Warning
	}
	return style.Render(safeLine(api.CheckStatus{State: c.State, Stale: c.Stale}.Words()))
}
