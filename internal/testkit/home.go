// Package testkit drives the built hailmux as a person or a script would.
//
// A test makes a [Home], runs commands in it and attaches a [Terminal]. Every
// helper fails the test by itself and waits for a condition, never for a time,
// so a test reads as a story. A failure prints the screens and the server's log.
//
//	build.go     the binary, built once
//	home.go      a throwaway home with simulated agents, and its clean-up
//	real.go      the same with the real agents, on the scripted models of model/
//	commands.go  running commands and waiting for panes
//	terminal.go  a terminal to type in and look at
//	scripts.go   tests written as testscript files
//	picture/     screens as images
package testkit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit/model"
)

// Patience is how long anything is waited for. It is generous, for a busy machine.
const Patience = 40 * time.Second

// raceReport begins the name of what a binary built with -race leaves in the home.
const raceReport = ".race"

// Home is a user's home for one test, with a server of its own and nothing of
// the caller's environment but PATH.
type Home struct {
	Dir     string    // HOME
	Project string    // a git repository in it, where commands run
	Bin     string    // first on PATH: hailmux and the agents
	Dirs    home.Dirs // hailmux's folders, under HAILMUX_HOME
	Env     []string
	Model   *model.Server // the scripted model, in a home with real agents

	t    testing.TB
	mark string // in the environment of all that the test starts
}

// Option changes a new home.
type Option string

// The options. All but Untrusted are for simulated agents only.
const (
	Untrusted Option = sim.Untrusting // the agents open on their folder-trust dialog
	Old       Option = sim.Old        // they send no status sequences
	Hookless  Option = sim.Hookless   // they run no hooks
	NoAgents  Option = "none"         // none is installed
)

// New returns a home in which every agent is simulated.
func New(t testing.TB, options ...Option) *Home {
	t.Helper()
	h := bare(t)
	var traits []string
	for _, option := range options {
		traits = append(traits, string(option))
	}
	h.Setenv(sim.EnvTraits, strings.Join(traits, ","))
	if !slices.Contains(options, NoAgents) {
		binary := Binary(t)
		h.check(unforked(func() error { return sim.Install(h.Bin, binary, builtin.Agents()) }))
	}
	return h
}

// EachAgent runs test in parallel for the named agents, or for all.
func EachAgent(t *testing.T, test func(t *testing.T, agent string), names ...string) {
	if len(names) == 0 {
		names = builtin.Agents().Names()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

func bare(t testing.TB) *Home {
	t.Helper()
	binary := Binary(t)
	root, err := os.MkdirTemp(scratch, "")
	dir := filepath.Join(root, "home")
	h := &Home{
		Dir: dir, Project: filepath.Join(dir, "project"), Bin: filepath.Join(root, "bin"),
		Dirs: home.Under(filepath.Join(root, "hailmux")), t: t, mark: "TMPDIR=" + filepath.Join(root, "tmp"),
	}
	h.check(err)
	path := h.Bin + ":" + systemPath()
	h.Env = []string{
		h.mark, "HOME=" + dir, home.EnvHome + "=" + h.Dirs.Config, "PATH=" + path,
		"USER=dev", "SHELL=/bin/sh", "PS1=$ ", "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor",
		"GIT_CONFIG_NOSYSTEM=1", "GOTRACEBACK=all",
		// Under the race detector, every hook would otherwise linger for a second.
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(dir, raceReport),
	}
	for _, dir := range []string{h.Project, h.Bin, h.Getenv("TMPDIR")} {
		h.check(os.MkdirAll(dir, 0o700))
	}
	t.Cleanup(func() {
		h.finish()
		os.RemoveAll(root)
	})
	h.check(os.Symlink(binary, filepath.Join(h.Bin, "hailmux")))
	h.Write("~/.profile", fmt.Sprintf("PATH=%q\nPS1='$ '\n", path)) // the system's profile resets both
	h.Write("~/.gitconfig", "[user]\nname = dev\nemail = dev@example.com\n")
	h.Git("init", "--quiet", "--template=", "--initial-branch=main")
	h.Git("commit", "--quiet", "--allow-empty", "--message=Start")
	return h
}

// Setenv sets a variable for the commands that follow. The empty string unsets it.
func (h *Home) Setenv(name, value string) {
	h.Env = slices.DeleteFunc(slices.Clone(h.Env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	if value != "" {
		h.Env = append(h.Env, name+"="+value)
	}
}

// Getenv returns a variable of the home's environment.
func (h *Home) Getenv(name string) string { return agent.EnvValue(h.Env, name) }

// Path makes a path absolute: from the project or, after "~/", from the home.
func (h *Home) Path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(h.Dir, rest)
	} else if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Project, name)
}

// Write writes a file, executable if it starts with "#!", and returns its [Home.Path].
func (h *Home) Write(name, content string) string {
	h.t.Helper()
	path, mode := h.Path(name), os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(unforked(func() error { return os.WriteFile(path, []byte(content), mode) }))
	return path
}

// unforked writes while no other test starts a process, which would hold the
// file open for a moment: running it then fails with "text file busy".
func unforked(write func() error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return write()
}

// Read returns a file's content, or "" if there is none.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(h.Path(name))
	return string(data)
}

// Configure writes hailmux's config.
func (h *Home) Configure(toml string) { h.Write(h.Dirs.ConfigFile(), toml) }

// Past writes the transcript of a session that the agent held in the project, and returns its id.
func (h *Home) Past(agent string, age time.Duration, prompts ...string) string {
	h.t.Helper()
	id, err := sim.Past{Cwd: h.Project, Age: age, Prompts: prompts}.Write(builtin.Agents().Named(agent), h.Dir, sim.Directives)
	h.check(err)
	return id
}

// Processes returns the living processes that were started in this home.
func (h *Home) Processes() []proc.ID { return proc.Marked(h.mark) }

// finish stops the server, and fails the test if anything outlives it.
func (h *Home) finish() {
	if h.t.Failed() {
		h.describe()
	}
	if len(h.Processes()) > 0 {
		_ = h.Command("server", "stop", "--force").Run() // what is left shows below
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience/4)
	defer cancel()
	for _, id := range h.Processes() {
		if id.Wait(ctx) != nil {
			h.t.Errorf("process %d was left running: %q", id.PID, proc.Args(id.PID))
		}
	}
	for _, id := range h.Processes() {
		id.Signal(syscall.SIGKILL)
	}
	reports, _ := filepath.Glob(h.Path("~/" + raceReport + ".*"))
	for _, report := range reports {
		h.t.Errorf("hailmux has a data race:\n%s", h.Read(report))
	}
}

func (h *Home) describe() {
	for _, pane := range h.Panes() {
		h.t.Logf("pane %s (%s) is %s:\n%s%s", pane.ID, pane.Name, pane.State, h.Screen(pane.ID), h.Try("explain", pane.ID).Stdout)
	}
	lines := strings.Split(h.Read(h.Dirs.Log()), "\n")
	h.t.Logf("server log:\n%s", strings.Join(lines[max(len(lines)-80, 0):], "\n"))
}

func (h *Home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
