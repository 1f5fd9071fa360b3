package landing

import (
	"context"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// maxListedCommits bounds the list in a message that sums up a branch.
const maxListedCommits = 100

// Plan is what a merge would do now.
type Plan struct {
	Branch      string
	Base        string
	Ahead       int
	Behind      int
	Uncommitted []string
	Conflicts   []string
	// Markers are the files that hold what is left of a conflict. They are the Obstacle too.
	Markers []string
	// IsEmpty is set if the base has all the work already.
	IsEmpty bool
	// BaseCheckout is the folder that has the base checked out, or empty.
	BaseCheckout string
	// Obstacle is what else would refuse the merge, or nil.
	Obstacle error
}

// Plan changes nothing. With [api.CodeNoBase], the plan still has the branch and the uncommitted files.
func (c *Checkout) Plan(ctx context.Context) (Plan, error) {
	edits, err := c.settledEdits(ctx)
	if err != nil {
		return Plan{}, err
	}
	b, err := c.readBranch(ctx)
	plan := Plan{Branch: b.name, Base: b.base, Ahead: b.ahead, Behind: b.behind, Uncommitted: pathsOf(edits, anyEdit)}
	if err != nil {
		return plan, err
	}
	if plan.Obstacle = checkCommittable(edits); plan.Obstacle != nil {
		return plan, nil
	}
	t, err := c.openTrial()
	if err != nil {
		return plan, err
	}
	defer t.close()
	o, err := c.tryIn(ctx, t, b, len(edits) > 0)
	plan.Conflicts = o.conflicts
	if err != nil || len(o.conflicts) > 0 {
		return plan, err
	}
	if plan.Markers, err = addedMarkers(ctx, t.git, b.baseTip, o.tree); err != nil {
		return plan, err
	}
	if len(plan.Markers) > 0 {
		plan.Obstacle = errMarkers(plan.Markers)
		return plan, nil
	}
	forBase, err := changesBetween(ctx, t.git, b.baseTip, o.tree)
	if err != nil {
		return plan, err
	}
	// Commits that change nothing are still worth a fast-forward.
	plan.IsEmpty = len(forBase) == 0 && len(edits) == 0 && (b.ahead == 0 || b.behind > 0)
	if plan.IsEmpty {
		return plan, nil
	}
	base, err := c.baseCheckout(ctx, b.base)
	if base != nil {
		plan.BaseCheckout = base.top
		err = base.checkRoomFor(ctx, forBase)
	}
	if err == nil {
		// The edits will have been committed by then, so only ignored files count.
		err = c.errInTheWay(c.inTheWay(o.forBranch, nil))
	}
	plan.Obstacle = err
	return plan, ctx.Err()
}

func (c *Checkout) errInTheWay(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return api.Errorf(api.CodeInTheWay, "merging would write over %s, not committed in %s; commit that or move it away first", plain.List(paths), c.top)
}

func errConflict(branch, base string, paths []string) error {
	return api.Errorf(api.CodeConflict, "%q conflicts with %q in %s, so nothing was changed", branch, base, plain.List(paths))
}

func errUncommitted(paths []string) error {
	return api.Errorf(api.CodeUncommitted, "%s must be committed first; give a message for that", plain.List(paths))
}

// Summary returns a message for all of the branch's commits: the only one's, or the
// first one's subject above a list. It is empty if there are none.
func (c *Checkout) Summary(ctx context.Context) (string, error) {
	b, err := c.readBranch(ctx)
	if err != nil {
		return "", err
	}
	messages, err := c.git.Fields(ctx, "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%B", b.baseTip+".."+b.tip, "--")
	if err != nil || len(messages) == 0 {
		return "", err
	}
	if len(messages) == 1 {
		return strings.TrimSpace(messages[0]), nil
	}
	subject, _, _ := strings.Cut(messages[0], "\n")
	lines := []string{subject, ""}
	for _, message := range messages[:min(len(messages), maxListedCommits)] {
		subject, _, _ := strings.Cut(message, "\n")
		lines = append(lines, "- "+subject)
	}
	if len(messages) > maxListedCommits {
		lines = append(lines, "- and more")
	}
	return strings.Join(lines, "\n"), nil
}
