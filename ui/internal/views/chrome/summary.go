// Package chrome draws what surrounds the panes: their frames (frame.go), the
// tab bar (tabs.go) and the bottom line (bottom.go). summary.go reduces a pane
// to the words that they and the sidebar show, work.go does so for its
// checkout and check.go for its check, and urgency.go ranks panes.
package chrome

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/views"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// A Summary is a pane in a few words, safe to draw. It is comparable, so what
// was drawn from it can be kept until it changes.
type Summary struct {
	Name    string
	Program string    // the agent, or what a plain pane runs; none if the name says it
	State   api.State // decides the colour and the glyph
	Word    string    // the state as a word; none for a running plain pane
	Unseen  bool
	Clock   string // the time in a state that is still going on
	Ended   string // the time of day at which a turn ended
	Doing   string // what it is doing, asking or last said
	Marks   string // what holds it up or runs behind it
	Stuck   bool   // a mark needs the person

	Project string
	Branch  string
	Work    Work
	Title   string
	Model   string // with its effort
	Usage   string // the permission mode and the context used
}

// Summarize describes a pane as of now.
func Summarize(ctx *views.Context, p *api.Pane, now time.Time) Summary {
	s := ctx.Styles
	sum := Summary{
		Name:    Name(p),
		Program: program(p),
		State:   ShownState(p),
		Word:    stateWord(p),
		Unseen:  p.Unseen && p.StaleSince == nil,
		Doing:   safeLine(doing(ctx, p)),
		Marks:   s.Dots(marks(p)...),
		Stuck:   p.CutOff || p.Quiet || queueHeld(p),
		Project: Project(p),
		Branch:  safeLine(p.Branch),
		Work:    summarizeWork(ctx, p),
		Title:   safeLine(p.Title),
		Model:   s.Dots(safeLine(p.Model), safeLine(p.Effort)),
		Usage:   usage(s, p),
	}
	if strings.HasPrefix(sum.Name, sum.Program) {
		sum.Program = ""
	}
	switch {
	case HasClock(p):
		sum.Clock = widget.Clock(now.Sub(p.Since))
	case sum.State == api.StateDone || sum.State == api.StateError:
		sum.Ended = "at " + timeOfDay(p.Since)
	}
	return sum
}

// Look returns the style and the glyph of the pane's state, bold while unseen.
func (sum *Summary) Look(s *widget.Styles) (lipgloss.Style, string) {
	style, glyph := s.State(sum.State)
	return style.Bold(sum.Unseen), glyph
}

// StyledMarks writes the marks. Only those that need the person are amber.
func (sum *Summary) StyledMarks(s *widget.Styles) string {
	if sum.Stuck {
		return widget.Paint(s.Warning, sum.Marks)
	}
	return widget.Paint(s.Accent, sum.Marks)
}

// Name is what a pane is called on screen.
func Name(p *api.Pane) string { return safeLine(cmp.Or(p.Name, p.ID)) }

// Project is what a pane's project is called on screen.
func Project(p *api.Pane) string {
	name := filepath.Base(cmp.Or(p.Project, p.Cwd))
	if p.Host != "" {
		name = string(p.Host) + ":" + name
	}
	return safeLine(name)
}

// ShownState is the state to draw. What a lost host last said is not shown as current.
func ShownState(p *api.Pane) api.State {
	if p.StaleSince != nil {
		return api.StateSuspended
	}
	if EndedUnfinished(p) || EndedFailing(p) {
		return api.StateError
	}
	return p.State
}

// HasClock reports whether a pane is drawn with a running clock.
func HasClock(p *api.Pane) bool {
	return ShownState(p) == api.StateWorking || ShownState(p) == api.StateQuestion
}

func program(p *api.Pane) string {
	switch {
	case p.Agent != "":
		return safeLine(p.Agent)
	case len(p.Command) > 0:
		return safeLine(filepath.Base(p.Command[0]))
	}
	return "shell"
}

func stateWord(p *api.Pane) string {
	switch {
	case p.StaleSince != nil:
		return "offline since " + timeOfDay(*p.StaleSince)
	case EndedUnfinished(p):
		return safeLine(p.Work.Unfinished())
	case EndedFailing(p):
		return p.Work.Check.Words()
	case p.State == api.StateExited && p.ExitCode != nil && *p.ExitCode != 0:
		return fmt.Sprint("exited ", *p.ExitCode)
	case p.State == api.StateIdle && p.Agent == "":
		return ""
	}
	return safeLine(p.State)
}

