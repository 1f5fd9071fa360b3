package testkit

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/builtin"
)

// envBinary names a hailmux to test in place of one built from the checkout.
const envBinary = "HAILMUX_TEST_BINARY"

// scratch holds the binary and every home. It is short, as a socket's path must be.
var scratch string

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	// Under nohup, the programs that tests start would ignore a hang-up too. A handler is not inherited.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	dir, err := os.MkdirTemp("/tmp", "hmx")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	// On macOS /tmp is a link, and processes report the path behind it.
	scratch, err = filepath.EvalSymlinks(dir)
	if err != nil {
		panic(err)
	}
	m.Run()
}

// MainSimulated is Main for stories with simulated agents. Such a story mostly
// waits, so several share a core unless the command line says otherwise.
func MainSimulated(m *testing.M) {
	_ = flag.Set("test.parallel", fmt.Sprint(4*runtime.NumCPU()))
	Main(m)
}

// Checkout is the module's folder.
var Checkout = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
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
	if path := os.Getenv(envBinary); path != "" {
		return filepath.Abs(path)
	}
	dependOnCheckout()
	path := filepath.Join(scratch, "hailmux")
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, "./cmd/hailmux")
	cmd.Dir = Checkout()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build hailmux: %w\n%s", err, out)
	}
	return path, nil
})

// dependOnCheckout lists every folder of the source. go test runs a cached test
// again only if something that it looked at has changed, and it cannot see
// what go build reads.
func dependOnCheckout() {
	_ = filepath.WalkDir(Checkout(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "dist", "bin"}, entry.Name()) {
			return fs.SkipDir
		}
		return nil
	})
}

// systemPath is the caller's PATH without hailmux or any agent, so that no test
// can run an installed one.
var systemPath = sync.OnceValue(func() string {
	agents := builtin.Agents()
	isUnwanted := func(entry fs.DirEntry) bool {
		return entry.Name() == "hailmux" || agents.WithCommand(entry.Name()) != nil
	}
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for i, dir := range dirs {
		entries, _ := os.ReadDir(dir)
		if !slices.ContainsFunc(entries, isUnwanted) {
			continue
		}
		// The folder is replaced by one with links to the rest of its programs.
		links := filepath.Join(scratch, fmt.Sprintf("path%d", i))
		_ = os.Mkdir(links, 0o700)
		for _, entry := range slices.DeleteFunc(entries, isUnwanted) {
			_ = os.Symlink(filepath.Join(dir, entry.Name()), filepath.Join(links, entry.Name()))
		}
		dirs[i] = links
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
