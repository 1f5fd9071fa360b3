package panes

import (
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/sys/home"
)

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
		shell, err := launch.Shell{Argv: strings.Fields(command)}.WithShimsFirst(home.Dirs{State: t.TempDir()})
		if got := isInteractiveShell(shell.Argv); err != nil || got != want {
			t.Errorf("%q: got %v, %v; want %v", shell.Argv, got, err, want)
		}
	}
}
