package git

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"
)

// WalkUnignored visits the folders and files of a checkout that git does not
// ignore, empty folders too, until visit returns false. It does not enter another repository.
func WalkUnignored(ctx context.Context, top string, visit func(path string, isFolder bool) bool) error {
	// Unlike ls-files, this does not take a folder for ignored because all that it holds so far is.
	entries, err := reader(ctx, top).allFields(ctx, "status", "-z", "--no-renames", "--ignore-submodules", "--ignored=matching", "--untracked-files=normal")
	if err != nil {
		return err
	}
	skipped := map[string]bool{filepath.Join(top, ".git"): true}
	for _, entry := range entries {
		if path, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			skipped[filepath.Join(top, path)] = true
		}
	}
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // It has gone, or is not ours to read.
		case entry.IsDir() && path != top && (skipped[path] || exists(filepath.Join(path, ".git"))):
			return fs.SkipDir
		case !skipped[path] && !visit(path, entry.IsDir()):
			return fs.SkipAll
		}
		return ctx.Err()
	})
}
