// Package git tells what an agent has changed and gives it a worktree.
//
// Reading happens unasked, beside an agent that uses git too. So it keeps to
// plumbing that takes no lock, and runs no program that a repository configures.
//
// Running git:
//
//	git.go        a command, and what it may not run
//	refs.go       the questions about commits and branches that several files ask
//	plumbing.go   the same for the packages below
//	version.go    checking git itself
//
// A checkout:
//
//	place.go      finding its project without starting a process
//	progress.go   what git has left half done in it
//	changes.go    its changes since a commit; diff.go reads git's list of them
//	filtered.go   the files that cannot be compared without a content filter
//	base.go       its base branch
//	standing.go   how it stands to that; relation.go compares the two, and rehearsal.go tries their merge
//	signs.go      the files that tell of a change in that standing
//	brought.go    telling its own commits from those that it has taken in
//
// Worktrees:
//
//	worktree.go   making one; start.go finds where it begins, and branches.go lists the choices
//	intent.go     finishing one after a crash
//	setup.go      making one fit for work; copies.go gives it ignored files
//	made.go       finding them again; past.go remembers where they were
//	loss.go       the work that only a worktree has; ignored.go judges its ignored files
//	remove.go     removing one
package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// errNoRepository is returned for a folder that is in no git repository.
var errNoRepository = errors.New("not in a git repository")

// errNo is a quiet "no" to a question, such as whether there is a commit. Any other error means that git could not tell.
var errNo = errors.New("exit status 1")

// EnvMark is set for git, and so for all that a repository has it run, and for a worktree's set-up command.
const EnvMark = "HAILMUX_GIT"

// maxOutput bounds what is kept of one command's output.
const maxOutput = 4 << 20

// outputCloseTimeout ends the wait for output that a command's daemon keeps open.
const outputCloseTimeout = time.Second

// runner runs git in one folder.
type runner struct {
	dir string
	env []string
	// options come before the subcommand.
	options []string
	// held are locks that git inherits, so that they last as long as it runs.
	held []*os.File
	// input is what git reads.
	input string
	// filters are the keys of the repository's own content filters, which a [reader] has turned off.
	filters []string
}

// writer returns a runner for what a person asked for, with env (nil for our own).
func writer(dir string, env []string) runner {
	if env == nil {
		env = os.Environ()
	}
	// Inherited from a git hook, these would point git at another repository.
	redirects := []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}
	env = agent.UnsetEnv(env, append(redirects, EnvMark)...)
	return runner{dir: dir, env: append(env, EnvMark+"=1")}
}

// reader returns a runner that leaves the index alone and ignores the file
// monitor and the content filters that the repository itself configures.
func reader(ctx context.Context, dir string) runner {
	r := askedReader(dir)
	r.filters = r.localFilters(ctx)
	for _, key := range r.filters {
		r.unset(key)
	}
	return r
}

// askedReader is a reader for what a person asked for, or for what reads no file. It runs
// the content filters, since without them a file that has not changed may seem to have.
func askedReader(dir string) runner {
	r := writer(dir, nil)
	r.env = append(r.env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_LITERAL_PATHSPECS=1", "HAILMUX_NOTHING=")
	r.unset("core.fsmonitor")
	return r
}

// unset empties a key of the config. Unlike -c, this option takes a key with "=" in it. Unlike
// GIT_CONFIG_COUNT, it leaves the user's own variables alone, and a git that is too old cannot ignore it.
func (r *runner) unset(key string) {
	r.options = append(r.options, "--config-env="+key+"=HAILMUX_NOTHING")
}

// localFilters lists the keys of the content filters that the repository itself configures.
func (r runner) localFilters(ctx context.Context) (keys []string) {
	r.env = agent.UnsetEnv(r.env, "GIT_CONFIG") // It would make `git config` read that file alone.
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
	stdout := bounded.Output{Limit: maxOutput}
	if err := r.runInto(ctx, &stdout, args); err != nil {
		return "", err
	}
	return strings.TrimSuffix(string(stdout.Kept), "\n"), nil
}

// output returns all that git prints, also if it fails.
func (r runner) output(ctx context.Context, args ...string) (string, error) {
	var stdout strings.Builder
	err := r.runInto(ctx, &stdout, args)
	return stdout.String(), err
}

// fields is output for a command that ends each field with a NUL.
func (r runner) fields(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.output(ctx, args...)
	fields := strings.Split(out, "\x00")
	return fields[:len(fields)-1], err
}

func (r runner) runInto(ctx context.Context, stdout io.Writer, args []string) error {
	stderr := bounded.Output{Limit: maxOutput}
	cmd := command(ctx, "git", slices.Concat(r.options, args)...)
	cmd.Dir = r.dir
	cmd.Env = r.env
	cmd.ExtraFiles = r.held
	if r.input != "" {
		cmd.Stdin = strings.NewReader(r.input)
	}
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if err == nil {
		return nil
	}
	const answeredNo, badUsage = 1, 129
	switch status := cmd.ProcessState.ExitCode(); {
	case status == answeredNo && len(stderr.Kept) == 0:
		return fmt.Errorf("git %s: %w", args[0], errNo)
	case status == badUsage:
		if _, tooOld := Version(ctx); tooOld != nil {
			return tooOld
		}
	}
	return fmt.Errorf("git %s: %s", args[0], causeOf(stderr.Kept, err))
}

// command returns a command that ends with ctx, and so does all that it has
// started. Otherwise those could fill a worktree again that was just taken back.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = outputCloseTimeout
	cmd.Cancel = func() error {
		for _, id := range proc.Family(cmd.Process.Pid) {
			id.Signal(syscall.SIGKILL)
		}
		return nil
	}
	return cmd
}

// causeOf returns the last lines of git's stderr as one, or err's text if there are none.
// The very last may be only the end of some advice.
func causeOf(stderr []byte, err error) string {
	const maxLines = 4
	var lines []string
	for line := range strings.Lines(string(stderr)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, strings.TrimPrefix(line, "fatal: "))
		}
	}
	if len(lines) == 0 {
		return err.Error()
	}
	return strings.Join(lines[max(0, len(lines)-maxLines):], " ")
}
