package testkit

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hailmux/hailmux/internal/api"
)

// Scripts runs each .txtar file of a folder in a home of its own, which newHome
// makes. A script starts in the project, where its files are. Beyond
// testscript's own commands it has:
//
//	[!] hailmux ARGS...    run hailmux
//	exits CODE ARGS...     run hailmux, which must exit with CODE
//	keep NAME              put the last output, trimmed, in a variable
//	await PANE STATE       wait for a state
//	shows PANE TEXT        wait for a text on a pane's screen
//	past AGENT PROMPT...   write a finished session, and put its id in $SESSION
func Scripts(t *testing.T, dir string, newHome func(testing.TB, ...Option) *Home) {
	setUp := func(env *testscript.Env) error {
		h := newHome(env.T().(testing.TB))
		env.Values[homeKey{}] = h
		env.Cd = h.Project
		env.Vars = append(env.Vars, h.Env...)
		env.Setenv("PROJECT", h.Project)
		return os.CopyFS(h.Project, os.DirFS(env.WorkDir))
	}
	testscript.Run(t, testscript.Params{
		Dir:   dir,
		Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hailmux": scriptHailmux,
			"exits":   withArgs(1, scriptExits),
			"keep":    withArgs(1, scriptKeep),
			"await":   withArgs(2, scriptAwait),
			"shows":   withArgs(2, scriptShows),
			"past":    withArgs(2, scriptPast),
		},
	})
}

type homeKey struct{}

func homeOf(ts *testscript.TestScript) *Home { return ts.Value(homeKey{}).(*Home) }

// withArgs makes a command that needs so many arguments, and cannot be negated.
func withArgs(least int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("this command takes %d arguments or more, and no !", least)
		}
		run(ts, args)
	}
}

func scriptHailmux(ts *testscript.TestScript, negated bool, args []string) {
	code := execHailmux(ts, args)
	if failed := code != 0; failed != negated {
		ts.Fatalf("exited %d", code)
	}
}

func scriptExits(ts *testscript.TestScript, args []string) {
	code := execHailmux(ts, args[1:])
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exited %d", code)
	}
}

func scriptKeep(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

func scriptAwait(ts *testscript.TestScript, args []string) {
	homeOf(ts).Await(args[0], api.State(args[1]))
}

func scriptShows(ts *testscript.TestScript, args []string) {
	homeOf(ts).AwaitText(args[0], args[1])
}

func scriptPast(ts *testscript.TestScript, args []string) {
	ts.Setenv("SESSION", homeOf(ts).Past(args[0], 0, args[1:]...))
}

// execHailmux returns the exit code.
func execHailmux(ts *testscript.TestScript, args []string) int {
	err := ts.Exec("hailmux", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}
