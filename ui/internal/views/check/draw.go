package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/views/chrome"
	"github.com/hailmux/hailmux/ui/internal/widget"
	"github.com/hailmux/hailmux/ui/internal/widget/prose"
)

const (
	maxWidth = 130
	// The page grows with the output from this many lines.
	minOutputHeight = 5
)

func (v *view) Draw(width, height int) views.Page {
	s := v.ctx.Styles
	width = min(width, maxWidth)
	page := views.Page{Title: "Check of " + chrome.Name(&v.pane), Width: width, Hints: v.hints()}
	if v.failure != nil || v.result == nil {
		page.Lines = v.withoutResult(width)
		return page
	}
	page.Lines = append(widget.Indent(v.heading(width-2), " ", " "), s.Rule(width))
	if v.wrapWidth != width {
		v.wrapWidth = width
		lines := prose.Exact(v.result.Output, width-2)
		if v.above > 0 { // New output must not move what the person has scrolled back to.
			v.above += len(lines) - len(v.lines)
		}
		v.lines = lines
	}
	v.height = max(min(height-len(page.Lines), max(len(v.lines), minOutputHeight)), 1)
	v.above = widget.Clamp(v.above, 0, len(v.lines)-v.height)
	end := len(v.lines) - v.above
	start := max(end-v.height, 0)
	for _, line := range widget.Fill(v.lines[start:end], v.height) {
		page.Lines = append(page.Lines, " "+widget.Paint(s.Text, line))
	}
	if len(v.lines) > v.height {
		page.Note = fmt.Sprintf("lines %d to %d of %d", start+1, end, len(v.lines))
	}
	return page
}

func (v *view) withoutResult(width int) []string {
	s := v.ctx.Styles
	text := prose.Text(s.Muted, "Starting"+s.Glyphs.Ellipsis, width-4)
	switch {
	case api.CodeOf(v.failure) == api.CodeUntrusted:
		text = prose.Text(s.Text, "The check runs only once you have trusted its command.", width-4)
	case v.failure != nil:
		text = prose.Text(s.Text, "Not run: "+v.failure.Error(), width-4)
	}
	return widget.Indent(slices.Concat([]string{""}, text, []string{""}), "  ", "  ")
}

// heading says what came of which command.
func (v *view) heading(width int) []string {
	s := v.ctx.Styles
	r := v.result
	details := []string{widget.Clock(time.Duration(r.Seconds * float64(time.Second)))}
	if r.State != api.CheckRunning {
		details = []string{"took " + details[0], widget.Age(r.Since)}
	}
	if r.ExitCode != nil && *r.ExitCode != 0 {
		details = slices.Insert(details, 0, fmt.Sprint("exit code ", *r.ExitCode))
	}
	verdict := chrome.Check{State: r.State}.Draw(s)
	lines := []string{s.Cut(s.MutedDots(verdict, s.Muted.Render(s.Dots(details...))), width)}
	if r.Stale {
		lines = append(lines, prose.Text(s.Warning, "Outdated: the files or the command have changed since it began.", width)...)
	}
	if r.Reason != "" {
		lines = append(lines, prose.Text(s.Warning, "Why: "+plain.Fit(v.ctx.Reword(v.pane.Host, string(r.Reason)), 3*width), width)...)
	}
	if r.Command != "" {
		lines = append(lines, s.Muted.Render(s.Cut("$ "+plain.Line(string(r.Command)), width)))
	}
	return lines
}

func (v *view) hints() (hints []widget.Hint) {
	back := widget.Hint{Key: "esc", Does: "back"}
	switch {
	case api.CodeOf(v.failure) == api.CodeUntrusted:
		return []widget.Hint{{Key: "r", Does: "read the command"}, back}
	case v.failure != nil || v.result == nil:
		return []widget.Hint{{Key: "r", Does: "try again"}, back}
	case v.isIn(api.CheckRunning):
		hints = append(hints, widget.Hint{Key: "x", Does: "stop"})
		back.Does = "leave it running"
	case v.canFix():
		hints = append(hints, widget.Hint{Key: "f", Does: "give to the agent"}, widget.Hint{Key: "r", Does: "run again"})
	default:
		hints = append(hints, widget.Hint{Key: "r", Does: "run again"})
	}
	glyphs := v.ctx.Styles.Glyphs
	return append(hints, widget.Hint{Key: glyphs.Up + glyphs.Down, Does: "scroll"}, widget.Hint{Key: "y", Does: "copy"}, back)
}
