// Package chrome draws what surrounds the panes, and has the words in which every
// view says how a pane stands.
//
//	frame.go     a pane's border
//	tabs.go      the tab bar
//	bottom.go    the bottom line, with its hints and toasts
//	bar.go       a line whose parts can be clicked, as those two are
//	urgency.go   which pane is the most urgent, and how many are in each state
//	summary.go   a pane reduced to what is drawn of it
//	words.go     its state, what it is doing and what holds it up
//	age.go       how long it has been so
//	work.go      its checkout; check.go has its check, and pr.go its pull request
//	usage.go     its model, its cost and how full its context is
//	subagent.go  the work that runs behind it
package chrome

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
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
	Word    string    // the state in a word or a few; none for a plain pane with no news
	Unseen  bool
	Age     string // how long it has been so, as it follows Word
	Status  string // the state and its age in half a row
	Doing   string // what it is doing, asking or last said
	// Pressing is set if Doing is why the pane stands still.
	Pressing bool
	Plain    bool   // it has no agent
	Command  string // what a plain pane is running
	Marks    string // what holds it up or runs behind it
	Queue    string // the most telling of the marks, in a word or two
	Stuck    bool   // a mark needs the person
	// ChangesAt is when time alone will change these words. It is zero for never.
	ChangesAt time.Time

	Project string
	Branch  string
	Work    Work
	Title   string
	Usage   Usage
}

// Summarize describes a pane as of now.
func Summarize(ctx *views.Context, p *api.Pane, now time.Time) Summary {
	s := ctx.Styles
	sum := Summary{
		Name:    Name(p),
		Program: program(p),
		Plain:   p.Agent == "",
		State:   ShownState(p),
		Word:    stateWord(p, now),
		Unseen:  p.Unseen && p.StaleSince == nil,
		Marks:   s.Dots(append(marks(p), countSubagents(p)...)...),
		Queue:   queueMark(p),
		Stuck:   p.Quiet || queueHeld(p) && p.HeldBy != api.HeldByMaxWorking,
		Project: Project(p),
		Branch:  safeLine(p.Branch),
		Work:    summarizeWork(ctx, p),
		Title:   safeLine(p.Title),
		Usage:   summarizeUsage(s, p),
	}
	if strings.HasPrefix(sum.Name, sum.Program) {
		sum.Program = ""
	}
	sum.Doing, sum.Pressing = doing(ctx, p, now)
	sum.Doing = safeLine(sum.Doing)
	if p.Activity != nil && p.Activity.Running {
		sum.Command = safeLine(p.Activity.Command)
	}
	sum.setAge(p, now)
	return sum
}

// Look returns the style and the glyph of the pane's state, bold while unseen.
func (sum *Summary) Look(s *widget.Styles) (lipgloss.Style, string) {
	style, glyph := s.State(sum.State)
	return style.Bold(sum.Unseen), glyph
}

// styledMarks writes the marks. Only those that need the person are amber.
func (sum *Summary) styledMarks(s *widget.Styles) string {
	if sum.Stuck {
		return widget.Paint(s.Warning, sum.Marks)
	}
	return widget.Paint(s.Accent, sum.Marks)
}

// Name is what a pane is called on screen.
func Name(p *api.Pane) string { return safeLine(cmp.Or(p.Name, p.ID)) }

// NameOr is the name of the pane with an id, or else fallback if no such pane is open.
func NameOr(ctx *views.Context, id, fallback string) string {
	if pane, open := ctx.Pane(id); open {
		return Name(&pane)
	}
	return fallback
}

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
	switch {
	case p.StaleSince != nil, wasInterrupted(p):
		return api.StateSuspended
	case endedUnfinished(p), EndedFailing(p), hasFailedCommand(p), isLimited(p):
		return api.StateError
	case callsForAttention(p):
		return api.StateQuestion
	case awaitsSchedule(p):
		return api.StateIdle
	case reportsSuccess(p):
		return api.StateDone
	case restsSuspended(p) && p.Unseen: // Its result is still news.
		return api.State(p.SuspendedFrom)
	}
	return p.State
}

// restsSuspended reports whether an agent was suspended at rest, and has nothing else to say.
func restsSuspended(p *api.Pane) bool {
	return p.SuspendedFrom != "" && p.WaitsFor == "" && p.StaleSince == nil && !wasInterrupted(p)
}

// wasInterrupted reports whether a restart ended the pane's turn or command, and nothing has run since.
func wasInterrupted(p *api.Pane) bool {
	cutOff := p.CutOff || p.Activity != nil && p.Activity.CutOff
	return cutOff && (p.State == api.StateIdle || p.State == api.StateSuspended)
}

func hasFailedCommand(p *api.Pane) bool { return p.Activity != nil && p.Activity.Failed }

// callsForAttention reports whether a program has rung the bell or sent a notification.
func callsForAttention(p *api.Pane) bool {
	return p.State == api.StateIdle && p.Agent == "" && p.Notification != ""
}

// reportsSuccess reports whether a command that is still running, such as a test
// watcher, has last printed the text that its pane takes for success.
func reportsSuccess(p *api.Pane) bool {
	return p.State == api.StateIdle && p.Activity != nil && p.Activity.Running && p.Activity.OK
}

// awaitsSchedule reports whether an agent has answered, but will go on by itself.
func awaitsSchedule(p *api.Pane) bool { return p.State == api.StateDone && p.HasScheduledPrompt() }

// isLimited reports whether a usage limit has stopped the agent.
func isLimited(p *api.Pane) bool {
	return p.State != api.StateWorking && p.State != api.StateQuestion && p.Limited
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

func timeOfDay(t time.Time) string { return inbox.TimeOfDay(t, time.Now()) }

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
