package landing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// maxRounds bounds the tries at a base that keeps moving.
const maxRounds = 3

// Guard is what a merge asks of those who know who else is at work.
type Guard interface {
	// Check returns nil if the checkout's files may be merged as they are.
	Check(ctx context.Context) error
	// AtRest returns nil if nobody is at work in the checkout.
	AtRest() error
	// InBase runs change once nobody is at work in the base's checkout, or says why it cannot.
	InBase(ctx context.Context, top string, change func() error) error
}

// MergeSpec says how to merge.
type MergeSpec struct {
	Squash bool
	// Message is for the files that are not committed, and for a squash. If neither needs it, it is for a merge commit.
	Message string
	Guard   Guard
}

// merge is one that is under way. It tracks the branch's commit through its own steps.
type merge struct {
	*Checkout
	MergeSpec
	name       string
	savedIndex string

	start string // before the merge
	own   string // once the files are committed
	tip   string // once the base is merged in too
}

// Merge brings the branch's work into its base. What it has done to the branch is taken
// back if it fails, except when the check fails only with the base's commits merged in.
func (c *Checkout) Merge(ctx context.Context, spec MergeSpec) (api.Merged, error) {
	spec.Message = strings.TrimSpace(spec.Message)
	plan, err := c.Plan(ctx)
	result := api.Merged{Branch: plan.Branch, Base: plan.Base}
	switch {
	case err != nil || plan.IsEmpty:
		return result, err
	case len(plan.Conflicts) > 0:
		return result, errConflict(plan.Branch, plan.Base, plan.Conflicts)
	case plan.Obstacle != nil:
		return result, plan.Obstacle
	case len(plan.Uncommitted) > 0 && spec.Message == "":
		return result, errUncommitted(plan.Uncommitted)
	}
	if plan.BaseCheckout != "" { // A turn there should be known before a long check.
		if err := spec.Guard.InBase(ctx, plan.BaseCheckout, func() error { return nil }); err != nil {
			return result, err
		}
	}
	s, err := c.openStage()
	if err != nil {
		return result, err
	}
	defer s.close()
	start, err := c.resolve(ctx, "HEAD")
	if err != nil {
		return result, err
	}
	m := &merge{Checkout: c, MergeSpec: spec, name: plan.Branch, savedIndex: s.path("saved"), start: start, own: start, tip: start}
	commit, err := m.run(ctx, plan)
	result.Commit = api.NullString(commit)
	return result, m.afterFailure(context.WithoutCancel(ctx), plan.Base, err)
}

func (m *merge) run(ctx context.Context, plan Plan) (string, error) {
	if len(plan.Uncommitted) > 0 {
		if err := m.commitFiles(ctx, plan); err != nil {
			return "", err
		}
	}
	for range maxRounds {
		commit, err := m.round(ctx)
		if !errors.Is(err, errBaseMoved) {
			return commit, err
		}
		if err := m.takeBackSync(ctx); err != nil {
			return "", err
		}
	}
	return "", api.Errorf(api.CodeRefused, "%q moved %d times during the merge, so nothing was merged; try again", plan.Base, maxRounds)
}

func (m *merge) commitFiles(ctx context.Context, plan Plan) error {
	// These are the files that will be merged, so a failure need not cost a commit.
	if plan.Behind == 0 {
		if err := m.Guard.Check(ctx); err != nil {
			return err
		}
	}
	if err := m.checkUnmoved(ctx); err != nil {
		return err
	}
	commit, err := m.commit(ctx, m.Message, m.savedIndex)
	if err != nil {
		return err
	}
	if commit != "" && m.hasParents(ctx, commit, m.start) {
		m.own = commit
		m.tip = commit
	}
	if !m.Squash {
		m.Message = ""
	}
	return nil
}

// mergeBase brings the base's new commits into the branch.
func (m *merge) mergeBase(ctx context.Context, b branch) error {
	_, failure := m.sync(ctx, b, nil, false)
	// The merge is made even if a later step of the sync fails.
	head, err := m.resolve(context.WithoutCancel(ctx), "HEAD")
	if err == nil && (head == b.baseTip || m.hasParents(ctx, head, m.tip, b.baseTip)) {
		m.tip = head
	}
	if err := cmp.Or(failure, err); err != nil {
		return err
	}
	return m.checkUnmoved(ctx)
}

