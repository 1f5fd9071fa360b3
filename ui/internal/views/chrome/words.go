package chrome

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/ui/internal/views"
)

const resumesWhenOpened = "resumes when opened"

// stateWord is how a pane stands, as its frame says it.
func stateWord(p *api.Pane, now time.Time) string {
	switch {
	case p.StaleSince != nil:
		return "offline since " + timeOfDay(*p.StaleSince)
	case p.Setup != nil && p.Setup.Error == "" && p.WaitsFor == "":
		return "setting up"
	case p.Setup != nil && p.State == api.StateExited:
		return "set-up failed"
	case isLimited(p):
		return describeLimit(p, now)
	case wasInterrupted(p):
		return "interrupted by restart"
	case endedUnfinished(p):
		return safeLine(p.Work.Unfinished())
	case EndedFailing(p):
		return p.Work.Check.Words()
	case p.State == api.StateExited && valueOf(p.ExitCode) != 0:
		return fmt.Sprint("exited ", *p.ExitCode)
	case restsSuspended(p):
		return "suspended"
	case p.State == api.StateSuspended && p.Agent != "" && p.WaitsFor == "":
		return resumesWhenOpened
	case p.State == api.StateSuspended:
		return "waits for you to start it"
	}
	return ShortWord(p)
}

// ShortWord is how a pane stands in one word, by which panes are counted too.
// A plain pane with no news has none.
func ShortWord(p *api.Pane) string {
	switch {
	case p.StaleSince != nil:
		return "offline"
	case isLimited(p):
		return "limited"
	case p.HandedTo != "":
		return "handed off"
	case wasInterrupted(p):
		return "interrupted"
	case hasFailedCommand(p):
		return "failed"
	case callsForAttention(p):
		return "calling"
	case reportsSuccess(p):
		return "ok"
	case ShownState(p) == api.StateIdle && awaitsSchedule(p):
		return "scheduled"
	case p.State == api.StateIdle && p.Agent == "":
		return ""
	}
	return safeLine(ShownState(p))
}

func describeLimit(p *api.Pane, now time.Time) string {
	switch {
	case p.ContinuesAt != nil:
		return "goes on at " + timeOfDay(*p.ContinuesAt)
	case p.LimitedUntil == nil:
		return "usage limit"
	case p.LimitedUntil.After(now):
		return "limit until " + timeOfDay(*p.LimitedUntil)
	}
	return "limit over since " + timeOfDay(*p.LimitedUntil)
}

// doing is the one thing that matters of a pane's process, not yet safe to
// draw. It is pressing if it is why the pane stands still.
func doing(ctx *views.Context, p *api.Pane, now time.Time) (text string, pressing bool) {
	if reason := whyStill(ctx, p, now); reason != "" {
		return reason, true
	}
	switch {
	case p.Agent != "" && p.Notification != "":
		return string(p.Notification), false
	case p.State == api.StateWorking:
		return cmp.Or(ownTool(p), string(p.Title), programNews(p), program(p)), false
	case (p.State == api.StateDone || p.SuspendedFrom != "") && p.LastMessage != "":
		return `"` + strings.TrimSpace(clip(string(p.LastMessage))) + `"`, false
	case p.Agent == "" && p.State != api.StateExited:
		return cmp.Or(programNews(p), strings.Join(p.Command, " "), shortFolder(ctx, p.Cwd)), false
	}
	return cmp.Or(string(p.Title), strings.Join(p.Command, " "), program(p)), false
}

func whyStill(ctx *views.Context, p *api.Pane, now time.Time) string {
	state := ShownState(p)
	switch {
	case state == api.StateSuspended && !restsSuspended(p), isLimited(p):
		return stateWord(p, now)
	case state == api.StateQuestion && p.Question != nil:
		return Asking(p)
	case state == api.StateError && p.Error != nil:
		return describeFailure(ctx, p)
	case state == api.StateQuestion || state == api.StateError:
		return cmp.Or(programNews(p), stateWord(p, now))
	case queueHeld(p):
		return inbox.DescribeHold(p)
	}
	return ""
}

// programNews is what a plain pane's program has said, or else its command while that runs.
func programNews(p *api.Pane) string {
	switch a := p.Activity; {
	case a == nil:
		return ""
	case a.Attention == "" && a.Running:
		return string(a.Command)
	default:
		return string(a.Attention)
	}
}

