// Package github opens pull requests and reads their checks through the user's gh.
// request.go has the requests, and log.go the log of a check.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
)

const (
	callTimeout = time.Minute
	// keptError is how much of what gh says of a failure is kept, in bytes.
	keptError = 2 << 10
)

var errTooSlow = errors.New("gh gave no answer within a minute")

// Client runs gh in a checkout.
type Client struct {
	Dir string
	Env []string
}

// run gives gh no terminal, so it cannot ask anything.
func (c Client) run(ctx context.Context, input string, stdout io.Writer, args ...string) error {
	path := agent.Locate("gh", c.Env)
	if path == "" {
		return api.Errorf(api.CodeNotFound, "a pull request needs GitHub's gh, which is not on PATH; install it, and run `gh auth login`")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errTooSlow)
	defer cancel()
	stderr := project.NewOutput(keptError)
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = c.Dir
	cmd.Env = slices.Concat(c.Env, []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "CLICOLOR_FORCE=", "NO_COLOR=1"})
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return fmt.Errorf("gh: %s", cmp.Or(strings.ReplaceAll(stderr.Text(), "\n", "; "), err.Error()))
}
