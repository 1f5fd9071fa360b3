package inbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// textWidth is the most columns that an item's text takes.
const textWidth = 300

func (f Facts) text(c cause) string { return plain.Fit(f.words(c), textWidth) }

func (f Facts) words(c cause) string {
	p := f.Pane
	switch {
	case c.kind == api.ItemQuestion && p.Question != nil:
		return p.Question.Text
	case c == setupStopped:
		return "Not started: " + string(orZero(p.Setup).Error)
	case c.kind == api.ItemHeld:
		return cmp.Or(string(p.WaitsFor), DescribeHold(p))
	case c.kind == api.ItemUnmerged:
		return describeUnmerged(p)
	case p.Agent == "" && p.Activity != nil:
		return describeActivity(c.kind, p.Activity)
	case c == agentDied:
		return fmt.Sprint("The agent exited with code ", orZero(p.ExitCode))
	case c.kind == api.ItemInterrupted:
		return "Interrupted by restart"
	case c.kind == api.ItemLimited && p.HandoffError != "":
		return DescribeLimit(p, f.Now) + "; " + string(p.HandoffError)
	case c.kind == api.ItemLimited:
		return DescribeLimit(p, f.Now)
	case c.kind == api.ItemError && f.Turn.State == api.TurnExited:
		return "The agent exited in the middle of a turn"
	case c.kind == api.ItemError:
		return cmp.Or(orZero(p.Error).Text, orZero(f.Turn.Error).Text, "The turn failed")
	}
	return cmp.Or(string(p.LastMessage), string(f.Turn.Response), "Finished with no message")
}

// DescribeLimit says when a pane's usage limit ends, in this machine's time.
func DescribeLimit(p *api.Pane, now time.Time) string {
	switch {
	case p.ContinuesAt != nil:
		return "Usage limit; goes on at " + TimeOfDay(*p.ContinuesAt, now)
	case p.LimitedUntil == nil:
		return "Usage limit"
	case now.After(*p.LimitedUntil):
		return "Usage limit, over since " + TimeOfDay(*p.LimitedUntil, now)
	}
	return "Usage limit until " + TimeOfDay(*p.LimitedUntil, now)
}

// TimeOfDay writes a time, with its date if it is so far off that it could pass for today's.
func TimeOfDay(t, now time.Time) string {
	const near = 12 * time.Hour
	if t.Sub(now).Abs() > near {
		return t.Local().Format("Jan 2 15:04")
	}
	return t.Local().Format("15:04")
}

func describeActivity(kind api.ItemKind, a *api.Activity) string {
	command := cmp.Or(string(a.Command), "The command")
	switch {
	case kind == api.ItemInterrupted:
		return command + " was interrupted by restart"
	case a.Attention != "":
		return string(a.Attention)
	case kind == api.ItemQuestion:
		return command + " waits for you"
	case kind == api.ItemDone:
		return command + " is done"
	case a.ExitCode != nil && !a.Running:
		return fmt.Sprint(command, " failed with exit code ", *a.ExitCode)
	}
	return command + " failed"
}

// DescribeHold says what a pane's queued prompts wait for, unless a question shows that.
func DescribeHold(p *api.Pane) string {
	waiting := plain.Count(p.QueuedNow(), "prompt") + " waiting"
	switch p.HeldBy {
	case api.HeldByMaxWorking:
		return fmt.Sprint(p.Queued, " queued behind others")
	case api.HeldByError, api.HeldByInterrupt:
		if p.Limited || p.CutOff {
			return waiting + " behind an unfinished turn"
		}
		return waiting + " after an " + string(p.HeldBy)
	case api.HeldByDraft:
		return waiting + " on draft"
	case api.HeldByScreen:
		return waiting + " for the input box"
	case api.HeldByDisk:
		return waiting + " for disk space"
	case api.HeldByMode:
		return waiting + " for a safe mode"
	case api.HeldByLanding:
		return waiting + " for git"
	case api.HeldByExit:
		return waiting + " for the agent to resume"
	}
	return waiting
}

func describeUnmerged(p *api.Pane) string {
	work := p.Work
	switch {
	case work == nil:
		return string(p.Branch) + " is not merged"
	case work.PR.HasFailed():
		return fmt.Sprint("Checks failed on pull request #", work.PR.Number)
	case unmergedCommits(work) == 0:
		return "Changes not committed"
	case len(work.Conflicts) > 0:
		return plain.Count(unmergedCommits(work), "commit") + " in conflict with " + string(work.Base)
	}
	return plain.Count(unmergedCommits(work), "commit") + " not in " + string(work.Base)
}

// Sum counts items in words, such as "1 question, 2 failures, 3 finished".
func Sum(items []api.Item) string {
	groups := []struct {
		word   string
		isNoun bool
		kinds  []api.ItemKind
	}{
		{"question", true, []api.ItemKind{api.ItemQuestion}},
		{"failure", true, []api.ItemKind{api.ItemError, api.ItemLimited, api.ItemFailed}},
		{"interrupted", false, []api.ItemKind{api.ItemInterrupted}},
		{"held", false, []api.ItemKind{api.ItemHeld}},
		{"finished", false, []api.ItemKind{api.ItemDone}},
		{"unmerged", false, []api.ItemKind{api.ItemUnmerged}},
	}
	var parts []string
	for _, group := range groups {
		n := 0
		for _, item := range items {
			if slices.Contains(group.kinds, item.Kind) {
				n++
			}
		}
		switch {
		case n == 0:
		case group.isNoun:
			parts = append(parts, plain.Count(n, group.word))
		default:
			parts = append(parts, fmt.Sprint(n, " ", group.word))
		}
	}
	return strings.Join(parts, ", ")
}
