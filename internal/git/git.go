// Package git tells what an agent has changed and gives it a worktree.
//
// place.go finds a folder's project and branch without starting a process,
// changes.go and patch.go read the diff, calls.go offers it to other hosts, worktree.go
// creates worktrees, remove.go removes them, and past.go remembers where they were.
//
// Reading happens unasked, beside an agent that uses git too. So it keeps to
// plumbing that takes no lock, and runs no program that a repository configures.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// errNoRepository is returned for a folder that is in no git repository.
var errNoRepository = errors.New("not in a git repository")

// maxOutput bounds what is kept of one command's output.
const maxOutput = 4 << 20

// outputCloseTimeout ends the wait for output that a command's daemon keeps open.
const outputCloseTimeout = time.Second

// runner runs git in one folder.
type runner struct {
	dir string
	env []string
}

// writer returns a runner for what a person asked for, with env (nil for our own).
func writer(dir string, env []string) runner {
	if env == nil {
		env = os.Environ()
	}
	// Inherited from a git hook, these would point git at another repository.
	redirects := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(redirects, name)
	})
	return runner{dir, env}
}

// reader returns a runner that leaves the index alone and ignores the file
// monitor and the content filters that the repository itself configures.
func reader(ctx context.Context, dir string) runner {
	r := writer(dir, nil)
	type setting struct{ key, value string }
	overrides := []setting{{"core.fsmonitor", "false"}}
	for _, key := range r.localFilters(ctx) {
		overrides = append(overrides, setting{key, ""})
	}
	r.env = append(r.env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1")
	r.env = append(r.env, fmt.Sprint("GIT_CONFIG_COUNT=", len(overrides)))
	for i, override := range overrides {
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, override.key))
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, override.value))
	}
	return r
}

// localFilters lists the keys of the content filters that the repository itself configures.
func (r runner) localFilters(ctx context.Context) (keys []string) {
	// Git fails if there are none.
	fields, _ := r.fields(ctx, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
	for i := 0; i+1 < len(fields); i += 2 {
		if scope := fields[i]; scope == "local" || scope == "worktree" {
			keys = append(keys, fields[i+1])
		}
	}
	return keys
}

// run returns git's output, up to maxOutput, without its last newline.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr cappedOutput
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Env = r.env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = outputCloseTimeout
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s: %s", args[0], stderr.cause(err))
	}
	return strings.TrimSuffix(string(stdout), "\n"), nil
}

// fields runs a command that ends each field with a NUL.
func (r runner) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.run(ctx, args...)
	fields := strings.Split(out, "\x00")
	return fields[:len(fields)-1], err
}

// cappedOutput keeps the first maxOutput bytes written to it.
type cappedOutput []byte

func (c *cappedOutput) Write(p []byte) (int, error) {
	room := maxOutput - len(*c)
	*c = append(*c, p[:min(len(p), room)]...)
	return len(p), nil
}

// cause returns the last line written, or err's text if there is none.
func (c *cappedOutput) cause(err error) string {
	text := bytes.TrimSpace(*c)
	if len(text) == 0 {
		return err.Error()
	}
	lastLine := text[bytes.LastIndexByte(text, '\n')+1:]
	return strings.TrimPrefix(string(lastLine), "fatal: ")
}
