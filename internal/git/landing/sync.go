package landing

import (
	"context"
	"fmt"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// syncScript merges, or leaves all as it was. $1 is the tree that the merge comes to, and
// the rest are its arguments. What a hook has done to the merged files is staged too, or git
// would refuse to take them back. A person may have made such an edit, so it is set aside.
const syncScript = `merged=$1; shift
git diff-index --cached --quiet HEAD -- || { echo "Changes were staged just now."; exit 1; }
git merge "$@" && exit
git diff-index --cached --name-only -z HEAD -- | git update-index --add --remove -z --stdin
if ! git diff-index --cached --quiet HEAD -- && staged=$(git write-tree) && test "$staged" != "$merged"; then
	git -c core.hooksPath=/dev/null update-ref SET_ASIDE_HEAD "$staged" || exit 1
	echo "Edits made during the merge were taken back with it. For a file as it was: git restore --source=SET_ASIDE_HEAD FILE"
fi
git reset --quiet --merge
exit 1`

// Sync merges the base's new commits into the branch. With keepConflicts, a conflict
// leaves the merge unfinished, for a person to resolve.
func (c *Checkout) Sync(ctx context.Context, keepConflicts bool) (api.Synced, error) {
	edits, err := c.settledEdits(ctx)
	if err != nil {
		return api.Synced{}, err
	}
	b, err := c.readBranch(ctx)
	if err != nil {
		return api.Synced{}, err
	}
	synced := api.Synced{Base: b.base, Commits: b.behind, Conflicts: []string{}}
	if b.behind == 0 {
		return synced, nil
	}
	// What the files as they are conflict with matters more than that they are not committed.
	if len(edits) > 0 && checkCommittable(edits) == nil && !keepConflicts {
		if o, err := c.try(ctx, b, true); err == nil && len(o.conflicts) > 0 {
			return api.Synced{}, errConflict(b.name, b.base, o.conflicts)
		}
	}
	conflicts, err := c.sync(ctx, b, edits, keepConflicts)
	synced.Conflicts = append(synced.Conflicts, conflicts...)
	return synced, err
}

func (c *Checkout) sync(ctx context.Context, b branch, edits []edit, keepConflicts bool) (conflicts []string, err error) {
	o, err := c.try(ctx, b, false)
	if err != nil {
		return nil, err
	}
	if len(o.conflicts) > 0 && !keepConflicts {
		return nil, errConflict(b.name, b.base, o.conflicts)
	}
	if staged := pathsOf(edits, edit.isStaged); len(staged) > 0 {
		return nil, api.Errorf(api.CodeUncommitted, "git cannot merge while %s is staged; commit that first", plain.List(staged))
	}
	// The first two keep the user's config from making this anything but a merge.
	args := []string{"--ff", "--no-squash", "--no-autostash", "--quiet", "--no-edit", "-m", mergeMessage(b.base, b.name), b.baseTip}
	if len(o.conflicts) > 0 {
		return c.leaveConflicts(ctx, b, edits, args)
	}
	if err := c.errInTheWay(c.inTheWay(o.forBranch, edits)); err != nil {
		return nil, err
	}
	merge := action{script: syncScript, args: slices.Concat([]string{o.tree, "--commit"}, args)}
	merge.started = c.noteSync(b.tip, o.tree)
	defer c.forgetSync()
	if err := c.act(ctx, merge); err != nil {
		return nil, err
	}
	return nil, c.followSubmodules(ctx, o.forBranch)
}

func mergeMessage(from, into string) string {
	return fmt.Sprintf("Merge branch '%s' into %s", from, into)
}

// leaveConflicts begins a merge that is known to stop.
func (c *Checkout) leaveConflicts(ctx context.Context, b branch, edits []edit, args []string) ([]string, error) {
	fork, err := c.git.Line(ctx, "merge-base", b.tip, b.baseTip)
	if err != nil {
		return nil, err
	}
	incoming, err := changesBetween(ctx, c.git, fork, b.baseTip)
	if err != nil {
		return nil, err
	}
	// A file that both sides have added is a conflict, and not in the way.
	tracked, err := c.git.Fields(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	for i, ch := range incoming {
		_, isTracked := slices.BinarySearch(tracked, ch.path)
		incoming[i].isNew = !isTracked && !ch.isRemoved
	}
	if err := c.errInTheWay(c.inTheWay(incoming, edits)); err != nil {
		return nil, err
	}
	failure := c.act(ctx, gitAction(slices.Concat([]string{"merge", "--no-commit"}, args)...))
	if c.inProgress(ctx) == "" {
		return nil, failure
	}
	edits, err = c.edits(ctx)
	return pathsOf(edits, edit.isUnresolved), err
}

// followSubmodules checks out the commits that the changes name. Git's merge does not,
// and the next commit of everything would then move each submodule back.
func (c *Checkout) followSubmodules(ctx context.Context, changes []change) error {
	var moved []string
	for _, ch := range changes {
		if ch.isSubmodule && truepath.Exists(c.top+"/"+ch.path+"/.git") {
			moved = append(moved, ":(literal)"+ch.path)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	if err := c.act(ctx, gitAction(slices.Concat([]string{"submodule", "update", "--recursive", "--"}, moved)...)); err != nil {
		return fmt.Errorf("a submodule did not follow the branch; run `git submodule update` in %s: %w", c.top, err)
	}
	return nil
}

// unsyncScript moves the branch from $1 back to $2, unless somebody has just moved it.
const unsyncScript = `test "$(git rev-parse HEAD)" = "$1" || { echo "A commit was made just now."; exit 1; }
git reset --quiet --keep "$2"; exit`

// unsync takes back a merge from the base, and keeps whatever is not committed.
func (c *Checkout) unsync(ctx context.Context, from, to string) error {
	changes, err := changesBetween(ctx, c.git, from, to)
	if err != nil {
		return err
	}
	// Git would take a file that was only touched for one that was changed.
	_, _ = c.git.Line(ctx, "update-index", "-q", "--refresh")
	if err := c.act(ctx, action{script: unsyncScript, args: []string{from, to}}); err != nil {
		return err
	}
	return c.followSubmodules(ctx, changes)
}
