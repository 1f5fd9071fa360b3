package git

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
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
	Ready     bool   `json:"ready"`     // its set-up has succeeded
	// RemoteStart is the commit that it was started from, if that was of a remote's copy of Base.
	RemoteStart string `json:"remoteStart,omitempty"`
	// Reused is set once it was asked for a second time, so that somebody may be at work in it.
	Reused bool `json:"reused,omitempty"`

	gitDir      string // empty if its repository cannot be found
	lostProject string // where that repository was
	madeAt      string // its path before any move
}

// WorktreeSpec asks for a worktree.
type WorktreeSpec struct {
	From   string   // a folder in the repository
	Base   string   // where a new branch starts; empty for the HEAD of From
	Branch string   // created unless it exists
	Parent string   // the worktree is Parent/PROJECT/BRANCH
	Env    []string // for git; nil for our own
	Past   *Past    // optional
}

// Past is an earlier state of a checkout, for a new branch to begin in.
type Past struct {
	Commit string
	// Fill gives a worktree of that commit what was not committed.
	Fill func(ctx context.Context, worktree string) error
}

// Added is a worktree that was asked for.
type Added struct {
	Worktree
	from      Place  // the checkout that it was made from
	git       runner // in that checkout
	hadBranch bool   // its branch was a local one before
}

// AddWorktree creates a worktree, or returns the one that hailmux made for
// that branch before. If it fails, it leaves no new one.
func AddWorktree(ctx context.Context, spec WorktreeSpec) (*Added, error) {
	place, ok := Locate(spec.From)
	if !ok {
		return nil, fmt.Errorf("%s is %w; a worktree needs one", spec.From, errNoRepository)
	}
	a := &Added{from: place, git: writer(place.Top, spec.Env)}
	// This comes first, so that a git that is missing or refuses is not taken for a bad name.
	if _, err := a.git.run(ctx, "rev-parse", "--git-dir"); err != nil {
		return nil, err
	}
	if name, err := a.git.run(ctx, "check-ref-format", "--branch", spec.Branch); err != nil || name != spec.Branch {
		return nil, fmt.Errorf("%q cannot name a branch; use a name like fix-login", spec.Branch)
	}
	err := finishCutShort(ctx, a.git, place, spec.Branch)
	if err != nil {
		return nil, err
	}
	if spec.Past != nil {
		if err := a.checkIsNew(ctx, spec.Branch); err != nil {
			return nil, err
		}
	}
	begin, err := findStart(ctx, a.git, spec.Base)
	if err != nil {
		return nil, err
	}
	earlier, found, err := madeFor(ctx, place, spec.Branch)
	if err != nil {
		return nil, err
	}
	if found && spec.Base != "" && earlier.Base != begin.base {
		return nil, errHasBegun(spec)
	}
	if found {
		a.Worktree = earlier
		a.Reused = true
		err = a.save()
	} else {
		err = a.create(ctx, place, spec, begin)
	}
	if err == nil && spec.Past != nil {
		err = spec.Past.Fill(ctx, a.Path)
	}
	if err != nil {
		a.Undo(ctx)
		return nil, err
	}
	return a, nil
}

// checkIsNew keeps earlier files from being written over a branch's own work.
func (a *Added) checkIsNew(ctx context.Context, branch string) error {
	refs, err := branchRefs(ctx, a.git, branch)
	if err != nil {
		return err
	}
	if len(refs) > 0 {
		return api.Errorf(api.CodeRefused, "the branch %s exists already; the earlier files need a new one", branch)
	}
	return nil
}

// Undo takes back a new worktree whose program did not start, and the branch that
// came with it. One that was there before, or has been asked for again since, stays.
func (a *Added) Undo(ctx context.Context) {
	if a.Path == "" || a.isReused() {
		return
	}
	ctx = context.WithoutCancel(ctx)
	_ = a.moveToTrash() // Git takes the folder back itself if it fails early.
	if err := a.finishRemoval(a.from); err != nil {
		slog.Warn("cannot take a new worktree back", "error", err)
	}
	if a.hadBranch {
		return
	}
	if own, err := countOwnCommits(ctx, a.git, branchPrefix+a.Branch, a.Branch); err == nil && own == 0 {
		_, _ = a.git.run(ctx, "branch", "--delete", "--force", a.Branch) // Git refuses while it is checked out.
	}
}

func (a *Added) isReused() bool {
	stored, _ := Owned(a.Path)
	return a.Reused || stored.Reused
}

