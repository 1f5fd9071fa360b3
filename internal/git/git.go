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

// ErrNoRepository is returned for a folder that is in no git repository.
var ErrNoRepository = errors.New("not in a git repository")

// maxOutput bounds what is kept of one command's output.
const maxOutput = 4 << 20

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
	off := [][2]string{{"core.fsmonitor", "false"}}
	filters, _ := r.fields(ctx, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`) // none is exit 1
	for pair := range slices.Chunk(filters, 2) {
		if len(pair) == 2 && (pair[0] == "local" || pair[0] == "worktree") {
			off = append(off, [2]string{pair[1], ""})
		}
	}
	r.env = append(r.env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1",
		fmt.Sprint("GIT_CONFIG_COUNT=", len(off)))
	for i, setting := range off {
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	return r
}

// run returns git's output, up to maxOutput, without its last newline.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr capped
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, r.env, &stdout, &stderr
	cmd.WaitDelay = time.Second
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

// capped keeps the first maxOutput bytes written to it.
type capped []byte

func (c *capped) Write(p []byte) (int, error) {
	*c = append(*c, p[:min(len(p), maxOutput-len(*c))]...)
	return len(p), nil
}

// cause returns the last line written, or err's text if there is none.
func (c *capped) cause(err error) string {
	text := bytes.TrimSpace(*c)
	if len(text) == 0 {
		return err.Error()
	}
	return strings.TrimPrefix(string(text[bytes.LastIndexByte(text, '\n')+1:]), "fatal: ")
}
