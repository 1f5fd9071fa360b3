package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// intentFile holds a worktree's record while git makes it. Without that, what a
// crash leaves would have the branch checked out and be nobody's.
func intentFile(place Place, branch string) versioned.File {
	name := fmt.Sprintf("hailmux-adding-%x.json", sha256.Sum256([]byte(branch)))
	return versioned.File{Path: filepath.Join(place.commonDir, name), Version: recordVersion}
}

// lockFolder shows that a worktree is being made, until the file is closed in every process.
func lockFolder(path string) (*os.File, error) {
	folder, err := os.Open(path)
	if err == nil {
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) // Some network disks lock no folder.
	}
	return folder, err
}

// finishCutShort completes a branch's worktree if a crash cut its making short.
// One that git had hardly begun is cleared away.
func finishCutShort(ctx context.Context, git runner, place Place, branch string) error {
	intent := intentFile(place, branch)
	var w Worktree
	err := intent.Read(&w)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if filelock.Held(w.Path) {
		return fmt.Errorf("git or one of its hooks is still at work in %s; try again when that has ended", w.Path)
	}
	made, _ := placeAt(w.Path)
	_, isOurs := Owned(w.Path)
	switch {
	case isOurs: // Only the intent was left.
	case made.Branch(ctx) == branch && made.Project == place.Project:
		err = w.finish(ctx, writer(w.Path, git.env), made)
	default:
		err = clearBeginning(place, w.Path)
	}
	if err != nil {
		return err
	}
	return intent.Remove()
}

// finish does what was left of `git worktree add`.
func (w Worktree) finish(ctx context.Context, git runner, made Place) error {
	checkout := []string{"checkout", "--quiet"} // This runs the hook that may have been missed.
	// Git writes the index last. Without it, any file may be missing or cut off.
	if !truepath.Exists(filepath.Join(made.gitDir, "index")) {
		checkout = append(checkout, "--force")
		_ = os.Remove(filepath.Join(made.gitDir, "index.lock")) // If it stays, git says so.
	}
	if _, err := git.run(ctx, checkout...); err != nil {
		return fmt.Errorf("cannot finish the worktree %s: %w", w.Path, err)
	}
	_, _ = git.run(ctx, "worktree", "unlock", w.Path) // It fails if git got as far as that.
	w.Reused = true
	return w.claim(made.Project)
}

// clearBeginning removes a folder that has no files yet, and git's record of it,
// which may be too incomplete for git to read. Any other folder stays.
func clearBeginning(place Place, top string) error {
	entries, err := os.ReadDir(top)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != ".git" || entry.IsDir() {
			return nil
		}
	}
	for gitDir, linked := range place.registered() {
		// One with an index was whole once, and its folder may have been moved.
		if linked != top || truepath.Exists(filepath.Join(gitDir, "index")) {
			continue
		}
		if err := os.RemoveAll(gitDir); err != nil {
			return err
		}
	}
	return os.RemoveAll(top)
}
