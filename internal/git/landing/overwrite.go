package landing

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/git"
)

// change is a path in which two trees differ.
type change struct {
	path        string
	isNew       bool
	isRemoved   bool
	isSubmodule bool // in both trees
}

func changesBetween(ctx context.Context, repository git.Plumbing, from, to string) ([]change, error) {
	fields, err := repository.Fields(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--")
	files, _ := git.ReadRawDiff(fields)
	var changes []change
	for _, file := range files {
		changes = append(changes, change{
			path:        file.Path,
			isNew:       file.Status == "A",
			isRemoved:   file.Status == "D",
			isSubmodule: file.Before.Mode == git.ModeSubmodule && file.After.Mode == git.ModeSubmodule,
		})
	}
	return changes, err
}

// inTheWay lists the uncommitted files that the changes would touch. Git itself
// would write over one that is ignored, and bring back one that was deleted.
func (c *Checkout) inTheWay(changes []change, edits []edit) []string {
	edited := map[string]bool{}
	for _, e := range edits {
		edited[e.path] = true
	}
	// A tracked file makes room as it goes, also for one whose name differs only in case.
	leaving := map[string][]string{}
	for _, ch := range changes {
		if ch.isRemoved {
			key := strings.ToLower(ch.path)
			leaving[key] = append(leaving[key], ch.path)
		}
	}
	var paths []string
	for _, ch := range changes {
		switch {
		case edited[ch.path]:
			paths = append(paths, ch.path)
		case ch.isNew:
			paths = append(paths, c.occupants(ch.path, leaving)...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// occupants lists the files that stay where a new one is to be: at its path, below it, or in place of one of its folders.
func (c *Checkout) occupants(name string, leaving map[string][]string) (found []string) {
	add := func(name string) {
		isIt := func(other string) bool { return c.isSameFile(name, other) }
		if !slices.ContainsFunc(leaving[strings.ToLower(name)], isIt) {
			found = append(found, name)
		}
	}
	folder := ""
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		folder = path.Join(folder, part)
		info, err := os.Lstat(filepath.Join(c.top, folder))
		if err != nil {
			return nil
		}
		if !info.IsDir() {
			add(folder)
			return found
		}
	}
	_ = filepath.WalkDir(filepath.Join(c.top, name), func(full string, entry fs.DirEntry, _ error) error {
		if entry != nil && !entry.IsDir() {
			add(strings.TrimPrefix(full, c.top+"/"))
		}
		return nil
	})
	return found
}

func (c *Checkout) isSameFile(a, b string) bool {
	first, errFirst := os.Lstat(filepath.Join(c.top, a))
	second, errSecond := os.Lstat(filepath.Join(c.top, b))
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
