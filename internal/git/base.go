package git

import (
	"context"
	"errors"
	"strings"

	"github.com/hailmux/hailmux/internal/text/lazy"
)

// BaseBranch returns the local branch that the work around dir is to be merged
// into, such as "main". It is empty if there is none, as on that branch itself.
func BaseBranch(ctx context.Context, dir string) (string, error) {
	place, ok := Locate(dir)
	if !ok {
		return "", errNoRepository
	}
	return place.findBase(ctx, askedReader(place.Top))
}

func (p Place) findBase(ctx context.Context, git runner) (string, error) {
	tips, err := branchTips(ctx, git)
	if err != nil {
		return "", err
	}
	return p.baseBranch(ctx, git, tips)
}

// baseBranch takes the first of these that exists: the branch that hailmux's worktree
// was made from, the main checkout's for any worktree, and the repository's default.
func (p Place) baseBranch(ctx context.Context, git runner, tips map[string]string) (string, error) {
	own := p.Branch(ctx)
	recorded := p.recordedBase()
	if recorded != "" && tips[recorded] == "" {
		recorded = nameAfterRenames(ctx, git, recorded)
	}
	usual, err := defaultBranch(ctx, git, tips)
	// The default branch has no base. With one, a sync would bring another branch's unchecked work into it.
	if err != nil || own == usual || own == recorded {
		return "", err
	}
	if tips[recorded] != "" {
		return recorded, nil
	}
	if main, ok := placeAt(p.Project); ok && p.IsLinked() {
		if name := main.Branch(ctx); tips[name] != "" && name != own {
			return name, nil
		}
	}
	return usual, nil
}

// recordedBase returns the branch that hailmux made this worktree from, by the name that it had then.
func (p Place) recordedBase() string {
	w, ours := recorded(p.gitDir)
	if name, isBranch := strings.CutPrefix(w.Base, branchPrefix); ours && isBranch {
		return name
	}
	return ""
}

// nameAfterRenames finds a renamed branch by its reflog, which went with it. It is empty if there is none.
func nameAfterRenames(ctx context.Context, git runner, old string) string {
	renaming := "Branch: renamed " + branchPrefix + old + " to "
	// If git refuses, no new name is known.
	entry, _ := git.reflog(ctx, "%gD", "--max-count=1", "--fixed-strings", "--grep-reflog="+renaming, "--branches")
	name, _, _ := strings.Cut(entry, "@{")
	return strings.TrimPrefix(name, branchPrefix)
}

// defaultBranch is the one that origin names, or else the one with a usual name.
func defaultBranch(ctx context.Context, git runner, tips map[string]string) (string, error) {
	const origin = "refs/remotes/origin/"
	named, err := git.run(ctx, "symbolic-ref", "--quiet", origin+"HEAD")
	if err != nil && !errors.Is(err, errNo) {
		return "", err
	}
	for _, name := range []string{strings.TrimPrefix(named, origin), "main", "master"} {
		if tips[name] != "" {
			return name, nil
		}
	}
	return "", nil
}

var commitID = lazy.Regexp(`^[0-9a-f]{40,}$`)

// forkPoint returns the newest commit that a worktree's files share with its base.
// It is empty for a main checkout, and if there is no such commit.
func (p Place) forkPoint(ctx context.Context, git runner, base string) string {
	from := branchPrefix + base
	w, ours := recorded(p.gitDir)
	if ours && commitID().MatchString(w.Base) {
		from = w.Base // It was made from a commit on no branch.
	}
	if !p.IsLinked() || from == branchPrefix {
		return ""
	}
	if w.RemoteStart != "" && git.isAncestor(ctx, from, w.RemoteStart) {
		from = w.RemoteStart // The local base has yet to catch up.
	}
	args := []string{"merge-base", from, "HEAD"}
	if p.inProgress == "merge" {
		args = append(args, "MERGE_HEAD") // The files already have what is being merged in.
	}
	fork, _ := git.run(ctx, args...)
	return fork
}
