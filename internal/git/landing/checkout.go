// Package landing commits a checkout's work, and brings it into its base branch.
//
// A merge is first tried where nobody sees it. All that can fail then happens in the
// branch's own checkout, and is taken back if it does. The base moves last, by one
// fast-forward to a commit that is finished and checked.
//
//	checkout.go  a checkout, its branch and its uncommitted files
//	plan.go      what a merge would do; trial.go tries it, in a git folder of stage.go's
//	overwrite.go the files that a merge would write over
//	markers.go   the files that still hold conflict markers
//	commit.go    committing everything
//	sync.go      merging the base into the branch; recover.go takes back what a crash cut short
//	merge.go     the steps of a merge; seal.go makes the base's commit, and base.go moves the base
//	push.go      pushing the branch
//	run.go       running git with the user's hooks, and with nobody to ask
package landing

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const branchPrefix = "refs/heads/"

// Checkout is a checkout as its user's own git sees it.
type Checkout struct {
	top       string
	gitDir    string
	commonDir string
	env       []string
	// git runs what needs no hook.
	git git.Plumbing
}

// Open returns the checkout whose top folder is top. Env is the user's environment.
func Open(top string, env []string) (*Checkout, error) {
	place, _ := git.Locate(top)
	if place.Top != top {
		return nil, api.Errorf(api.CodeNoRepository, "%s is no git checkout any more", top)
	}
	c := &Checkout{top: top, env: unattended(env)}
	c.gitDir, c.commonDir = place.Dirs()
	c.git = git.As(top, c.env).Env("GIT_OPTIONAL_LOCKS=0").Config("core.hooksPath="+os.DevNull, "core.fsmonitor=")
	return c, nil
}

// branch is a checkout's branch and its base, at one moment.
type branch struct {
	name    string
	tip     string
	base    string
	baseTip string
	ahead   int
	behind  int
}

// Branch returns the name of the branch that is checked out.
func (c *Checkout) Branch(ctx context.Context) (string, error) {
	name, err := c.git.Line(ctx, "branch", "--show-current")
	if err == nil && name == "" {
		err = api.Errorf(api.CodeRefused, "%s is on no branch; start one there with `git switch -c NAME`", c.top)
	}
	return name, err
}

func (c *Checkout) readBranch(ctx context.Context) (b branch, err error) {
	if b.name, err = c.Branch(ctx); err != nil {
		return b, err
	}
	if b.base, err = git.BaseBranch(ctx, c.top); err != nil {
		return b, err
	}
	if b.base == "" {
		return b, api.Errorf(api.CodeNoBase, "%q was not forked from another branch, so it has none to merge with", b.name)
	}
	if b.tip, err = c.resolve(ctx, "HEAD"); err != nil {
		return b, err
	}
	if b.baseTip, err = c.resolve(ctx, branchPrefix+b.base); err != nil {
		return b, err
	}
	b.ahead, b.behind, err = c.git.Distance(ctx, b.tip, b.baseTip)
	return b, err
}

func (c *Checkout) resolve(ctx context.Context, name string) (string, error) {
	return c.git.Line(ctx, "rev-parse", "--verify", name)
}

// setting returns a value of the user's config, or "".
func (c *Checkout) setting(ctx context.Context, key string) (string, error) {
	return c.git.Line(ctx, "config", "--default=", "--get", key)
}

// edit is a path that differs from the last commit.
type edit struct {
	code string // git's two letters, for the index and for the file
	path string
}

func (e edit) isUntracked() bool { return e.code == "??" }

// isStaged also counts a file of `git add --intent-to-add`, which keeps git from merging too.
func (e edit) isStaged() bool { return e.code[0] != ' ' && !e.isUntracked() || e.code == " A" }

func (e edit) isUnresolved() bool {
	return strings.Contains(e.code, "U") || e.code == "AA" || e.code == "DD"
}

// isRepository relies on git listing the files of every other untracked folder.
func (e edit) isRepository() bool { return e.isUntracked() && strings.HasSuffix(e.path, "/") }

// edits lists all that is not committed and not ignored.
func (c *Checkout) edits(ctx context.Context) ([]edit, error) {
	entries, err := c.git.Fields(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	var edits []edit
	for _, entry := range entries {
		edits = append(edits, edit{code: entry[:len("XY")], path: entry[len("XY "):]})
	}
	return edits, err
}

func pathsOf(edits []edit, keep func(edit) bool) []string {
	paths := []string{}
	for _, e := range edits {
		if keep(e) {
			paths = append(paths, e.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func anyEdit(edit) bool { return true }

// inProgress names the git command that has stopped half way here, or is empty.
func (c *Checkout) inProgress(ctx context.Context) string {
	place, _ := git.Locate(c.top)
	if command := place.AskInProgress(ctx); command != "" {
		return command
	}
	if truepath.Exists(filepath.Join(c.gitDir, "sequencer")) {
		return "cherry-pick or revert"
	}
	return ""
}

// settledEdits is edits, but fails with [api.CodeUnfinished] while git has left something half done.
func (c *Checkout) settledEdits(ctx context.Context) ([]edit, error) {
	if command := c.inProgress(ctx); command != "" {
		return nil, c.errUnfinished(command)
	}
	return c.resolvedEdits(ctx)
}

func (c *Checkout) errUnfinished(command string) error {
	return api.Errorf(api.CodeUnfinished, "a git %s is unfinished in %s; finish it or abort it first", command, c.top)
}

func (c *Checkout) resolvedEdits(ctx context.Context) ([]edit, error) {
	edits, err := c.edits(ctx)
	if unresolved := pathsOf(edits, edit.isUnresolved); len(unresolved) > 0 {
		return nil, api.Errorf(api.CodeUnfinished, "%s has unresolved conflicts in %s; resolve them and `git add` them first", c.top, plain.List(unresolved))
	}
	return edits, err
}
