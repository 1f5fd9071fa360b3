package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/rpc"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int // 128+N for signal N
}

// Program prepares any program of the home's PATH, to run in the project.
// It is killed if it outlasts the test.
func (h *Home) Program(name string, args ...string) *exec.Cmd {
	if path := agent.Locate(name, h.Env); path != "" {
		name = path
	} else if !filepath.IsAbs(name) {
		name = filepath.Join(h.Bin, name) // never the caller's own
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.Project, slices.Clone(h.Env), time.Second
	return cmd
}

// Command prepares a hailmux command.
func (h *Home) Command(args ...string) *exec.Cmd { return h.Program("hailmux", args...) }

// Start starts a command, and returns the function that waits for its result.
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
	ended := reap(cmd)
	h.t.Cleanup(func() { _ = cmd.Process.Kill() })
	return func() Result {
		h.t.Helper()
		select {
		case <-ended:
		case <-time.After(Patience):
			_ = cmd.Process.Signal(syscall.SIGQUIT) // for its stacks
			time.AfterFunc(time.Second, func() { _ = cmd.Process.Kill() })
			<-ended
			h.t.Errorf("%q did not end:\n%s%s", cmd.Args, &stdout, &stderr)
		}
		return Result{stdout.String(), stderr.String(), exitCode(cmd)}
	}
}

func reap(cmd *exec.Cmd) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // exitCode tells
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
	if got := h.Try(args...); got.Code != code || !strings.Contains(got.Stdout+got.Stderr, text) {
		h.t.Fatalf("%q exited %d, want %d and %q:\n%s%s", args, got.Code, code, text, got.Stdout, got.Stderr)
	}
}

// JSON runs hailmux and decodes its output into value.
func (h *Home) JSON(value any, args ...string) {
	h.t.Helper()
	if out := h.Run(args...); json.Unmarshal([]byte(out), value) != nil {
		h.t.Fatalf("%q printed no JSON that fits %T:\n%s", args, value, out)
	}
}

// Open runs `new` with these arguments, waits for the pane to be idle, and returns its id.
func (h *Home) Open(args ...string) string {
	h.t.Helper()
	return h.Await(h.Run(append([]string{"new"}, args...)...), api.StateIdle).ID
}

// Call makes one call to the server, which is cheaper than a command.
func Call[P, R any](h *Home, method api.Method[P, R], params P) (R, error) {
	conn, err := rpc.Dial(h.Dirs.Socket(), h.Env)
	if err != nil {
		return *new(R), err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), Patience/4)
	defer cancel()
	return method.Call(ctx, conn, params)
}

// Panes describes every pane; with no server there is none.
func (h *Home) Panes() []api.Pane {
	panes, _ := Call(h, api.List, api.Nothing{})
	return panes
}

// Pane describes a pane that must exist.
func (h *Home) Pane(pane string) api.Pane {
	h.t.Helper()
	return h.AwaitPane(pane, "exist", func(api.Pane) bool { return true })
}

// Screen returns a pane's text, or "".
func (h *Home) Screen(pane string) string {
	text, _ := Call(h, api.Read, api.ReadParams{Pane: pane})
	return text
}

// Await waits until the pane is in a state, and describes it.
func (h *Home) Await(pane string, state api.State) api.Pane {
	h.t.Helper()
	return h.AwaitPane(pane, "be "+string(state), func(p api.Pane) bool { return p.State == state })
}

// AwaitPane waits until the pane's description fits. what completes "the pane should ...".
func (h *Home) AwaitPane(pane, what string, fits func(api.Pane) bool) (got api.Pane) {
	h.t.Helper()
	var err error
	if !poll(func() bool {
		got, err = Call(h, api.Get, api.PaneRef{Pane: pane})
		return err == nil && fits(got)
	}) {
		last, _ := json.Marshal(got)
		h.t.Fatal(errors.Join(fmt.Errorf("pane %s should %s, but is %s", pane, what, last), err))
	}
	return got
}

// AwaitText waits until the pane shows the text.
func (h *Home) AwaitText(pane, text string) {
	h.t.Helper()
	h.Eventually(fmt.Sprintf("pane %s shows %q", pane, text), func() bool { return strings.Contains(h.Screen(pane), text) })
}

// States returns the states that the event log holds for a pane's id, in order.
func (h *Home) States(id string) []api.State {
	h.t.Helper()
	var states []api.State
	for line := range strings.Lines(h.Run("events")) {
		var event struct {
			Pane, Type string
			State      api.State
		}
		h.check(json.Unmarshal([]byte(line), &event))
		if event.Pane == id && event.Type == "state" {
			states = append(states, event.State)
		}
	}
	return states
}

// Eventually waits until the condition holds.
func (h *Home) Eventually(what string, holds func() bool) {
	h.t.Helper()
	if !poll(holds) {
		h.t.Fatalf("waited in vain until %s", what)
	}
}

func poll(holds func() bool) bool {
	deadline := time.Now().Add(Patience)
	for pause := time.Millisecond; !holds(); pause = min(2*pause, 25*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
