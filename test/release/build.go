//go:build real

package release

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// commit is the release that the live tests upgrade from.
const commit = "34095085c6580c335d71b476e1a3f903e5badd4d"

// releaseBinary returns the path of the release's hailmux.
func releaseBinary(t *testing.T) string {
	t.Helper()
	binary, err := buildOnce()
	if err != nil {
		t.Fatalf("cannot build the release, which needs the repository's whole history: %v", err)
	}
	return binary
}

// buildOnce builds the release into the user's cache folder, unless it is there.
var buildOnce = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "hailmux-releases", commit)
	binary := filepath.Join(dir, "hailmux")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// The tests of two packages may build at once, so each works in a folder of its own.
	source, err := os.MkdirTemp(dir, "source")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(source)
	for _, step := range [][]string{
		{"git", "-C", testkit.Checkout(), "archive", "--output", filepath.Join(source, "source.tar"), commit},
		{"tar", "-xf", "source.tar"},
		{"go", "build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", "hailmux", "./cmd/hailmux"},
	} {
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Dir = source
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%q: %w\n%s", step, err, output)
		}
	}
	return binary, os.Rename(filepath.Join(source, "hailmux"), binary)
})
