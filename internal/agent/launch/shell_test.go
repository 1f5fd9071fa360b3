package launch

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
)

func TestAShellRestartsUnderANewServerAsItFirstStarted(t *testing.T) {
	dirs := home.Dirs{State: t.TempDir()}
	for _, c := range []struct{ shell, variable string }{
		{"zsh", "ZDOTDIR=/home/dev/zsh"},
		{"zsh", "A=1"},
		{"bash", "A=1"},
	} {
		first := Environ(nil, dirs, "p1", "/", []string{c.variable})
		running, err := Shell{Argv: []string{c.shell, "-l"}, Env: first}.Wired(dirs)
		if err != nil {
			t.Fatal(err)
		}
		stored := Keep(nil, []string{c.variable})
		stored.Whole = nil
		again := Environ(nil, dirs, "p1", "/", stored.Recovered(nil, running.Env, nil).Whole)
		slices.Sort(first)
		slices.Sort(again)
		if !slices.Equal(again, first) {
			t.Errorf("%s starts again with %q, want %q", c.shell, again, first)
		}
	}
}

func TestAShellAsHailmuxStartsItIsNoProgramAtWork(t *testing.T) {
	for command, want := range map[string]bool{
		"/bin/bash -l":         true,
		"zsh -l":               true,
		"fish -l":              true,
		"sh":                   true,
		"bash build":           false,
		"bash --rcfile rc job": false,
		"make":                 false,
	} {
		shell, err := Shell{Argv: strings.Fields(command)}.Wired(home.Dirs{State: t.TempDir()})
		if got := IsInteractiveShell(shell.Argv); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", shell.Argv, got, err, want)
		}
	}
}
