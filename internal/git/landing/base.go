package landing

import (
	"context"
	"errors"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

var errBaseMoved = errors.New("the base has moved")

// forwardScript moves the branch $1, which is checked out, from $2 to $3. Git writes the
// files before it moves the branch, so the last step puts them back if only that fails.
const forwardScript = `isAtStart() { test "$(git symbolic-ref --quiet HEAD) $(git rev-parse HEAD)" = "$1 $2"; }
isAtStart "$@" || { echo "Something else was checked out there just now."; exit 1; }
git merge --ff-only --no-squash --no-autostash --no-overwrite-ignore --quiet "$3" && exit
isAtStart "$@" && git read-tree -m -u --no-recurse-submodules "$3" "$2" 2>/dev/null
exit 1`

// baseCheckout returns the checkout that has a branch, also in a rebase, or nil if none has.
func (c *Checkout) baseCheckout(ctx context.Context, base string) (*Checkout, error) {
	place, _ := git.Locate(c.top)
	tops := place.CheckoutsOf(ctx, base)
	switch {
	case len(tops) == 0:
		return nil, nil
	case len(tops) > 1:
		return nil, api.Errorf(api.CodeRefused, "%q is checked out in both %s and %s; switch one of them to another branch", base, tops[0], tops[1])
	}
	found, err := Open(tops[0], c.env)
	if err != nil || !truepath.Same(found.commonDir, c.commonDir) {
		return nil, api.Errorf(api.CodeRefused, "%q is checked out in %s, whose files cannot be found; if that worktree is gone, run `git worktree prune`", base, tops[0])
	}
	return found, nil
}

// checkRoomFor says what keeps the base's checkout from taking the changes.
func (c *Checkout) checkRoomFor(ctx context.Context, changes []change) error {
	edits, err := c.settledEdits(ctx)
	if api.CodeOf(err) == api.CodeUnfinished { // It is not for the branch's agent to finish.
		return api.Errorf(api.CodeInTheWay, "%v", err)
	}
	if err != nil {
		return err
	}
	return c.errInTheWay(c.inTheWay(changes, edits))
}

// moveBase fast-forwards the base to a commit, unless it has moved.
func (c *Checkout) moveBase(ctx context.Context, b branch, commit string, guard Guard) error {
	ref := branchPrefix + b.base
	failure := c.tryToMoveBase(ctx, b, commit, guard)
	if failure == nil {
		return nil
	}
	// Git may have been stopped in a hook that comes after the move.
	now, err := c.resolve(context.WithoutCancel(ctx), ref)
	switch {
	case err == nil && now == commit:
		return nil
	case err == nil && now != b.baseTip && ctx.Err() == nil:
		return errBaseMoved
	}
	return failure
}

func (c *Checkout) tryToMoveBase(ctx context.Context, b branch, commit string, guard Guard) error {
	ref := branchPrefix + b.base
	reason := "merge " + b.name
	base, err := c.baseCheckout(ctx, b.base)
	if err != nil {
		return err
	}
	if base == nil {
		return c.act(ctx, gitAction("update-ref", "-m", reason, ref, commit, b.baseTip))
	}
	changes, err := changesBetween(ctx, c.git, b.baseTip, commit)
	if err != nil {
		return err
	}
	return guard.InBase(ctx, base.top, func() error {
		if err := base.checkRoomFor(ctx, changes); err != nil {
			return err
		}
		return base.act(ctx, action{script: forwardScript, args: []string{ref, b.baseTip, commit}, env: []string{"GIT_REFLOG_ACTION=" + reason}})
	})
}
