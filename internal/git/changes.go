package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// Untracked files are read to count their lines, within these limits.
const (
	maxUntracked     = 1000
	maxUntrackedSize = 1 << 20
)

const untracked = "?"

// Changed lists the changed files around dir, untracked ones included.
func Changed(ctx context.Context, dir string) (api.Changes, error) {
	c, err := compare(ctx, dir)
	if err != nil {
		return api.Changes{}, err
	}
	return c.changes(ctx)
}

func (c comparison) changes(ctx context.Context) (api.Changes, error) {
	files, err := c.tracked(ctx)
	if err != nil {
		return api.Changes{}, err
	}
	others, err := c.allFields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return api.Changes{}, err
	}
	for _, path := range others[:min(len(others), maxUntracked)] {
		text, ok := readUntracked(c.Top, path)
		files = append(files, api.ChangedFile{Path: path, Status: untracked, Added: countLines(text), Binary: !ok})
	}
	slices.SortFunc(files, func(a, b api.ChangedFile) int { return strings.Compare(a.Path, b.Path) })

	changes := api.Changes{Top: c.Top, Branch: c.Branch(ctx), Files: files, Omitted: max(0, len(others)-maxUntracked)}
	for _, f := range files {
		changes.Added += f.Added
		changes.Removed += f.Removed
	}
	return changes, nil
}

func countLines(text string) int {
	lines := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines++
	}
	return lines
}

// comparison holds a checkout against the commit that its changes count from.
type comparison struct {
	Place
	runner
	base string
}

func compare(ctx context.Context, dir string) (comparison, error) {
	place, ok := Locate(dir)
	if !ok {
		return comparison{}, errNoRepository
	}
	git := reader(ctx, place.Top)
	base, err := baseOf(ctx, git, place)
	return comparison{Place: place, runner: git, base: base}, err
}

// baseOf returns what a checkout's changes count from: where a worktree
// branched off, or else HEAD, or the empty tree if there is no commit yet.
func baseOf(ctx context.Context, git runner, place Place) (string, error) {
	base, err := BaseBranch(ctx, place.Top)
	if err != nil {
		return "", err
	}
	if fork := place.forkPoint(ctx, git, base); fork != "" {
		return fork, nil
	}
	head, err := git.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{tree}")
	if errors.Is(err, errNo) {
		return git.run(ctx, "hash-object", "-t", "tree", "--stdin")
	}
	return head, err
}

// diffArgs uses diff-index because `git diff` refreshes the index under its lock.
func (c comparison) diffArgs(format []string, paths ...string) []string {
	return slices.Concat([]string{"diff-index", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"},
		format, []string{c.base, "--"}, paths)
}

// tracked reads two lists, ":MODES IDS STATUS", [FROM,] PATH for each file that
// may differ, and then "ADDED\tREMOVED\tPATH" or "ADDED\tREMOVED\t", FROM, PATH.
func (c comparison) tracked(ctx context.Context) (files []api.ChangedFile, err error) {
	fields, err := c.allFields(ctx, c.diffArgs([]string{"-z", "--raw", "--numstat"})...)
	next := func() (field string) {
		if len(fields) > 0 {
			field = fields[0]
			fields = fields[1:]
		}
		return field
	}
	byPath := map[string]api.ChangedFile{}
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		meta := next()
		status := meta[strings.LastIndexByte(meta, ' ')+1:]
		f := api.ChangedFile{Status: strings.TrimRight(status, "0123456789")} // A rename's has a score.
		if f.Status == "R" {
			f.From = next()
		}
		f.Path = next()
		byPath[f.Path] = f
	}
	for len(fields) > 0 {
		added, rest, _ := strings.Cut(next(), "\t")
		removed, path, _ := strings.Cut(rest, "\t")
		if path == "" {
			next() // This is the path before a rename.
			path = next()
		}
		f := byPath[path]
		f.Added, _ = strconv.Atoi(added)
		f.Removed, _ = strconv.Atoi(removed)
		f.Binary = added == "-"
		files = append(files, f)
	}
	return files, err
}

// readUntracked returns an untracked file's text, or false if it has none to show.
func readUntracked(top, path string) (string, bool) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return "", false
	}
	defer root.Close()
	path = filepath.Clean(path)
	if target, err := root.Readlink(path); err == nil {
		return target, true
	}
	info, err := root.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxUntrackedSize {
		return "", false
	}
	data, err := root.ReadFile(path)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	return string(data), true
}
