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
	type key struct{}
	command := func(least int, run func(*testscript.TestScript, *Home, []string)) func(*testscript.TestScript, bool, []string) {
		return func(ts *testscript.TestScript, negated bool, args []string) {
			if negated || len(args) < least {
				ts.Fatalf("this command takes %d arguments or more, and no !", least)
			}
			run(ts, ts.Value(key{}).(*Home), args)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			h := newHome(env.T().(testing.TB))
			env.Values[key{}], env.Cd, env.Vars = h, h.Project, append(env.Vars, h.Env...)
			env.Setenv("PROJECT", h.Project)
			return os.CopyFS(h.Project, os.DirFS(env.WorkDir))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"hailmux": func(ts *testscript.TestScript, negated bool, args []string) {
				if code := scriptExit(ts, args); (code != 0) != negated {
					ts.Fatalf("exited %d", code)
				}
			},
			"exits": command(1, func(ts *testscript.TestScript, _ *Home, args []string) {
				if code := scriptExit(ts, args[1:]); strconv.Itoa(code) != args[0] {
					ts.Fatalf("exited %d", code)
				}
			}),
			"keep": command(1, func(ts *testscript.TestScript, _ *Home, args []string) {
				ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
			}),
			"await": command(2, func(_ *testscript.TestScript, h *Home, args []string) { h.Await(args[0], api.State(args[1])) }),
			"shows": command(2, func(_ *testscript.TestScript, h *Home, args []string) { h.AwaitText(args[0], args[1]) }),
			"past": command(2, func(ts *testscript.TestScript, h *Home, args []string) {
				ts.Setenv("SESSION", h.Past(args[0], 0, args[1:]...))
			}),
		},
	})
}

func scriptExit(ts *testscript.TestScript, args []string) int {
	err := ts.Exec("hailmux", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}
