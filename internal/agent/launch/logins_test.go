package launch

import (
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

func TestAPaneStartsWithTheNewestLogin(t *testing.T) {
	for _, name := range loginVars {
		t.Setenv(name, "")
	}
	const (
		desk   = "DISPLAY=:0 WAYLAND_DISPLAY=wayland-0"
		remote = "DISPLAY=localhost:10 SSH_CONNECTION=a"
	)
	dirs := home.Dirs{State: t.TempDir()}
	first := OpenLogins(dirs, proc.ID{PID: 7})
	first.Attached(strings.Fields(desk))
	first.Attached(strings.Fields(remote))

	logins := OpenLogins(dirs, proc.ID{PID: 7})
	for _, c := range []struct{ name, env, caller, want string }{
		{"a restart", "A=1 " + desk, remote, "A=1 " + remote},
		{"a start by the server", desk, "", remote},
		{"a command at the desk", desk, desk, desk},
		{"a command in an old pane", desk, desk + " HAILMUX_PANE=p1", remote},
		{"a display of its own", "DISPLAY=:99", remote, "DISPLAY=:99 SSH_CONNECTION=a"},
	} {
		if got := logins.ForPane(strings.Fields(c.env), strings.Fields(c.caller)); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: %q, want %q", c.name, got, c.want)
		}
	}
	if got := OpenLogins(dirs, proc.ID{PID: 8}).Refresh(strings.Fields(desk)); !slices.Equal(got, strings.Fields(desk)) {
		t.Errorf("another keeper's logins gave %q", got)
	}
}
