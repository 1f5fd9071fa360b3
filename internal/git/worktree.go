package git

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// A worktree is ours only if this record lies in its git folder, which git
// deletes along with the worktree.
const (
	recordName    = "hailmux.json"
	recordVersion = 1
)

// Worktree is a git worktree that hailmux created.
type Worktree struct {
	Path      string `json:"path"`
	Branch    string `json:"branch"`
	NewBranch bool   `json:"newBranch"` // hailmux created the branch too
	Base      string `json:"base"`      // the branch or commit that it was started from
	Ready     bool   `json:"ready"`     // its set-up command has succeeded
}

// WorktreeSpec asks for a worktree.
type WorktreeSpec struct {
	From   string   // a folder in the repository; a new branch starts at its HEAD
	Branch string   // created unless it exists
	Parent string   // the worktree is Parent/PROJECT/BRANCH
	Setup  string   // for sh -c in the new worktree; optional
	Env    []string // for git and Setup; nil for our own
}

// AddWorktree creates a worktree and runs its set-up command, or returns the one
// that hailmux made for that branch before.
func AddWorktree(ctx context.Context, spec WorktreeSpec) (Worktree, error) {
	place, ok := Locate(spec.From)
	if !ok {
		return Worktree{}, fmt.Errorf("%s is %w; a worktree needs one", spec.From, errNoRepository)
	}
	git := writer(place.Top, spec.Env)
	if name, err := git.run(ctx, "check-ref-format", "--branch", spec.Branch); err != nil || name != spec.Branch {
		return Worktree{}, fmt.Errorf("%q cannot name a branch; use a name like fix-login", spec.Branch)
	}
	w, ok := ownedFor(place, spec.Branch)
	if !ok {
		var err error
		w, err = create(ctx, git, place, spec)
		if err != nil {
			return Worktree{}, err
		}
	}
	if w.Ready {
		return w, nil
	}
	if err := w.setUp(ctx, spec.Setup, slices.Concat(git.env, []string{"HAILMUX_PROJECT=" + place.Project})); err != nil {
		return Worktree{}, err
	}
	w.Ready = true
	return w, w.save()
}

// setUp runs the set-up command. If that fails, the worktree goes unless it holds something.
func (w Worktree) setUp(ctx context.Context, command string, env []string) error {
	if command == "" {
		return nil
	}
	var output cappedOutput
	setup := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	setup.Dir = w.Path
	setup.Stdout = &output
	setup.Stderr = &output
	setup.WaitDelay = outputCloseTimeout
	setup.Env = slices.Concat(env, []string{"HAILMUX_BRANCH=" + w.Branch})
	err := setup.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) { // The command may leave a daemon running.
		return nil
	}
	next := "mend worktree.setup in the config"
	if err := w.Remove(context.WithoutCancel(ctx), false); err != nil {
		next += "; what it left is in " + w.Path
	}
	return fmt.Errorf("the worktree's set-up command failed: %s; %s", output.cause(err), next)
}

func create(ctx context.Context, git runner, place Place, spec WorktreeSpec) (w Worktree, err error) {
	w = Worktree{Branch: spec.Branch}
	w.Base, err = git.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return w, fmt.Errorf("%s has no commit yet; a worktree needs one", place.Top)
	}
	if ref, err := git.run(ctx, "symbolic-ref", "--quiet", "HEAD"); err == nil {
		w.Base = ref
	}
	folder := strings.ReplaceAll(w.Branch, "/", "-")
	w.Path, err = makeUniqueDir(filepath.Join(spec.Parent, filepath.Base(place.Project), folder))
	if err != nil {
		return w, err
	}
	args := []string{"worktree", "add", "--quiet", w.Path, w.Branch} // Git tracks a branch that only a remote has.
	w.NewBranch = !branchExists(ctx, git, w.Branch)
	if w.NewBranch {
		args = []string{"worktree", "add", "--quiet", "-b", w.Branch, w.Path}
	}
	if _, err := git.run(ctx, args...); err != nil {
		_ = os.Remove(w.Path) // It is still empty.
		return w, err
	}
	if err := addToPast(place.Project, w.Path); err != nil {
		slog.Warn("the worktree's sessions will leave its project when it goes", "error", err)
	}
	return w, w.save()
}

// branchExists reports whether the repository or one of its remotes has the branch.
func branchExists(ctx context.Context, git runner, branch string) bool {
	refs, _ := git.run(ctx, "for-each-ref", "--format=%(refname)", "refs/heads/"+branch, "refs/remotes/*/"+branch)
	return strings.Contains(refs+"\n", "/"+branch+"\n") // The patterns also match what lies below the name.
}

func (w Worktree) save() error {
	made, ok := placeAt(w.Path)
	if !ok {
		return fmt.Errorf("git made no worktree in %s", w.Path)
	}
	return recordFile(made).Write(w)
}

func recordFile(place Place) versioned.File {
	return versioned.File{Path: filepath.Join(place.gitDir, recordName), Version: recordVersion}
}

// makeUniqueDir makes a new folder at path, or at path-2 and so on, and returns its real path.
func makeUniqueDir(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	name := path
	for n := 2; ; n++ {
		err := os.Mkdir(name, 0o755)
		if err == nil {
			return filepath.EvalSymlinks(name)
		}
		if !errors.Is(err, os.ErrExist) {
			return "", err
		}
		name = path + "-" + strconv.Itoa(n)
	}
}

// Owned returns the worktree around dir if hailmux created it.
func Owned(dir string) (Worktree, bool) {
	place, ok := Locate(dir)
	if !ok {
		return Worktree{}, false
	}
	var w Worktree
	err := recordFile(place).Read(&w)
	top, _ := filepath.EvalSymlinks(place.Top)
	return w, err == nil && w.Path == top
}

func ownedFor(place Place, branch string) (Worktree, bool) {
	for _, top := range place.linked() {
		if there, ok := placeAt(top); ok && there.Branch == branch {
			return Owned(top)
		}
	}
	return Worktree{}, false
}
