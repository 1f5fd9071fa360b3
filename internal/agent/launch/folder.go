package launch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// Folder resolves dir from the user's home, and checks that it is there. The
// result has no symlinks, like the folder that an agent records for its session.
func Folder(dir, userHome string) (string, error) {
	userHome = cmp.Or(userHome, "/")
	dir = home.ExpandTilde(dir, userHome)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(userHome, dir)
	}
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", api.Errorf(api.CodeUsage, "the folder %s does not exist; create it, or choose another; --cwd names one", dir)
	}
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", api.Errorf(api.CodeUsage, "%s is not a folder; choose one with --cwd", dir)
	}
	return truepath.Of(dir), nil
}

// CheckWorktree refuses a spec that says where a branch starts, and names none.
func CheckWorktree(spec api.Spec) error {
	if spec.Base != "" && spec.Worktree == "" {
		return api.Errorf(api.CodeUsage, "a base is where a worktree's branch starts; name that branch too")
	}
	return nil
}

// Worktree makes the spec's worktree, and returns the folder in it that matches the spec's own.
// Past may be nil. The caller runs undo if the program then fails to start.
func Worktree(ctx context.Context, dirs home.Dirs, settings *config.Config, spec api.Spec, past *git.Past) (dir string, undo func(), err error) {
	// An agent that is not installed is reported before a set-up that may take minutes.
	if a := settings.Agents.Named(spec.Agent); a != nil && spec.Profile == "" {
		if _, err := agent.Find(a, spec.Env); err != nil {
			return "", nil, withCode(err)
		}
	}
	worktree, err := git.AddWorktree(ctx, git.WorktreeSpec{
		From:   spec.Cwd,
		Branch: spec.Worktree,
		Base:   spec.Base,
		Parent: cmp.Or(settings.Worktree.Dir, filepath.Join(dirs.Data, "worktrees")),
		Setup:  settings.Worktree.Setup,
		Env:    spec.Env,
		Past:   past,
	})
	if err != nil {
		return "", nil, err
	}
	return matchingFolder(spec.Cwd, worktree.Path), func() { worktree.Undo(ctx) }, nil
}

// matchingFolder returns the folder that has the same place in a worktree as dir
// has in its checkout. If there is none, it returns the worktree's top.
func matchingFolder(dir, worktree string) string {
	checkout, _ := git.Locate(dir)
	relative, err := filepath.Rel(checkout.Top, dir)
	if err != nil || !filepath.IsLocal(relative) {
		return worktree
	}
	matching, err := Folder(relative, worktree)
	if err != nil {
		return worktree
	}
	return matching
}
