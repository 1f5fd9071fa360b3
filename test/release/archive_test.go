//go:build real || faults

package release

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// placeholder stands for a home's root in an archive. Every root has the same
// length, so one replaces the other even inside the index or a screen, and no
// stored offset or size changes.
const placeholder = "/PLACEHOLDER/for/the/root/of/the/home/of/one/test"

// newHome moves a home to a root that is as long as the placeholder.
func newHome(t *testing.T, kit *testkit.Home) home {
	h := home{kit, t}
	root := filepath.Dir(h.Dir) + "/x"
	if len(root) > len(placeholder) {
		t.Fatalf("%s is longer than the placeholder", root)
	}
	root += strings.Repeat("x", len(placeholder)-len(root))
	h.check(os.Mkdir(root, 0o700))
	h.check(os.Rename(h.Dir, root+"/home"))
	h.check(os.Rename(h.Bin, root+"/bin"))
	h.Dir = root + "/home"
	h.Project = root + "/home/project"
	h.Bin = root + "/bin"
	h.Dirs.Config = root + "/hailmux"
	h.Dirs.State = root + "/hailmux/state"
	h.Dirs.Data = root + "/hailmux/data"
	h.Dirs.Cache = root + "/hailmux/cache"
	h.Setenv("HOME", h.Dir)
	h.Setenv("HAILMUX_HOME", h.Dirs.Config)

	// A pane stores its PATH, which must name no folder that only this machine has.
	h.Setenv("PATH", h.Bin+":/usr/bin:/bin")
	h.check(os.Symlink(testkit.Tool(t, "git"), h.Bin+"/git"))
	h.Write("~/.profile", "PATH="+h.Getenv("PATH")+"\nPS1='$ '\n")
	return h
}

func (h home) root() string { return filepath.Dir(h.Dir) }

// rootReplacer replaces one root by another, also where an agent has made a
// folder's name from it by turning its slashes into dashes.
func rootReplacer(from, to string) *strings.Replacer {
	dashed := func(root string) string { return strings.ReplaceAll(root[1:], "/", "-") }
	return strings.NewReplacer(from, to, dashed(from), dashed(to))
}

// unpack returns a home with the content of an archive, and no server.
func unpack(t *testing.T, archive string) home {
	h := newHome(t, testkit.New(t))
	h.extract(archive)
	return h
}

// extract writes an archive's files into the home. They keep their times, by
// which hailmux judges kept copies and forgotten sessions.
func (h home) extract(archive string) {
	h.t.Helper()
	file, err := os.Open(archive)
	h.check(err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	h.check(err)
	entries := tar.NewReader(unzipped)
	replacer := rootReplacer(placeholder, h.root())
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		h.check(err)
		path := filepath.Join(h.root(), replacer.Replace(header.Name))
		if header.Typeflag == tar.TypeDir {
			h.check(os.MkdirAll(path, 0o700))
			continue
		}
		content, err := io.ReadAll(entries)
		h.check(err)
		h.check(os.RemoveAll(path))
		h.Write(path, replacer.Replace(string(content)))
		h.check(os.Chtimes(path, header.ModTime, header.ModTime))
	}
}
