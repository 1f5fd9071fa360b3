// Package sim is the simulated agent of the demo and the end-to-end tests.
//
// It holds a scripted conversation on a real terminal, runs the hooks that it
// was wired with and writes transcripts, all by the table of the agent that it
// imitates. One goroutine does everything: a turn is straight-line code, and
// keys are handled wherever it waits.
//
//	sim.go     the command line
//	agents.go  which agents have a table, and the scripts that stand in for them
//	turn.go    the conversation
//	tool.go    calls of tools
//	input.go   keys, pastes and signals
//	dialog.go  an open dialog
//	screen.go  drawing
//	past.go    transcripts of sessions that never ran
//	script/    the directives that steer it
//	dialect/   the form of a table; the folders named after agents each hold one
//	demo/      the demo's projects and work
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
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/agent"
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

// Run imitates the agent, given its arguments, on this process's terminal, and returns the exit code.
func Run(a *agent.Agent, words []string, playbook Playbook) (int, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return 1, err
	}
	args := a.Program.Parse(words)
	s, err := newSession(a, args, cwd, os.Environ())
	if err != nil {
		return 1, err
	}
	if args.Has("--version -v -V") {
		fmt.Printf("%s (%s, simulated)\n", s.Version, a.Label)
		return 0, nil
	}
	if s.table.Answer != nil {
		if answer := s.table.Answer(a.Program, args); answer != "" {
			fmt.Println(answer)
			return 0, nil
		}
	}
	if s.table.Serve != nil && s.table.Serve(s.Session, args, os.Stdin, os.Stdout) {
		return 0, s.Err
	}
	inTerminal := term.IsTerminal(syscall.Stdin) && term.IsTerminal(syscall.Stdout)
	if !inTerminal || !a.Program.Interactive(words) {
		return 1, errors.New("a simulated agent only holds conversations in a terminal; start it in a pane")
	}
	s.Terminal = os.Stdout
	if Has(Hookless) {
		clear(s.Hooks)
	}
	if err := s.open(); err != nil {
		fmt.Fprintln(os.Stderr, err) // These are the agent's own words, so hailmux adds none.
		return 1, nil
	}

	cooked, err := term.MakeRaw(syscall.Stdin)
	if err != nil {
		return 1, err
	}
	defer term.Restore(syscall.Stdin, cooked) //nolint:errcheck // The terminal may be gone.
	code := newProcess(s, a.Label, playbook).run()
	return code, s.Err
}

// session is a conversation with the table that acts on it.
type session struct {
	*dialect.Session
	table dialect.Dialect
}

func newSession(a *agent.Agent, args agent.Args, cwd string, env []string) (session, error) {
	table, err := dialectOf(a)
	if err != nil {
		return session{}, err
	}
	s := &dialect.Session{
		Cwd:      cwd,
		Branch:   branchOf(cwd),
		Home:     a.Home(env),
		Env:      env,
		Now:      time.Now,
		Terminal: io.Discard,
		Version:  table.Version,
		Model:    table.Model,
		Mode:     "default",
		Hooks:    map[string][]string{},
		Source:   "startup",
	}
	if a.Program.HasBypass(args) {
		s.Bypass = true
		s.Mode = "bypassPermissions"
	}
	table.ReadArgs(s, a.Program, args)
	return session{Session: s, table: table}, nil
}

func (s session) open() error { return s.table.Open(s.Session) }

// emit sends whatever the agent sends for an event.
func (s session) emit(event dialect.Event) {
	if send := s.table.On[event.Kind]; send != nil {
		send(s.Session, event)
	}
}

// branchOf returns "HEAD" where there is no branch, as the agents do.
func branchOf(dir string) string {
	head, _ := os.ReadFile(filepath.Join(dir, ".git", "HEAD"))
	_, branch, _ := strings.Cut(strings.TrimSpace(string(head)), "refs/heads/")
	return cmp.Or(branch, "HEAD")
}