func (a *Added) create(ctx context.Context, place Place, spec WorktreeSpec, begin start) error {
	git := a.git
	a.Branch = spec.Branch
	a.Base = begin.base
	if begin.isRemote {
		a.RemoteStart = begin.commit
	}
	refs, err := branchRefs(ctx, git, a.Branch)
	if err != nil {
		return err
	}
	a.NewBranch = len(refs) == 0
	a.hadBranch = git.hasBranch(ctx, a.Branch) || slices.Contains(refs, branchPrefix+a.Branch)
	if spec.Base != "" && !a.NewBranch {
		return errHasBegun(spec)
	}

	folder := strings.ReplaceAll(a.Branch, "/", "-")
	a.Path, err = makeUniqueDir(filepath.Join(spec.Parent, filepath.Base(place.Project), folder), place.linked())
	if err != nil {
		return err
	}
	args := []string{"worktree", "add", "--quiet", a.Path, a.Branch} // Git tracks a branch that only a remote has.
	if a.NewBranch {
		args = []string{"worktree", "add", "--quiet", "-b", a.Branch, a.Path}
	}
	if spec.Past != nil {
		args = append(args, spec.Past.Commit)
	} else if spec.Base != "" {
		args = append(args, begin.commit) // By its id, so that the branch does not track its base.
	}
	folderLock, err := lockFolder(a.Path)
	if err != nil {
		return err
	}
	defer folderLock.Close()
	git.held = []*os.File{folderLock}
	intent := intentFile(place, a.Branch)
	if err := intent.Write(a.Worktree); err != nil {
		return err
	}
	defer os.Remove(intent.Path)
	if _, err := git.run(ctx, args...); err != nil {
		return err
	}
	a.gitDir = gitDirOf(a.Path)
	return a.claim(place.Project)
}

// claim makes a worktree ours.
func (w Worktree) claim(project string) error {
	if err := addToPast(project, w.Path); err != nil {
		slog.Warn("the worktree's sessions will leave its project when it goes", "error", err)
	}
	return w.save()
}

// branchRefs lists the branch's refs in the repository and of its remotes.
func branchRefs(ctx context.Context, git runner, branch string) ([]string, error) {
	refs, err := git.run(ctx, "for-each-ref", "--format=%(refname)", branchPrefix+branch, "refs/remotes/*/"+branch)
	// The patterns also match what lies below the name.
	isOther := func(ref string) bool { return !strings.HasSuffix(ref, "/"+branch) }
	return slices.DeleteFunc(strings.Split(refs, "\n"), isOther), err
}

func (w Worktree) save() error {
	made, ok := placeAt(w.Path)
	if !ok {
		return fmt.Errorf("git made no worktree in %s", w.Path)
	}
	return recordFile(made.gitDir).Write(w)
}

func recordFile(gitDir string) versioned.File {
	return versioned.File{Path: filepath.Join(gitDir, recordName), Version: recordVersion}
}

// makeUniqueDir makes a new folder at path, or at path-2 and so on, and returns
// its real path. It passes over the registered worktrees even if they are missing:
// one may be moved or unmounted, and Undo would remove git's record of it.
func makeUniqueDir(path string, registered []string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	first := filepath.Join(truepath.Of(filepath.Dir(path)), filepath.Base(path))
	name := first
	for n := 2; ; n++ {
		if !slices.Contains(registered, name) {
			err := os.Mkdir(name, 0o755)
			if err == nil {
				return name, nil
			}
			if !errors.Is(err, os.ErrExist) {
				return "", err
			}
		}
		name = first + "-" + strconv.Itoa(n)
	}
}

// madeFor returns hailmux's worktree that has a branch checked out, if there is one to work in.
func madeFor(ctx context.Context, place Place, branch string) (w Worktree, found bool, err error) {
	for _, w := range place.made() {
		if w.CheckedOut(ctx) != branch {
			continue
		}
		if err := w.relink(); err != nil {
			return w, false, err
		}
		switch {
		case w.hasFolder():
			return w, true, nil
		case w.State() == api.WorktreeRemoving:
			return w, false, w.finishRemoval(place)
		}
		return w, false, fmt.Errorf("the worktree of %s is no longer at %s; if you moved it, run `git worktree repair` in it, and otherwise `hailmux worktree remove %s`",
			branch, w.Path, branch)
	}
	return Worktree{}, false, nil
}
