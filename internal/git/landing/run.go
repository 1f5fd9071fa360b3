package landing

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

const (
	// actTimeout ends a git command, with its hooks, that would otherwise never end.
	actTimeout = 15 * time.Minute
	// stopGrace is how long git may go on writing files when it is to stop, and then how long a script may tidy up.
	stopGrace = 30 * time.Second
	// keptOutput is how much of a failure's output is kept, in bytes.
	keptOutput = 16 << 10
)

var errTooSlow = errors.New("git or one of its hooks did not end within 15 minutes, and was stopped")

// unattended returns an environment in which whatever would ask a person fails at once.
func unattended(env []string) []string {
	return append(git.Environ(env),
		"GIT_EDITOR=:", "GIT_MERGE_AUTOEDIT=no", "GIT_PAGER=cat",
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
		"GPG_TTY=", // Otherwise gpg would draw its prompt over the user's terminal. On /dev/null it waits for ever.
	)
}

// action is a change that git makes with the user's hooks and signing.
//
// It outlives a server that crashes: it has a session of its own and writes to no
// pipe. That is why the script itself takes back a step that fails.
type action struct {
	// script is fixed text for sh. All else reaches it through args.
	script string
	args   []string
	env    []string
	input  string
	// started, if set, is told of the script's process.
	started func(proc.ID)
}

// gitAction is an action of one git command.
func gitAction(args ...string) action { return action{script: `git "$@"; exit`, args: args} }

// act carries out an action. A hook's refusal has [api.CodeHookFailed].
func (c *Checkout) act(ctx context.Context, a action) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "hailmux-git-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "input"), []byte(a.input), 0o600); err != nil {
		return err
	}
	input, err := os.Open(filepath.Join(dir, "input"))
	if err != nil {
		return err
	}
	defer input.Close()
	output, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return err
	}
	defer output.Close()

	ctx, cancel := context.WithTimeoutCause(ctx, actTimeout, errTooSlow)
	defer cancel()
	trace := filepath.Join(dir, "trace")
	cmd := exec.CommandContext(ctx, "/bin/sh", slices.Concat([]string{"-c", a.script, "sh"}, a.args)...)
	cmd.Dir = c.top
	cmd.Env = slices.Concat(c.env, a.env, []string{"GIT_TRACE2_EVENT=" + trace, "GIT_TRACE2_PARENT_SID="})
	cmd.Stdin = input
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return c.stop(cmd.Process.Pid) }
	cmd.WaitDelay = stopGrace
	if err := cmd.Start(); err != nil {
		return err
	}
	if info, err := proc.Lookup(cmd.Process.Pid); err == nil && a.started != nil {
		a.started(info.ID)
	}
	err = cmd.Wait()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	said := cmp.Or(readOutput(output), err.Error())
	if hook := failedHook(trace); hook != "" {
		return errHook(hook, said)
	}
	return gitError{said}
}

// gitError is git's own refusal.
type gitError struct{ said string }

func (e gitError) Error() string { return "git failed:\n" + e.said }

func errHook(hook, said string) error {
	return api.Errorf(api.CodeHookFailed, "the %s hook failed:\n%s", hook, said)
}

// stop ends what a script runs, and leaves the script to tidy up.
func (c *Checkout) stop(script int) error {
	// Git holds this lock while it writes files, and must not be left half way through them.
	for deadline := time.Now().Add(stopGrace); truepath.Exists(c.indexFile()+".lock") && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	for _, id := range proc.Family(script) {
		if id.PID != script {
			id.Signal(syscall.SIGTERM)
		}
	}
	return nil
}

func readOutput(file *os.File) string {
	kept := project.NewOutput(keptOutput)
	if info, err := file.Stat(); err == nil {
		_, _ = io.Copy(kept, io.NewSectionReader(file, 0, info.Size())) // What can be read is enough.
	}
	return kept.Text()
}

// failedHook names the hook that made git fail, or is empty. Only git's trace tells that apart from a failure of its own.
func failedHook(trace string) (failed string) {
	data, _ := os.ReadFile(trace) // With no trace, no hook ran.
	hooks := map[string]string{}
	for line := range bytes.Lines(data) {
		var event struct {
			Event   string `json:"event"`
			Session string `json:"sid"`
			Child   int    `json:"child_id"`
			Hook    string `json:"hook_name"`
			Code    int    `json:"code"`
		}
		// A git that a hook runs has its parent's session before a slash.
		if json.Unmarshal(line, &event) != nil || strings.Contains(event.Session, "/") {
			continue
		}
		child := fmt.Sprint(event.Session, " ", event.Child)
		switch {
		case event.Event == "child_start" && !strings.HasPrefix(event.Hook, "post-"): // Those cannot refuse.
			hooks[child] = event.Hook
		case event.Event == "child_exit" && event.Code != 0:
			failed = cmp.Or(failed, hooks[child])
		}
	}
	return failed
}