// Asking is the start of a pane's question, not yet safe to draw.
func Asking(p *api.Pane) string {
	q := p.Question
	if q.Kind != api.KindPermission || q.Tool == "" {
		return clip(q.Text)
	}
	if q.Tool == "ExitPlanMode" {
		return "Approve the plan?"
	}
	subject := withoutCwd(p, q.Text)
	// With no subject from a hook, the text is the dialog's own question.
	if heading, _, isDialog := strings.Cut(subject, "?\n"); isDialog && q.Tool == "Workflow" {
		return heading + "?"
	}
	if verb := toolVerb(string(q.Tool)); verb != "" {
		return verb + " " + subject + "?"
	}
	return strings.TrimSuffix("Allow "+string(q.Tool)+": "+subject, ": ") + "?"
}

// AskingBriefly heads a permission whose subject is shown in full below it.
func AskingBriefly(p *api.Pane) string {
	switch tool := string(p.Question.Tool); {
	case tool == "Bash":
		return "Run this command?"
	case tool == "ExitPlanMode", toolVerb(tool) != "":
		return Asking(p)
	default:
		return "Allow " + cmp.Or(tool, "this") + "?"
	}
}

// toolVerb says in a person's word what a common tool does, or returns "".
func toolVerb(tool string) string {
	switch tool {
	case "Bash":
		return "Run"
	case "Edit", "MultiEdit", "NotebookEdit", "apply_patch":
		return "Edit"
	case "Read", "Write":
		return tool
	case "WebFetch":
		return "Fetch"
	}
	return ""
}

// describeTool rewords a pane's or a subagent's tool, such as "Bash: make".
func describeTool(p *api.Pane, tool api.NullString) string {
	name, subject, _ := strings.Cut(string(tool), ": ")
	if verb := toolVerb(name); verb != "" && subject != "" {
		return verb + " " + withoutCwd(p, subject)
	}
	return withoutCwd(p, string(tool))
}

// ownTool is the pane's tool, unless a subagent's row shows it.
func ownTool(p *api.Pane) string {
	for _, sub := range p.Subagents {
		if sub.Tool == p.Tool {
			return ""
		}
	}
	return describeTool(p, p.Tool)
}

func queueHeld(p *api.Pane) bool { return p.Queued > 0 && p.HeldBy != "" }

// describeMode writes a permission mode in separate words.
func describeMode(mode api.NullString) string {
	switch mode {
	case "acceptEdits":
		return "accept edits mode"
	case "dontAsk":
		return "don't ask mode"
	case "bypassPermissions":
		return "bypass mode"
	}
	return safeLine(mode) + " mode"
}

func describeQueue(p *api.Pane) string {
	if p.QueuedNow() == 0 {
		return fmt.Sprint(p.Scheduled, " for later")
	}
	return fmt.Sprint(p.Queued, " queued")
}

func marks(p *api.Pane) (marks []string) {
	if p.Quiet {
		marks = append(marks, "quiet")
	}
	switch {
	case queueHeld(p):
		marks = append(marks, inbox.DescribeHold(p))
	case p.Queued > 0:
		marks = append(marks, describeQueue(p))
	}
	if p.Switch != nil {
		marks = append(marks, "next: "+safeLine(p.Switch.Words()))
	}
	if ports := describePorts(p); ports != "" {
		marks = append(marks, ports)
	}
	return marks
}

func queueMark(p *api.Pane) string {
	switch {
	case p.Quiet:
		return "quiet"
	case p.Queued > 0 && (!queueHeld(p) || p.State != api.StateIdle && p.State != api.StateDone):
		return describeQueue(p)
	}
	return ""
}

// describePorts names the first ports on which a plain pane listens.
func describePorts(p *api.Pane) string {
	const maxPorts = 2
	if p.Activity == nil || p.StaleSince != nil {
		return ""
	}
	var words []string
	for i, port := range p.Activity.Ports {
		if i == maxPorts {
			words = append(words, fmt.Sprint("+", len(p.Activity.Ports)-i))
			break
		}
		words = append(words, fmt.Sprint(":", port))
	}
	return strings.Join(words, " ")
}

// withoutCwd drops the pane's folder from a path, since a row has room only for its start.
func withoutCwd(p *api.Pane, text string) string {
	before, after, found := strings.Cut(" "+clip(text), " "+p.Cwd+"/")
	if !found || p.Cwd == "" {
		return clip(text)
	}
	return strings.TrimSpace(before + " " + after)
}

// describeFailure leads with the kind, since a row has room for little of the text.
func describeFailure(ctx *views.Context, p *api.Pane) string {
	switch f := p.Error; f.Kind {
	case api.FailureAuth:
		return "login failed: " + clip(f.Text)
	case api.FailureRateLimit:
		return "rate limit: " + clip(f.Text)
	default:
		return cmp.Or(ctx.Reword(p.Host, clip(f.Text)), "error")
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
