package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const branchPrefix = "refs/heads/"

// BaseBranch returns the local branch that the work around dir is to be merged
// into, such as "main". It is empty if there is none, as on that branch itself.
func BaseBranch(ctx context.Context, dir string) (string, error) {
	place, ok := Locate(dir)
	if !ok {
		return "", errNoRepository
	}
	return place.baseBranch(ctx, reader(ctx, place.Top))
}

// baseBranch takes the first of these that exists: the branch that hailmux's worktree
// was made from, the main checkout's for any worktree, and the repository's default.
func (p Place) baseBranch(ctx context.Context, git runner) (string, error) {
	out, err := git.run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", branchPrefix)
	if err != nil {
		return "", err
	}
	branches := strings.Fields(out)
	own := p.Branch(ctx)
	isAnother := func(name string) bool { return name != own && slices.Contains(branches, name) }

	if w, ours := Owned(p.Top); ours {
		recorded := strings.TrimPrefix(w.Base, branchPrefix)
		if recorded == own {
			return "", nil
		}
		if isAnother(recorded) {
			return recorded, nil
		}
	}
	if main, ok := placeAt(p.Project); ok {
		if name := main.Branch(ctx); isAnother(name) {
			return name, nil
		}
	}
	name, err := defaultBranch(ctx, git, branches)
	if !isAnother(name) {
		return "", err
	}
	return name, nil
}

// defaultBranch is the one that origin names, or else the one with a usual name.
func defaultBranch(ctx context.Context, git runner, branches []string) (string, error) {
	const origin = "refs/remotes/origin/"
	named, err := git.run(ctx, "symbolic-ref", "--quiet", origin+"HEAD")
	if err != nil && !errors.Is(err, errNo) {
		return "", err
	}
	for _, name := range []string{strings.TrimPrefix(named, origin), "main", "master"} {
		if slices.Contains(branches, name) {
			return name, nil
		}
	}
	return "", nil
}

// Distance counts the commits that only the checkout around dir has, and those that only its base has.
func Distance(ctx context.Context, dir, base string) (ahead, behind int, err error) {
	counts, err := reader(ctx, dir).run(ctx, "rev-list", "--left-right", "--count", "HEAD..."+branchPrefix+base, "--")
	if err != nil {
		return 0, 0, err
	}
	_, err = fmt.Sscan(counts, &ahead, &behind)
	return ahead, behind, err
}
