package landing

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/git"
)

// outcome is what merging a branch with its base comes to. With conflicts, it has nothing else.
type outcome struct {
	conflicts []string
	tree      string
	forBranch []change // what it changes on the branch's side
}

// trial is a stage whose git keeps new objects out of the repository. They last until it is closed.
type trial struct {
	stage
	git git.Plumbing
}

func (c *Checkout) openTrial() (trial, error) {
	s, err := c.openStage()
	if err != nil {
		return trial{}, err
	}
	err = errors.Join(
		os.MkdirAll(s.path("objects/info"), 0o700),
		os.WriteFile(s.path("objects/info/alternates"), []byte(filepath.Join(c.commonDir, "objects")+"\n"), 0o600),
	)
	if err != nil {
		s.close()
		return trial{}, err
	}
	aside := c.git.Config("core.splitIndex=false", "rerere.enabled=false").Env("GIT_OBJECT_DIRECTORY="+s.path("objects"),
		"GIT_AUTHOR_NAME=hailmux", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=hailmux", "GIT_COMMITTER_EMAIL=")
	return trial{stage: s, git: aside}, nil
}

// try is tryIn for a caller that needs no more than the outcome.
func (c *Checkout) try(ctx context.Context, b branch, uncommitted bool) (outcome, error) {
	t, err := c.openTrial()
	if err != nil {
		return outcome{}, err
	}
	defer t.close()
	return c.tryIn(ctx, t, b, uncommitted)
}

// tryIn merges a branch with its base, and leaves no trace in the repository.
// With uncommitted set, the branch's side is the files as they are.
func (c *Checkout) tryIn(ctx context.Context, t trial, b branch, uncommitted bool) (o outcome, err error) {
	ours := b.tip
	if uncommitted {
		if ours, err = c.commitAside(ctx, t.stage, t.git); err != nil {
			return o, err
		}
	}
	if b.behind == 0 {
		o.tree, err = t.git.Line(ctx, "rev-parse", ours+"^{tree}")
	} else {
		o.tree, o.conflicts, err = c.mergeAside(ctx, t.stage, t.git, ours, b.baseTip)
	}
	if err != nil || len(o.conflicts) > 0 {
		return o, err
	}
	o.forBranch, err = changesBetween(ctx, t.git, ours, o.tree)
	return o, err
}

// commitAside returns a commit of the files as they are.
func (c *Checkout) commitAside(ctx context.Context, s stage, aside git.Plumbing) (string, error) {
	if err := c.copyIndex(s.path("uncommitted")); err != nil {
		return "", err
	}
	aside = aside.Env("GIT_INDEX_FILE=" + s.path("uncommitted"))
	if _, err := aside.Line(ctx, "add", "--all"); err != nil {
		return "", err
	}
	tree, err := aside.Line(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return aside.Line(ctx, "commit-tree", "--no-gpg-sign", "-m", "uncommitted", "-p", "HEAD", tree)
}

// mergeAside runs git's ordinary merge in an empty folder, where it writes only the
// files that change. Unlike merge-tree, that works with every git that hailmux supports.
func (c *Checkout) mergeAside(ctx context.Context, s stage, aside git.Plumbing, ours, theirs string) (tree string, conflicts []string, err error) {
	files := s.path("files")
	if err := os.Mkdir(files, 0o700); err != nil {
		return "", nil, err
	}
	aside = aside.WorkTree(files).Env(s.environ(files)...).Config("core.sparseCheckout=false")
	if err := s.startAt(ctx, c, aside, ours); err != nil {
		return "", nil, err
	}
	if err := checkOutSparingly(ctx, aside, ours); err != nil {
		return "", nil, err
	}
	_, failure := aside.Line(ctx, "merge", "--no-commit", "--no-ff", "--no-autostash", "--no-verify-signatures", "--no-stat", theirs)
	if failure == nil {
		tree, err = aside.Line(ctx, "write-tree")
		return tree, nil, err
	}
	conflicts, _ = aside.Unresolved(ctx) // With none, the merge's own failure says more.
	if len(conflicts) == 0 {
		return "", nil, cmp.Or(ctx.Err(), failure)
	}
	return "", conflicts, nil
}

// checkOutSparingly gives an empty folder no more than a merge needs.
func checkOutSparingly(ctx context.Context, aside git.Plumbing, commit string) error {
	if _, err := aside.Line(ctx, "read-tree", commit); err != nil {
		return err
	}
	// These name the merge drivers, and git reads them from the folder.
	attributes, err := aside.Output(ctx, "ls-files", "-z", "--", ":(glob)**/.gitattributes")
	if err != nil {
		return err
	}
	if _, err := aside.Input(attributes).Line(ctx, "checkout-index", "-u", "-z", "--stdin"); err != nil {
		return err
	}
	// Otherwise git would take every other file for deleted, and spend seconds saving that.
	all, err := aside.Output(ctx, "ls-files", "-z")
	if err != nil {
		return err
	}
	_, err = aside.Input(all).Line(ctx, "update-index", "--assume-unchanged", "-z", "--stdin")
	return err
}
