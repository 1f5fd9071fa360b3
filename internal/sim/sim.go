// Package sim is the simulated agent of the demo and the end-to-end tests.
//
// It holds a scripted conversation on a real terminal, runs the hooks that it
// was wired with and writes transcripts, all in the dialect of the agent that
// it imitates. One goroutine does everything: a turn is straight-line code, and
// keys are handled wherever it waits.
//
//	sim.go      the command line, and the wrappers that stand in for the agents
//	turn.go     the conversation
//	input.go    keys, pastes and signals
//	screen.go   drawing
//	past.go     transcripts of sessions that never ran
//	script/     the directives that steer it
//	dialect/    what an adapter supplies
//	demo/       the demo's projects and work
package sim

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/claude"
	"github.com/hailmux/hailmux/internal/sim/codebuddy"
	"github.com/hailmux/hailmux/internal/sim/codex"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// EnvTraits names the variable that lists a simulated agent's traits, with commas between them.
const EnvTraits = "HAILMUX_SIMULATE"

// The traits.
const (
	Untrusting = "untrusting" // it opens on the folder-trust dialog
	Old        = "old"        // it sends no status sequences
	Hookless   = "hookless"   // it runs no hooks
	Demo       = "demo"       // it knows the demo's work
)

// Has reports whether this process was given the trait.
func Has(trait string) bool { return slices.Contains(strings.Split(os.Getenv(EnvTraits), ","), trait) }

// Playbook returns a prompt's topic and the steps that answer it.
type Playbook func(prompt string) (topic string, steps []script.Step)

// Directives is the playbook that obeys a prompt's directives.
func Directives(prompt string) (string, []script.Step) { return prompt, script.Parse(prompt) }

// Install writes a script into dir for each command of the agents, which runs its simulation in binary.
func Install(dir, binary string, agents agent.Registry) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, a := range agents {
		wrapper := fmt.Appendf(nil, "#!/bin/sh\nexec '%s' simulate %s \"$@\"\n", strings.ReplaceAll(binary, "'", `'\''`), a.Name)
		for _, command := range a.Program.Commands {
			if err := os.WriteFile(filepath.Join(dir, command), wrapper, 0o700); err != nil {
				return err
			}
		}
	}
	return nil
}

// Run imitates the agent, given its arguments, on this process's terminal, and returns the exit code.
func Run(a *agent.Agent, words []string, playbook Playbook) (int, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return 1, err
	}
	program := a.Program
	args := program.Parse(words)
	s := newSession(a, cwd, os.Getenv, os.Stdout)
	s.Bypass = program.HasBypass(args)
	imitate, err := imitator(a)
	if err != nil {
		return 1, err
	}
	manner := imitate(a, s, args)
	switch {
	case args.Has("--version -v -V"):
		fmt.Printf("%s (%s, simulated)\n", s.Version, a.Label)
		return 0, nil
	case !program.Interactive(words) || !term.IsTerminal(0) || !term.IsTerminal(1):
		return 1, errors.New("a simulated agent only holds conversations in a terminal; start it in a pane")
	case Has(Hookless):
		clear(s.Hooks)
	}
	if err := manner.Open(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1, nil
	}
	cooked, err := term.MakeRaw(0)
	if err != nil {
		return 1, err
	}
	defer term.Restore(0, cooked) //nolint:errcheck // the terminal may be gone
	actor := &actor{Session: s, manner: manner, look: manner.Look(), label: a.Label, playbook: playbook, always: map[script.Verb]bool{}}
	return actor.perform(), s.Err
}

type imitateFunc func(*agent.Agent, *dialect.Session, agent.Args) dialect.Dialect

func imitator(a *agent.Agent) (imitateFunc, error) {
	switch a.Name {
	case "claude":
		return claude.Imitate, nil
	case "codex":
		return codex.Imitate, nil
	case "codebuddy":
		return codebuddy.Imitate, nil
	}
	return nil, fmt.Errorf("there is no simulation of %s", a.Name)
}

func newSession(a *agent.Agent, cwd string, getenv func(string) string, terminal io.Writer) *dialect.Session {
	head, _ := os.ReadFile(filepath.Join(cwd, ".git", "HEAD"))
	_, branch, _ := strings.Cut(strings.TrimSpace(string(head)), "refs/heads/")
	return &dialect.Session{
		Cwd: cwd, Branch: cmp.Or(branch, "HEAD"), Getenv: getenv, Now: time.Now, Terminal: terminal,
		Root: cmp.Or(getenv(a.HomeVar), filepath.Join(getenv("HOME"), a.HomeDir)), Hooks: map[string][]string{},
	}
}