func doing(ctx *views.Context, p *api.Pane) string {
	state := ShownState(p)
	switch {
	case state == api.StateQuestion && p.Question != nil:
		return cmp.Or(Asking(p), stateWord(p))
	case state == api.StateError && p.Error != nil:
		return describeFailure(p.Error)
	case state == api.StateWorking:
		return cmp.Or(withoutCwd(p, string(p.Tool)), string(p.Title), stateWord(p))
	case state == api.StateDone && p.LastMessage != "":
		return `"` + strings.TrimSpace(clip(string(p.LastMessage))) + `"`
	case state == api.StateIdle && p.Agent == "":
		return cmp.Or(strings.Join(p.Command, " "), shortFolder(ctx, p.Cwd))
	case state == api.StateIdle:
		return cmp.Or(string(p.Title), stateWord(p))
	}
	return stateWord(p)
}

// Asking is the start of a pane's question, not yet safe to draw.
func Asking(p *api.Pane) string {
	if q := p.Question; q.Kind == api.KindPermission && q.Tool != "" {
		return string(q.Tool) + ": " + withoutCwd(p, q.Text)
	}
	return clip(p.Question.Text)
}

// withoutCwd drops the pane's folder from a path, since a row has room only for its start.
func withoutCwd(p *api.Pane, text string) string {
	before, after, found := strings.Cut(" "+clip(text), " "+p.Cwd+"/")
	if !found || p.Cwd == "" {
		return clip(text)
	}
	return strings.TrimSpace(before + " " + after)
}

func queueHeld(p *api.Pane) bool { return p.Queued > 0 && p.HeldBy != "" }

func marks(p *api.Pane) (marks []string) {
	if p.CutOff {
		marks = append(marks, "cut off")
	}
	if p.Quiet {
		marks = append(marks, "quiet")
	}
	switch {
	case queueHeld(p):
		marks = append(marks, fmt.Sprintf("%d held by %s", p.Queued, safeLine(p.HeldBy)))
	case p.Queued > 0:
		marks = append(marks, fmt.Sprint(p.Queued, " queued"))
	}
	if p.Background > 0 {
		marks = append(marks, widget.Count(p.Background, "job"))
	}
	return marks
}

func usage(s *widget.Styles, p *api.Pane) string {
	mode := safeLine(p.PermissionMode)
	switch {
	case p.Tokens == nil && mode != "":
		return mode + " mode"
	case p.Tokens == nil:
		return ""
	case *p.Tokens < 1000:
		return s.Dots(mode, fmt.Sprint(*p.Tokens, " tok"))
	}
	return s.Dots(mode, fmt.Sprintf("%dk tok", (*p.Tokens+500)/1000))
}

// describeFailure leads with the kind, since a row has room for little of the text.
func describeFailure(f *api.Failure) string {
	switch f.Kind {
	case api.FailureAuth:
		return "login failed: " + clip(f.Text)
	case api.FailureRateLimit:
		return "rate limit: " + clip(f.Text)
	default:
		return cmp.Or(f.Text, "error")
	}
}

// shortFolder keeps the end of a long path, which is the part that tells.
func shortFolder(ctx *views.Context, path string) string {
	const maxBytes = 24
	path = ctx.Tilde(path)
	if len(path) <= maxBytes {
		return path
	}
	parent := filepath.Base(filepath.Dir(path))
	return ctx.Styles.Glyphs.Ellipsis + "/" + filepath.Join(parent, filepath.Base(path))
}

// timeOfDay adds the date to a time so old that it could pass for today's.
func timeOfDay(t time.Time) string {
	const recent = 20 * time.Hour
	if time.Since(t) > recent {
		return t.Local().Format("Jan 2 15:04")
	}
	return t.Local().Format("15:04")
}

// safeLine makes untrusted text safe for one line.
func safeLine[S ~string](text S) string { return plain.Line(clip(string(text))) }

// clip drops what no line has room for, so that a huge message costs nothing.
func clip(text string) string {
	const maxBytes = 400
	if len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "")
	}
	return text
}
