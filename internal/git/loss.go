package git

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Loss is the work that exists only in a worktree. Paths begin at its top.
type Loss struct {
	// Repositories lie inside the worktree, and hold files or commits of their own.
	Repositories []string
	Uncommitted  []string // changed and untracked paths
	// Ignored paths hold something that is neither build output nor a copy of
	// the main checkout's file.
	Ignored  []string
	Unmerged int    // commits that no other branch, tag or remote has
	KeptOn   string // the branch that keeps those commits; empty if none does
	// Unfinished is a command that has stopped half way, and may have set changes aside.
	Unfinished string
}

// None reports whether removing the worktree loses nothing.
func (l Loss) None() bool { return len(l.Lost()) == 0 }

// Lost names what removal would destroy, a line for each kind.
func (l Loss) Lost() []string {
	const maxNamed = 10
	lost := []string{}
	if len(l.Repositories) > 0 {
		lost = append(lost, "repositories with work of their own: "+plain.Some(l.Repositories, maxNamed))
	}
	if len(l.Uncommitted) > 0 {
		lost = append(lost, "uncommitted changes: "+plain.Some(l.Uncommitted, maxNamed))
	}
	if len(l.Ignored) > 0 {
		lost = append(lost, "ignored files that exist only here: "+plain.Some(l.Ignored, maxNamed))
	}
	if l.Unmerged > 0 && l.KeptOn == "" {
		lost = append(lost, l.commits()+" on no branch")
	}
	if l.Unfinished != "" {
		lost = append(lost, "an unfinished "+l.Unfinished)
	}
	return lost
}

// Kept says where the unmerged commits would stay, or is empty.
func (l Loss) Kept() string {
	if l.Unmerged == 0 || l.KeptOn == "" {
		return ""
	}
	return l.commits() + " would stay on branch " + l.KeptOn
}

func (l Loss) commits() string { return plain.Count(l.Unmerged, "unmerged commit") }

// Loss says what removing the worktree would lose.
func (w Worktree) Loss(ctx context.Context) (Loss, error) {
	if err := w.relink(); err != nil {
		return Loss{}, err
	}
	if w.State() == api.WorktreeRemoving {
		return Loss{}, nil // That was settled when its removal began.
	}
	s := &survey{worktree: w.place(), given: readCopies(w.gitDir)}
	git := s.worktree.gitFolderReader()
	var uncommitted, ignored []string
	var err error
	if w.hasFolder() {
		uncommitted, ignored, err = s.files(ctx, askedReader(w.Path))
	} else if hasCommit(ctx, git) {
		// What was staged is all that is left of its files.
		uncommitted, err = git.fields(ctx, "diff-index", "--cached", "-z", "--name-only", "HEAD", "--")
	}
	if err != nil {
		return Loss{}, err
	}
	s.addRemovedSubmodules()
	loss := Loss{Repositories: s.repositories, Uncommitted: uncommitted, Ignored: ignored, Unfinished: s.worktree.inProgress}
	if hasCommit(ctx, git) {
		loss.KeptOn, loss.Unmerged, err = unmerged(ctx, git)
	}
	return loss, err
}

// hasCommit is false if the branch that is checked out has been deleted.
func hasCommit(ctx context.Context, git runner) bool {
	_, err := git.headCommit(ctx)
	return !errors.Is(err, errNo)
}

// unmerged counts the commits that only the checked-out branch has, or only HEAD if there is none.
func unmerged(ctx context.Context, git runner) (branch string, count int, err error) {
	branch, err = git.run(ctx, "branch", "--show-current")
	if err != nil {
		return "", 0, err
	}
	count, err = countOwnCommits(ctx, git, "HEAD", branch)
	return branch, count, err
}

// countOwnCommits counts the commits of tip that no tag, remote or branch has, apart from the one that is named.
func countOwnCommits(ctx context.Context, git runner, tip, branch string) (int, error) {
	count, err := git.run(ctx, "rev-list", "--count", tip, "--not", "--exclude="+branch, "--branches", "--tags", "--remotes", "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// survey looks through a worktree and the repositories inside it.
type survey struct {
	worktree     Place
	given        copies
	repositories []string // those that hold work
	gitDirs      []string // of every repository that was looked at
}

// files lists the paths of one checkout that exist nowhere else, from its top.
func (s *survey) files(ctx context.Context, git runner) (uncommitted, ignored []string, err error) {
	entries, err := git.fields(ctx, "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=normal", "--ignored=traditional", "--ignore-submodules=none")
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		path := entry[len("XY "):]
		if !strings.HasPrefix(entry, "!!") {
			uncommitted = append(uncommitted, path)
		} else if s.searchForOwnFile(ctx, filepath.Join(git.dir, path)) {
			ignored = append(ignored, path)
		}
	}

	entries, err = git.fields(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		isSubmodule := strings.Contains(about, " "+ModeSubmodule+" ")
		// Status does not look at a file that is marked skip-worktree or assume-unchanged.
		isUnwatched := strings.ContainsAny(about[:1], "Ssh")
		if !isSubmodule && !isUnwatched {
			continue
		}
		if s.searchForOwnFile(ctx, filepath.Join(git.dir, path)) {
			uncommitted = append(uncommitted, path)
		}
	}
	return uncommitted, ignored, ctx.Err()
}

// addRepository notes a repository inside the worktree if it holds work, or if that cannot be told.
func (s *survey) addRepository(ctx context.Context, top string) {
	place, ok := placeAt(top)
	s.gitDirs = append(s.gitDirs, place.gitDir)
	git := reader(ctx, top)
	// Git must not climb out of a broken repository, and describe the worktree instead.
	git.env = append(git.env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(top))
	if ok {
		uncommitted, ignored, err := s.files(ctx, git)
		hasOwnFiles := err != nil || len(uncommitted) > 0 || len(ignored) > 0
		if !hasOwnFiles && s.commitsOutlive(ctx, git, place) {
			return
		}
	}
	s.repositories = append(s.repositories, s.relative(top))
}

// commitsOutlive reports whether all of an inner repository's commits would still exist without the worktree.
func (s *survey) commitsOutlive(ctx context.Context, git runner, inner Place) bool {
	goesWithWorktree := truepath.Within(inner.commonDir, s.worktree.Top) || truepath.Within(inner.commonDir, s.worktree.gitDir)
	if !goesWithWorktree {
		branch, count, err := unmerged(ctx, git)
		return err == nil && (branch != "" || count == 0)
	}
	unpushed, err := git.run(ctx, "rev-list", "--max-count=1", "HEAD", "--branches", "--glob=refs/stash*", "--not", "--remotes", "--")
	return err == nil && unpushed == ""
}

// addRemovedSubmodules notes the submodules that are no longer checked out.
// Their commits lie in the worktree's git folder, which goes with it.
func (s *survey) addRemovedSubmodules() {
	modules := filepath.Join(s.worktree.gitDir, "modules")
	_ = filepath.WalkDir(modules, func(path string, _ fs.DirEntry, _ error) error {
		if readSmall(filepath.Join(path, "HEAD")) == "" {
			return nil
		}
		if !slices.Contains(s.gitDirs, path) {
			s.repositories = append(s.repositories, "the former submodule "+strings.TrimPrefix(path, modules+"/"))
		}
		return fs.SkipDir
	})
}

func (s *survey) relative(path string) string { return strings.TrimPrefix(path, s.worktree.Top+"/") }
