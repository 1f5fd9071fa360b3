// Package gittest has what the tests of the git packages share.
package gittest

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// Each of these settings saves processes or files: git would otherwise start its
// maintenance after every commit and merge, and copy a dozen sample hooks to every repository.
const config = `[maintenance]
auto = false
[init]
templateDir = ~/template
[user]
name = Dev
`

// Main runs a package's tests with a throwaway home and an emptied environment.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "hailmux-git-")
	must(err)
	defer os.RemoveAll(dir)
	must(os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(config), 0o600))
	for _, folder := range []string{"hooks", "info"} {
		must(os.MkdirAll(filepath.Join(dir, "template", folder), 0o700))
	}
	env := map[string]string{
		"PATH": os.Getenv("PATH"), "TMPDIR": os.TempDir(), "HOME": dir, home.EnvHome: dir, "GIT_CONFIG_NOSYSTEM": "1",
		"EMAIL": "dev@example.com",
	}
	os.Clearenv()
	for name, value := range env {
		must(os.Setenv(name, value))
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// Sh runs a script in a folder, and returns what it prints. A command that fails ends the test.
func Sh(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Template is a folder that is filled once, and copied for each test.
type Template struct {
	once sync.Once
	dir  string // empty if it could not be filled
}

// Copy returns a new folder like the one that fill was given the first time. The
// files have new times, so each index in there wants a `git update-index --refresh`.
func (tp *Template) Copy(t testing.TB, fill func(dir string)) string {
	t.Helper()
	tp.once.Do(func() {
		dir, err := os.MkdirTemp(truepath.Of(os.Getenv("HOME")), "")
		must(err)
		fill(dir)
		tp.dir = dir
	})
	if tp.dir == "" {
		t.Fatal("another test failed to fill the template")
	}
	root := truepath.Of(t.TempDir())
	must(fs.WalkDir(os.DirFS(tp.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(root, path), 0o700)
		}
		content, err := os.ReadFile(filepath.Join(tp.dir, path))
		if err != nil {
			return err
		}
		// A worktree and its repository know each other by their full paths.
		return os.WriteFile(filepath.Join(root, path), bytes.ReplaceAll(content, []byte(tp.dir), []byte(root)), 0o644)
	}))
	return root
}
