package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// The oldest git that works has --config-env, which keeps a repository's own programs from running.
const (
	oldestMajor = 2
	oldestMinor = 31
)

// Version returns the version of the git on PATH. One that is too old is an error.
func Version(ctx context.Context) (string, error) {
	out, err := command(ctx, "git", "version").Output()
	if err != nil {
		return "", fmt.Errorf("cannot run git: %w", err)
	}
	version := strings.TrimSpace(strings.TrimPrefix(string(out), "git version"))
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return "", fmt.Errorf("git gives no version, but %q", version)
	}
	if major < oldestMajor || major == oldestMajor && minor < oldestMinor {
		return version, fmt.Errorf("git %s is too old; hailmux needs %d.%d or later", version, oldestMajor, oldestMinor)
	}
	return version, nil
}

// Check returns git's reason if it refuses the repository around dir, as it does another user's.
func Check(ctx context.Context, dir string) error {
	_, err := compare(ctx, dir, api.SinceHead)
	return err
}
