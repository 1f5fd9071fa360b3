package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// Untracked files are read to count their lines, within these limits.
const (
	maxNewFiles    = 1000
	maxNewFileSize = 1 << 20
)

const untracked = "?"

// Changed lists the changed files around dir, untracked ones included.
func Changed(ctx context.Context, dir string) (api.Changes, error) {
	c, err := compare(ctx, dir)
	if err != nil {
		return api.Changes{}, err
	}
	files, err := c.tracked(ctx)
	if err != nil {
		return api.Changes{}, err
	}
	others, err := c.fields(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return api.Changes{}, err
	}
	for _, path := range others[:min(len(others), maxNewFiles)] {
		text, ok := readNew(c.Top, path)
		added := strings.Count(text, "\n")
		if text != "" && !strings.HasSuffix(text, "\n") {
			added++
		}
		files = append(files, api.ChangedFile{Path: path, Status: untracked, Added: added, Binary: !ok})
	}
	slices.SortFunc(files, func(a, b api.ChangedFile) int { return strings.Compare(a.Path, b.Path) })

	changes := api.Changes{Top: c.Top, Branch: c.Branch, Files: files, Omitted: max(0, len(others)-maxNewFiles)}
	for _, f := range files {
		changes.Added += f.Added
		changes.Removed += f.Removed
	}
	return changes, nil
}

// comparison holds a checkout against the commit that its changes count from.
type comparison struct {
	Place
	runner
	base string
}

func compare(ctx context.Context, dir string) (c comparison, err error) {
	place, ok := Locate(dir)
	if !ok {
		return c, ErrNoRepository
	}
	c = comparison{Place: place, runner: reader(ctx, place.Top)}
	if w, ok := Owned(dir); ok {
		if c.base, err = c.run(ctx, "merge-base", "--end-of-options", "HEAD", w.Base); err == nil {
			return c, nil
		}
	}
	if c.base, err = c.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{tree}"); err != nil {
		c.base, err = c.run(ctx, "hash-object", "-t", "tree", "--stdin") // no commit yet
	}
	return c, err
}

// diff uses diff-index because `git diff` refreshes the index under its lock.
func (c comparison) diff(format []string, paths ...string) []string {
	return slices.Concat([]string{"diff-index", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"},
		format, []string{c.base, "--"}, paths)
}

// tracked reads two lists, ":MODES IDS STATUS", [FROM,] PATH for each file that
// may differ, and then "ADDED\tREMOVED\tPATH" or "ADDED\tREMOVED\t", FROM, PATH.
func (c comparison) tracked(ctx context.Context) (files []api.ChangedFile, err error) {
	fields, err := c.fields(ctx, c.diff([]string{"-z", "--raw", "--numstat"})...)
	next := func() (field string) {
		if len(fields) > 0 {
			field, fields = fields[0], fields[1:]
		}
		return field
	}
	byPath := map[string]api.ChangedFile{}
	for len(fields) > 0 && strings.HasPrefix(fields[0], ":") {
		meta := next()
		f := api.ChangedFile{Status: strings.TrimRight(meta[strings.LastIndexByte(meta, ' ')+1:], "0123456789")}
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
			_, path = next(), next()
		}
		f := byPath[path]
		f.Added, _ = strconv.Atoi(added)
		f.Removed, _ = strconv.Atoi(removed)
		f.Binary = added == "-"
		files = append(files, f)
	}
	return files, err
}

// readNew returns an untracked file's text, or false if it has none to show.
func readNew(top, path string) (string, bool) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return "", false
	}
	defer root.Close()
	path = filepath.Clean(path)
	if target, err := root.Readlink(path); err == nil {
		return target, true
	}
	if info, err := root.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxNewFileSize {
		return "", false
	}
	data, err := root.ReadFile(path)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	return string(data), true
}
