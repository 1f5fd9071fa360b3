package testkit

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// EnvBinary names a hailmux to test in place of one built from the checkout.
const EnvBinary = "HAILMUX_TEST_BINARY"

// scratch holds the binary and every home. It is short, as a socket's path must be.
var scratch string

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("/tmp", "hmx")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// Checkout is the module's folder.
var Checkout = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
})

// Binary returns the path of the hailmux under test, which is built once.
func Binary(t testing.TB) string {
	t.Helper()
	if scratch == "" {
		t.Fatal("the package's TestMain must call testkit.Main")
	}
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(EnvBinary); path != "" {
		return filepath.Abs(path)
	}
	// go test runs a cached test again only if something that it looked at has changed.
	_ = filepath.WalkDir(Checkout(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "dist", "bin"}, entry.Name()) {
			return fs.SkipDir
		}
		return nil
	})
	path := filepath.Join(scratch, "hailmux")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/hailmux")
	cmd.Dir = Checkout()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build hailmux: %w\n%s", err, out)
	}
	return path, nil
})

// systemPath is the caller's PATH without any agent, so that no test can run
// an installed one. A folder that has one is replaced by links to the rest.
var systemPath = sync.OnceValue(func() string {
	unwanted := []string{"hailmux"}
	for _, a := range builtin.Agents() {
		unwanted = append(unwanted, a.Program.Commands...)
	}
	isUnwanted := func(entry fs.DirEntry) bool { return slices.Contains(unwanted, entry.Name()) }
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		if !slices.ContainsFunc(entries, isUnwanted) {
			continue
		}
		dirs[i] = filepath.Join(scratch, fmt.Sprint("path", i))
		_ = os.Mkdir(dirs[i], 0o700)
		for _, entry := range slices.DeleteFunc(entries, isUnwanted) {
			_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(dirs[i], entry.Name()))
		}
	}
	return strings.Join(dirs, ":")
})

// Tool returns the path of a program that the test needs, and fails it if there is none.
func Tool(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed; .ci/tools installs what the real layer needs", name)
	return ""
}
