package launch

import (
	"slices"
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
		running, err := Shell{Argv: []string{c.shell, "-l"}, Env: first}.WithShimsFirst(dirs)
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
