package landing

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

const (
	stagePrefix = "hailmux-stage-"
	// stageLife is the age at which a stage must be one that a crash has left.
	stageLife = 24 * time.Hour
)

// stage is a git folder with a HEAD and an index of its own, and the repository's refs,
// config and hooks. Git does not list it as a worktree. It lies in the checkout's git
// folder, so that the config which the user includes by folder applies to it.
type stage struct{ dir string }

func (c *Checkout) openStage() (stage, error) {
	entries, _ := os.ReadDir(c.gitDir)
	for _, entry := range entries {
		isStage := strings.HasPrefix(entry.Name(), stagePrefix)
		if info, err := entry.Info(); isStage && err == nil && time.Since(info.ModTime()) > stageLife {
			stage{filepath.Join(c.gitDir, entry.Name())}.close()
		}
	}
	dir, err := os.MkdirTemp(c.gitDir, stagePrefix)
	return stage{dir}, err
}

func (s stage) path(name string) string { return filepath.Join(s.dir, name) }

func (s stage) close() { _ = os.RemoveAll(s.dir) }

// environ points git at the stage, with the files in a folder.
func (s stage) environ(files string) []string {
	return []string{"GIT_DIR=" + s.dir, "GIT_WORK_TREE=" + files}
}

// startAt makes a commit the stage's HEAD. Git must run in the stage.
func (s stage) startAt(ctx context.Context, c *Checkout, git git.Plumbing, commit string) error {
	settings, _ := os.ReadFile(filepath.Join(c.gitDir, "config.worktree")) // Few checkouts have one.
	err := errors.Join(
		os.WriteFile(s.path("commondir"), []byte(c.commonDir+"\n"), 0o600),
		os.WriteFile(s.path("config.worktree"), settings, 0o600),
		os.WriteFile(s.path("HEAD"), []byte(commit+"\n"), 0o600),
		os.Mkdir(s.path("reftable"), 0o700),
	)
	if err != nil {
		return err
	}
	// Where refs are kept in reftables, the file is not enough.
	_, err = git.Line(ctx, "update-ref", "--no-deref", "HEAD", commit)
	return err
}

func (c *Checkout) indexFile() string { return filepath.Join(c.gitDir, "index") }

// copyIndex makes no copy for a checkout that has no index yet.
func (c *Checkout) copyIndex(to string) error {
	if !truepath.Exists(c.indexFile()) {
		return nil
	}
	return git.CopyIndex(c.indexFile(), to)
}

// restoreIndex puts back what copyIndex has saved, under git's own lock.
func (c *Checkout) restoreIndex(saved string) error {
	lock, err := os.OpenFile(c.indexFile()+".lock", os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(lock.Name())
	defer lock.Close()
	if !truepath.Exists(saved) {
		return os.RemoveAll(c.indexFile())
	}
	return os.Rename(saved, c.indexFile())
}
