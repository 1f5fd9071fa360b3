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
	"github.com/hailmux/hailmux/internal/project"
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

// Made is the worktree that a spec has asked for.
type Made struct {
	*git.Added
	// Dir is the folder in it that matches the spec's own.
	Dir string
	// Setup is what has yet to be done before a program starts there.
	Setup git.Setup
}

// Worktree makes the spec's worktree. Past may be nil. The caller undoes it if nothing then starts there.
func Worktree(ctx context.Context, dirs home.Dirs, settings *config.Config, spec api.Spec, past *git.Past) (made Made, err error) {
	// An agent that is not installed is reported before a set-up that may take minutes.
	if a := settings.Agents.Named(spec.Agent); a != nil && spec.Profile == "" {
		if _, err := agent.Find(a, spec.Env); err != nil {
			return Made{}, withCode(err)
		}
	}
	wantsSetup := !spec.NoSetup && !git.HasReadyWorktree(ctx, spec.Cwd, spec.Worktree)
	if wantsSetup {
		if made.Setup, err = project.Setup(dirs, settings, git.Project(spec.Cwd)); err != nil {
			return Made{}, err
		}
	}
	made.Added, err = git.AddWorktree(ctx, git.WorktreeSpec{
		From:   spec.Cwd,
		Branch: spec.Worktree,
		Base:   spec.Base,
		Parent: cmp.Or(settings.Worktree.Dir, filepath.Join(dirs.Data, "worktrees")),
		Env:    spec.Env,
		Past:   past,
	})
	if err != nil {
		return Made{}, err
	}
	made.Dir = matchingFolder(spec.Cwd, made.Path)
	if wantsSetup && made.Setup.IsEmpty() {
		err = made.MarkReady()
	}
	return made, err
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
