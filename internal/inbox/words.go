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
		return describeHold(p)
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

func describeHold(p *api.Pane) string {
	if p.WaitsFor != "" {
		return string(p.WaitsFor)
	}
	waiting := count(p.QueuedNow(), "prompt") + " waiting"
	if isBehindTurn := p.HeldBy == api.HeldByError || p.HeldBy == api.HeldByInterrupt; isBehindTurn && (p.Limited || p.CutOff) {
		return waiting + " behind an unfinished turn"
	}
	switch p.HeldBy {
	case api.HeldByError, api.HeldByInterrupt:
		return waiting + " after an " + string(p.HeldBy)
	case api.HeldByDraft:
		return waiting + " behind your draft"
	case api.HeldByScreen:
		return waiting + " for the input box"
	case api.HeldByExit:
		return waiting + " for the agent to resume"
	case api.HeldByDisk:
		return waiting + " for room on the disk"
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
		return count(unmergedCommits(work), "commit") + " in conflict with " + string(work.Base)
	}
	return count(unmergedCommits(work), "commit") + " not in " + string(work.Base)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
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
			parts = append(parts, count(n, group.word))
		default:
			parts = append(parts, fmt.Sprint(n, " ", group.word))
		}
	}
	return strings.Join(parts, ", ")
}
