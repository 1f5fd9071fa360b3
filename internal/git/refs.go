package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const branchPrefix = "refs/heads/"

// headCommit returns the commit that is checked out. It fails with errNo if there is none.
func (r runner) headCommit(ctx context.Context) (string, error) {
	return r.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
}

// hasBranch reports whether a local branch exists. Where file names ignore case, so does this.
func (r runner) hasBranch(ctx context.Context, name string) bool {
	_, err := r.run(ctx, "show-ref", "--verify", "--quiet", branchPrefix+name)
	return err == nil
}

// isAncestor reports whether git knows a commit to be in the history of another.
func (r runner) isAncestor(ctx context.Context, commit, of string) bool {
	_, err := r.run(ctx, "merge-base", "--is-ancestor", commit, of)
	return err == nil
}

// emptyTree returns the id of the tree with no files, which depends on the kind of hash.
func (r runner) emptyTree(ctx context.Context) (string, error) {
	return r.run(ctx, "hash-object", "-t", "tree", "--stdin")
}

// branchTips returns the commit of each local branch.
func branchTips(ctx context.Context, git runner) (map[string]string, error) {
	out, err := git.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", branchPrefix)
	tips := map[string]string{}
	for line := range strings.Lines(out) {
		name, id, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		tips[name] = id
	}
	return tips, err
}

// reflog lists entries of reflogs, the newest first. No plumbing does that.
func (r runner) reflog(ctx context.Context, format string, args ...string) (string, error) {
	options := []string{"log", "--walk-reflogs", "--no-show-signature", "--format=" + format}
	return r.run(ctx, slices.Concat(options, args, []string{"--"})...)
}

// distance counts the commits that only tip has, and those that only base has.
func distance(ctx context.Context, git runner, tip, base string) (ahead, behind int, err error) {
	counts, err := git.run(ctx, "rev-list", "--left-right", "--count", tip+"..."+base, "--")
	if err != nil {
		return 0, 0, err
	}
	_, err = fmt.Sscan(counts, &ahead, &behind)
	return ahead, behind, err
}

// unresolved lists the files that have conflicts now. The list is nil only with an error.
func unresolved(ctx context.Context, git runner) ([]string, error) {
	entries, err := git.fields(ctx, "ls-files", "-z", "--unmerged")
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		_, entries[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(entries), nil
}
