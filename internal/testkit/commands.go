package testkit

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/agent"
)

// Result is how a command ended.
type Result struct {
	Stdout string
	Stderr string
	Code   int // 128+N for signal N
}

// Program prepares any program of the home's PATH, to run in the project.
func (h *Home) Program(name string, args ...string) *exec.Cmd {
	if path := agent.Locate(name, h.Env); path != "" {
		name = path
	} else if !filepath.IsAbs(name) {
		name = filepath.Join(h.Bin, name) // This keeps exec from finding one on the caller's PATH.
	}
	cmd := exec.Command(name, args...)
	cmd.Dir = h.Project
	cmd.Env = slices.Clone(h.Env)
	cmd.WaitDelay = outputTimeout
	return cmd
}

// Command prepares a hailmux command.
func (h *Home) Command(args ...string) *exec.Cmd { return h.Program("hailmux", args...) }

// Start starts a command, and returns the function that waits for its result.
// The command is killed if it outlasts the test.
func (h *Home) Start(cmd *exec.Cmd) (wait func() Result) {
	h.t.Helper()
	var stdout, stderr strings.Builder
	if cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	h.check(cmd.Start())
	ended := waitInBackground(cmd)
	h.t.Cleanup(func() { _ = cmd.Process.Kill() })
	return func() Result {
		h.t.Helper()
		if !closesWithin(ended, Patience) {
			_ = cmd.Process.Signal(syscall.SIGQUIT) // This makes it print its stacks.
			if !closesWithin(ended, stackDumpTimeout) {
				_ = cmd.Process.Kill()
			}
			<-ended
			h.t.Errorf("%q did not end:\n%s%s", cmd.Args, &stdout, &stderr)
		}
		return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: exitCode(cmd)}
	}
}

// waitInBackground returns a channel that is closed once the command has ended.
func waitInBackground(cmd *exec.Cmd) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The outcome is read by exitCode.
		close(ended)
	}()
	return ended
}

func exitCode(cmd *exec.Cmd) int {
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// Try runs hailmux, which may fail.
func (h *Home) Try(args ...string) Result {
	h.t.Helper()
	return h.Start(h.Command(args...))()
}

// Must runs a command that must succeed, and returns its output, trimmed.
func (h *Home) Must(cmd *exec.Cmd) string {
	h.t.Helper()
	result := h.Start(cmd)()
	if result.Code != 0 {
		h.t.Fatalf("%q exited %d:\n%s%s", cmd.Args[1:], result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSpace(result.Stdout)
}

// Run is [Home.Must] for hailmux.
func (h *Home) Run(args ...string) string {
	h.t.Helper()
	return h.Must(h.Command(args...))
}

// Git is [Home.Must] for git.
func (h *Home) Git(args ...string) string {
	h.t.Helper()
	return h.Must(h.Program("git", args...))
}

// Fails runs hailmux, which must exit with code and mention text.
func (h *Home) Fails(code int, text string, args ...string) {
	h.t.Helper()
	got := h.Try(args...)
	if got.Code != code || !strings.Contains(got.Stdout+got.Stderr, text) {
		h.t.Fatalf("%q exited %d, want %d and %q:\n%s%s", args, got.Code, code, text, got.Stdout, got.Stderr)
	}
}

// JSON runs hailmux and decodes its output into value.
func (h *Home) JSON(value any, args ...string) {
	h.t.Helper()
	out := h.Run(args...)
	if err := json.Unmarshal([]byte(out), value); err != nil {
		h.t.Fatalf("%q printed no JSON that fits %T (%v):\n%s", args, value, err, out)
	}
}
