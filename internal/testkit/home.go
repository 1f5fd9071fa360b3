// Package testkit drives the built hailmux as a person or a script would.
//
// A test makes a [Home], runs commands in it and attaches a [Terminal]. Every
// helper fails the test by itself and waits for a condition, never for a time,
// so a test reads as a story. A failure prints the screens and the server's log.
//
//	build.go     the binary, built once
//	home.go      a throwaway home with simulated agents
//	linked.go    two homes, of which one is the other's host
//	real.go      the same with the real agents, on the scripted models of model/
//	defined.go   one of the real agents that are defined in TOML, besides
//	files.go     the files in a home; image.go makes one that is an image
//	cleanup.go   what happens to a home when its test ends
//	commands.go  running commands
//	panes.go     looking at panes and waiting for them
//	wait.go      how long anything is waited for
//	server.go    crashing and restarting the server
//	terminal.go  a terminal with a program in it; screen.go looks at it
//	sshd.go      an ssh server that logs in to a home
//	scripts.go   tests written as testscript files
//	skill.go     commands that an agent runs, and the examples of its guide
//	recorded/    transcripts that the defined agents really wrote
//	picture/     screens as images
//	usage/       what processes have cost, for benchmarks
package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/testkit/model"
)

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
	// awaitsReaping is set for an agent that takes a zombie for a process that still has its session.
	awaitsReaping bool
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
	h := newBareHome(t)
	var traits []string
	for _, option := range options {
		traits = append(traits, string(option))
	}
	h.Setenv(sim.EnvTraits, strings.Join(traits, ","))
	if !slices.Contains(options, NoAgents) {
		binary := Binary(t)
		h.check(withoutForks(func() error { return sim.Install(h.Bin, binary, Agents()) }))
	}
	return h
}

// Agents returns the agents that are simulated.
func Agents() agent.Registry { return sim.Simulated(builtin.Agents()) }

// EachAgent runs test in parallel for the named agents, or for all that are simulated.
func EachAgent(t *testing.T, test func(t *testing.T, agent string), names ...string) {
	if len(names) == 0 {
		names = Agents().Names()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// newBareHome returns a home with hailmux and an empty project, but no agent.
func newBareHome(t testing.TB) *Home {
	t.Helper()
	binary := Binary(t)
	root, err := os.MkdirTemp(scratch, "")
	if err != nil {
		t.Fatal(err)
	}
	tmp := filepath.Join(root, "tmp")
	h := &Home{
		Dir:     filepath.Join(root, "home"),
		Project: filepath.Join(root, "home", "project"),
		Bin:     filepath.Join(root, "bin"),
		Dirs:    home.Under(filepath.Join(root, "hailmux")),
		t:       t,
		mark:    "TMPDIR=" + tmp,
	}
	path := h.Bin + ":" + systemPath()
	h.Env = []string{
		h.mark, "HOME=" + h.Dir, home.EnvHome + "=" + h.Dirs.Config, "PATH=" + path,
		"USER=dev", "SHELL=/bin/sh", "PS1=$ ", "LANG=C.UTF-8", "TERM=xterm-256color", "COLORTERM=truecolor",
		"GIT_CONFIG_NOSYSTEM=1", "GOTRACEBACK=all",
		// Under the race detector, every hook would otherwise linger for a second.
		"GORACE=atexit_sleep_ms=0 log_path=" + h.Path(raceReportPrefix),
	}
	for _, dir := range []string{h.Project, h.Bin, tmp} {
		h.check(os.MkdirAll(dir, 0o700))
	}
	t.Cleanup(func() {
		h.cleanUp()
		os.RemoveAll(root)
	})
	h.check(os.Symlink(binary, filepath.Join(h.Bin, "hailmux")))
	h.Write("~/.profile", fmt.Sprintf("PATH=%q\nPS1='$ '\n", path)) // The system's profile resets both.
	h.Write("~/.gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[maintenance]\nauto = false\n")
	h.Git("init", "--quiet", "--template=", "--initial-branch=main")
	h.Git("commit", "--quiet", "--allow-empty", "--message=Start")
	return h
}

// Setenv sets a variable for the commands that follow. The empty string unsets it.
func (h *Home) Setenv(name, value string) {
	h.Env = agent.UnsetEnv(h.Env, name)
	if value != "" {
		h.Env = append(h.Env, name+"="+value)
	}
}

// Getenv returns a variable of the home's environment.
func (h *Home) Getenv(name string) string { return agent.EnvValue(h.Env, name) }

func (h *Home) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}