// hasParents tells the commit of one of the merge's steps from one that a person made
// just then, or that stands on theirs. Only the first kind may ever be taken back.
func (m *merge) hasParents(ctx context.Context, commit string, parents ...string) bool {
	listed, err := m.git.Line(context.WithoutCancel(ctx), "rev-parse", commit+"^@")
	return err == nil && slices.Equal(strings.Fields(listed), parents)
}

// round merges into the base as it is now, and returns the base's new commit.
func (m *merge) round(ctx context.Context) (string, error) {
	b, err := m.readBranch(ctx)
	if err != nil {
		return "", err
	}
	if err := m.checkUntouched(ctx); err != nil {
		return "", err
	}
	if b.behind > 0 {
		if err := m.mergeBase(ctx, b); err != nil {
			return "", err
		}
	}
	if err := m.Guard.Check(ctx); err != nil {
		return "", err
	}
	if err := m.checkUntouched(ctx); err != nil {
		return "", err
	}
	commit, err := m.commitForBase(ctx, b)
	if err != nil {
		return "", err
	}
	if commit == "" {
		return "", m.takeBackSync(ctx)
	}
	if err := m.Guard.AtRest(); err != nil {
		return "", err
	}
	if err := m.moveBase(ctx, b, commit, m.Guard); err != nil {
		return "", err
	}
	m.follow(context.WithoutCancel(ctx), commit)
	return commit, nil
}

// checkUnmoved fails if somebody else is at work on the branch, or has moved it.
func (m *merge) checkUnmoved(ctx context.Context) error {
	if err := m.Guard.AtRest(); err != nil {
		return err
	}
	now, err := m.git.Line(ctx, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
	if err == nil && now != m.tip+"\n"+branchPrefix+m.name {
		return api.Errorf(api.CodeRefused, "%q changed during the merge, so nothing was merged; try again", m.name)
	}
	return err
}

// checkUntouched also fails if the files are not just those of the branch's commit.
func (m *merge) checkUntouched(ctx context.Context) error {
	if err := m.checkUnmoved(ctx); err != nil {
		return err
	}
	edits, err := m.settledEdits(ctx)
	if len(edits) > 0 {
		return api.Errorf(api.CodeUncommitted, "%s changed during the merge or cannot be committed from here, so nothing was merged", plain.List(pathsOf(edits, anyEdit)))
	}
	return err
}

// follow moves the branch to the base's new commit, which has the same files, so that more work
// goes on from there. A squash would drop its commits, so a branch that others may know stays.
func (m *merge) follow(ctx context.Context, commit string) {
	if commit == m.tip || m.Squash && !m.isPrivate(ctx) {
		return
	}
	if _, err := m.git.Line(ctx, "update-ref", "-m", "commit (merged): "+m.name, branchPrefix+m.name, commit, m.tip); err != nil {
		slog.Warn("a branch that was merged stays where it was", "error", err)
	}
}

// isPrivate reports whether hailmux made the branch, and no remote has it.
func (m *merge) isPrivate(ctx context.Context) bool {
	worktree, ours := git.Owned(m.top)
	pushed, err := m.git.Line(ctx, "for-each-ref", "refs/remotes/*/"+m.name)
	return ours && worktree.NewBranch && worktree.Branch == m.name && err == nil && pushed == ""
}

// afterFailure takes back the merge's steps, and says what stays.
func (m *merge) afterFailure(ctx context.Context, base string, failure error) error {
	if failure == nil || m.tip == m.start {
		return failure
	}
	if api.CodeOf(failure) == api.CodeCheckFailed && m.tip != m.own {
		return fmt.Errorf("%w; %q keeps the commits of %q, so that the failure can be fixed there", failure, m.name, base)
	}
	if err := m.takeBack(ctx); err != nil {
		return fmt.Errorf("%w\n%q keeps the commits that were made for the merge", failure, m.name)
	}
	return failure
}

func (m *merge) takeBack(ctx context.Context) error {
	if err := m.takeBackSync(ctx); err != nil || m.own == m.start {
		return err
	}
	if err := m.checkUnmoved(ctx); err != nil {
		return err
	}
	if _, err := m.git.Line(ctx, "update-ref", "-m", "reset: the merge failed", branchPrefix+m.name, m.start, m.own); err != nil {
		return err
	}
	return m.restoreIndex(m.savedIndex)
}

func (m *merge) takeBackSync(ctx context.Context) error {
	if m.tip == m.own {
		return nil
	}
	if err := m.checkUnmoved(ctx); err != nil {
		return err
	}
	if err := m.unsync(context.WithoutCancel(ctx), m.tip, m.own); err != nil {
		return err
	}
	m.tip = m.own
	return nil
}
