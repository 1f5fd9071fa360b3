package project

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func TestEachPartOfTheFileNeedsItsOwnTrust(t *testing.T) {
	dirs := home.Under(t.TempDir())
	ref := api.ProjectRef{Cwd: truepath.Of(t.TempDir())}
	const pane = "[[tabs]]\n[[tabs.panes]]\nagent = 'a'\n"
	const worktree = "[worktree]\nsetup = 'theirs'\n"
	write(t, File(ref.Cwd), worktree+pane)
	seen, _ := describe(dirs, ref)
	if err := trust(dirs, api.TrustParams{ProjectRef: ref, Commands: seen.Commands}); err != nil {
		t.Fatal(err)
	}
	settings := &config.Config{Worktree: config.Worktree{Setup: "mine"}}
	if setup, _ := Setup(dirs, settings, ref.Cwd); !reflect.DeepEqual(setup.Scripts, []string{"mine", "theirs"}) {
		t.Errorf("the set-up is %+v", setup)
	}
	type codes struct{ setup, panes string }
	wanted := map[string]codes{
		worktree + pane + "size = 20":       {},
		worktree + "copy = '.env'\n" + pane: {setup: api.CodeUntrusted},
		"[worktree]\nsetup = 'x'\n" + pane:  {setup: api.CodeUntrusted},
	}
	for _, option := range []string{
		"bypass_permissions = true", "args = 'x'", "env = {A = 'b'}", "cwd = '..'", "command = 'x'", "instructions = 'x'",
		"mcp.a.command = 'x'", "profile = 'x'", "worktree = 'x'", "on_limit = 'x'",
	} {
		wanted[worktree+pane+option] = codes{panes: api.CodeUntrusted}
	}
	for text, want := range wanted {
		write(t, File(ref.Cwd), text)
		options, err := Read(ref)
		if err != nil {
			t.Fatal(err)
		}
		_, setupErr := Setup(dirs, settings, ref.Cwd)
		if got := (codes{api.CodeOf(setupErr), api.CodeOf(CheckTrusted(dirs, options.File, options.Panes()))}); got != want {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func TestEachWorktreeKeepsPortsOfItsOwn(t *testing.T) {
	dirs := home.Under(t.TempDir())
	folders := make([]string, 8)
	ports := make([]int, len(folders))
	var all sync.WaitGroup
	for i := range folders {
		folders[i] = t.TempDir()
		all.Go(func() { ports[i], _ = portOf(dirs, folders[i]) })
	}
	all.Wait()
	taken := map[int]bool{}
	for i, port := range ports {
		if again, err := portOf(dirs, folders[i]); err != nil || again != port || port%portsEach != 0 || taken[port] {
			t.Fatalf("%d is %d later (%v), among %v", port, again, err, ports)
		}
		taken[port] = true
	}

	// The ports of a worktree that is gone are given out again, but not while something listens there.
	_ = os.Remove(folders[0])
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", ports[0]+3))
	if err != nil {
		t.Fatal(err)
	}
	if port, _ := portOf(dirs, t.TempDir()); taken[port] {
		t.Errorf("%d is in use", port)
	}
	_ = listener.Close()
	if port, _ := portOf(dirs, t.TempDir()); port > ports[0] {
		t.Errorf("got %d, though %d is free", port, ports[0])
	}
	if env, _ := WithPort(dirs, folders[1], []string{"A=b", EnvPort + "=20000"}); len(env) != 1 {
		t.Errorf("outside a worktree the environment is %v", env)
	}
}

func TestASavedCommandHasNoPathOfThisMachine(t *testing.T) {
	user := truepath.Of(t.TempDir())
	top := filepath.Join(user, "shop")
	spot := Spot{Top: top, Dir: top, Home: user, Env: []string{"PATH=/bin"}}
	for _, c := range []struct{ given, want []string }{
		{[]string{"/bin/sh", "-c", "curl http://localhost/api/x /api/y >/dev/null"}, []string{"sh", "-c", "curl http://localhost/api/x /api/y >/dev/null"}},
		{[]string{top + "/bin/dev", top + "/a.log"}, []string{"./bin/dev", "./a.log"}},
		{given: []string{user + "/bin/tool"}},
		{given: []string{"sh", "-c", "cd " + top + " && make"}},
		{given: []string{"serve", "--config=/etc/shop.conf"}},
		{given: []string{"cc", "-I/usr/local/include"}},
	} {
		if got, err := spot.Command(c.given); !reflect.DeepEqual(got, c.want) || (err == nil) != (c.want != nil) {
			t.Errorf("%q gives %q and %v", c.given, got, err)
		}
	}
}
