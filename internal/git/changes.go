package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
)

// Untracked files are read to count their lines, within these limits.
const (
	maxUntracked     = 1000
	maxUntrackedSize = 1 << 20
)

const untracked = "?"

// Changed lists the changed files around dir, untracked ones included, since [api.SinceHead] or
// [api.SinceBase]. With neither, it is the base in a worktree. It leaves their later versions open.
func Changed(ctx context.Context, dir string, since api.Since) (api.Changes, error) {
	c, err := compare(ctx, dir, since)
	if err != nil {
		return api.Changes{}, err
	}
	return c.changes(ctx)
}

func (c comparison) changes(ctx context.Context) (api.Changes, error) {
	var files []api.ChangedFile
	var others []string
	var both errgroup.Group
	both.Go(func() (err error) {
		files, err = c.tracked(ctx)
		return err
	})
	both.Go(func() (err error) {
		others, err = c.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	if err := both.Wait(); err != nil {
		return api.Changes{}, err
	}
	for _, path := range others[:min(len(others), maxUntracked)] {
		text, ok := readUntracked(c.Top, path)
		files = append(files, api.ChangedFile{Path: path, Status: untracked, Added: countLines(text), Binary: !ok})
	}
	slices.SortFunc(files, func(a, b api.ChangedFile) int { return strings.Compare(a.Path, b.Path) })

	changes := api.Changes{Top: c.Top, Branch: c.Branch(ctx), Since: c.since, Files: files, Omitted: max(0, len(others)-maxUntracked)}
	for _, f := range files {
		changes.Added += f.Added
		changes.Removed += f.Removed
	}
	return changes, nil
}

// TrackedPatch returns the patch of the tracked files that [Changed] lists, as git writes it.
func TrackedPatch(ctx context.Context, dir string, since api.Since) (string, error) {
	c, err := compare(ctx, dir, since)
	if err != nil {
		return "", err
	}
	return c.output(ctx, c.diffArgs("--patch")...)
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
	base  string
	since api.Since
}

func compare(ctx context.Context, dir string, since api.Since) (c comparison, err error) {
	place, ok := Locate(dir)
	if !ok {
		return comparison{}, errNoRepository
	}
	c = comparison{Place: place, runner: reader(ctx, place.Top), since: api.SinceBase}
	if since != api.SinceHead {
		base, err := place.findBase(ctx, c.runner)
		if err != nil {
			return c, err
		}
		c.base = place.forkPoint(ctx, c.runner, base)
		if since == api.SinceBase && base != "" && !place.IsLinked() { // A main checkout counts from there only on request.
			c.base, _ = c.run(ctx, "merge-base", branchPrefix+base, "HEAD")
		}
		if c.base != "" {
			return c, nil
		}
	}
	c.since = api.SinceHead
	c.base, err = c.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{tree}")
	if errors.Is(err, errNo) { // There is no commit yet, so all counts from the empty tree.
		c.base, err = c.emptyTree(ctx)
	}
	return c, err
}

// diffArgs uses diff-index because `git diff` refreshes the index under its lock.
func (c comparison) diffArgs(format ...string) []string {
	return slices.Concat([]string{"diff-index", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"},
		format, []string{c.base, "--"})
}

func (c comparison) tracked(ctx context.Context) ([]api.ChangedFile, error) {
	fields, err := c.fields(ctx, c.diffArgs("-z", "--raw", "--numstat")...)
	if err != nil {
		return nil, err
	}
	files := ReadDiff(fields)
	for i := range files {
		files[i].Before.Committed = files[i].Before.Mode != ""
	}
	if files, err = c.withoutUnchangedFiltered(ctx, files); err != nil {
		return nil, err
	}
	return c.withoutTouched(ctx, files)
}

// mayBeUnchanged reports whether git lists a file as modified without having hashed it.
func mayBeUnchanged(f api.ChangedFile) bool {
	return f.Status == "M" && f.Before.Mode == f.After.Mode && f.After.ID == ""
}

// withoutTouched leaves out the binary files that were only written again. Git
// compares the lines of a text file whose time has changed, but not those.
func (c comparison) withoutTouched(ctx context.Context, files []api.ChangedFile) ([]api.ChangedFile, error) {
	var suspects []string
	for _, f := range files {
		if f.Binary && mayBeUnchanged(f) {
			suspects = append(suspects, f.Path)
		}
	}
	const pathsPerCommand = 100
	idNow := map[string]string{}
	for paths := range slices.Chunk(suspects, pathsPerCommand) {
		// Git stops at a file that has gone meanwhile, and those from there on count as changed.
		out, _ := c.output(ctx, append([]string{"hash-object", "--"}, paths...)...)
		for i, id := range strings.Fields(out) {
			idNow[paths[i]] = id
		}
	}
	isTouched := func(f api.ChangedFile) bool { return idNow[f.Path] != "" && idNow[f.Path] == f.Before.ID }
	return slices.DeleteFunc(files, isTouched), ctx.Err()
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
