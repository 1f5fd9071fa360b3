package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// These say what tools make, and can make again.
var (
	toolFolders = strings.Fields(`node_modules bower_components __pycache__ .venv .tox .nox .mypy_cache .pytest_cache
		.ruff_cache .hypothesis .gradle .next .nuxt .svelte-kit .turbo .vite .parcel-cache .angular .dart_tool .zig-cache
		.stack-work dist-newstyle CMakeFiles DerivedData`)
	// A folder with one of these names could hold anything, unless git ignores it by itself.
	outputFolders = strings.Fields("build _build .build dist target obj coverage htmlcov zig-out")
	// Caches and Python's environments mark their own folders.
	folderMarks = []string{"CACHEDIR.TAG", "pyvenv.cfg"}
	toolEndings = strings.Fields(".o .a .so .dylib .class .pyc .pyo .egg-info .tsbuildinfo .eslintcache .DS_Store")
	// A compiled program begins with one of these: ELF, or Mach-O.
	programStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe"}
)

// IgnoredPaths lists the files and the outermost folders of a checkout that an ignore rule matches.
func IgnoredPaths(ctx context.Context, top string) (paths []string, err error) {
	// Unlike ls-files, this does not take a folder for ignored because all that it holds so far is.
	entries, err := reader(ctx, top).fields(ctx, "status", "-z", "--no-renames", "--ignore-submodules", "--ignored=matching", "--untracked-files=normal")
	for _, entry := range entries {
		if path, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			paths = append(paths, filepath.Join(top, path))
		}
	}
	return paths, err
}

// searchForOwnFile reports whether a path that git does not watch is or holds a
// file that exists nowhere else. What cannot be read counts as one. It also
// adds the repositories there to the survey, even those inside build output.
func (s *survey) searchForOwnFile(ctx context.Context, root string) bool {
	found := false
	built := "" // the folder of build output that the walk entered last
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		isBuilt := built != "" && truepath.Within(path, built)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			found = true
		case entry.IsDir() && truepath.Exists(filepath.Join(path, ".git")):
			s.addRepository(ctx, path)
			return fs.SkipDir
		case isBuilt:
		case entry.IsDir() && isBuildFolder(path, path == root):
			built = path
		case entry.Type().IsRegular() && !found:
			found = !isBuildFile(path) && !s.isCopy(path)
		}
		return ctx.Err()
	})
	return found
}

func isBuildFolder(path string, ignoredByItself bool) bool {
	name := filepath.Base(path)
	if slices.Contains(toolFolders, name) || slices.Contains(toolEndings, filepath.Ext(name)) {
		return true
	}
	if ignoredByItself && slices.Contains(outputFolders, name) {
		return true
	}
	return slices.ContainsFunc(folderMarks, func(mark string) bool { return truepath.Exists(filepath.Join(path, mark)) })
}

func isBuildFile(path string) bool {
	if slices.Contains(toolEndings, filepath.Ext(path)) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 4)
	_, err = io.ReadFull(file, start)
	return err == nil && slices.Contains(programStarts, string(start))
}

// isCopy reports whether the main checkout has the same file in the same place, or had when it was copied.
func (s *survey) isCopy(path string) bool {
	if s.given.isAsGiven(s.relative(path), path) {
		return true
	}
	original, err := filepath.EvalSymlinks(filepath.Join(s.worktree.Project, s.relative(path)))
	if err != nil || truepath.Within(original, s.worktree.Top) {
		return false
	}
	return haveSameContent(path, original)
}

func haveSameContent(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil || errB != nil || !infoB.Mode().IsRegular() || infoA.Size() != infoB.Size() {
		return false
	}
	sumA, errA := checksum(a)
	sumB, errB := checksum(b)
	return errA == nil && errB == nil && bytes.Equal(sumA, sumB)
}

func checksum(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return sum.Sum(nil), err
}
