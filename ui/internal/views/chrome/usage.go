package chrome

import (
	"fmt"
	"math"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// nearlyFull is the percentage from which the context warns. Agents compact by themselves not far above it.
const nearlyFull = 80

// Usage is what an agent runs with, and what its session has used, in words that are safe to draw.
type Usage struct {
	Model   string // with its effort
	Mode    string // the permission mode
	Cost    string
	Context string
	// NearlyFull is set if Context is a warning.
	NearlyFull bool
}

func summarizeUsage(s *widget.Styles, p *api.Pane) Usage {
	u := Usage{Model: s.Dots(safeLine(p.Model), safeLine(p.Effort))}
	if p.PermissionMode != "" {
		u.Mode = describeMode(p.PermissionMode)
	}
	if p.CostUSD != nil && *p.CostUSD > 0 {
		u.Cost = fmt.Sprintf("$%.2f", max(*p.CostUSD, 0.01))
	}
	switch {
	case p.Context != nil && p.Context.Window > 0:
		percent := min(math.Ceil(100*float64(p.Context.Used)/float64(p.Context.Window)), 100)
		u.Context = fmt.Sprintf("context %.0f%%", percent)
		u.NearlyFull = percent >= nearlyFull
	case p.Tokens != nil:
		u.Context = fmt.Sprintf("context %.0fk", math.Ceil(float64(*p.Tokens)/1000))
	}
	return u
}

// StyledContext writes how full the context is. A warning has a mark, so that it needs no colour.
func (u Usage) StyledContext(s *widget.Styles) string {
	if u.NearlyFull {
		return s.Warning.Render("! " + u.Context)
	}
	return widget.Paint(s.Muted, u.Context)
}

// forms returns ways to write it all, the longest first.
func (u Usage) forms(s *widget.Styles) []string {
	context := u.StyledContext(s)
	if u.NearlyFull {
		context += s.Warning.Render(", nearly full")
	}
	withContext := func(parts ...string) string { return s.MutedDots(widget.Paint(s.Muted, s.Dots(parts...)), context) }
	return []string{
		withContext(u.Model, u.Mode, u.Cost),
		withContext(u.Model, u.Mode),
		withContext(u.Mode, u.Cost),
		withContext(u.Mode),
		context,
		u.StyledContext(s),
	}
}
