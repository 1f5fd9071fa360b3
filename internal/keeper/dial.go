package keeper

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// MendSignal asks a server to look at its files, which it cannot hear of on a
// system that is out of watches. A process that does not listen for it ignores it.
const MendSignal = syscall.SIGWINCH

// mendTimeout is how long a server gets to bring back its socket.
const mendTimeout = 10 * time.Second

// Dial connects to the server that the environment selects. It fails with
// [api.CodeNoServer] only if none runs.
func Dial() (*rpc.Conn, error) {
	dirs, err := home.Find()
	if err != nil {
		return nil, err
	}
	return dial(dirs)
}

// dial waits for a server that runs but cannot be reached: its socket was
// deleted, or is refusing calls, as one with a full backlog does on macOS.
func dial(dirs home.Dirs) (*rpc.Conn, error) {
	conn, err := rpc.Dial(dirs.Socket(), os.Environ())
	if api.CodeOf(err) != api.CodeNoServer {
		return conn, err
	}
	roles := runningRoles(dirs)
	for _, r := range roles {
		if r.command == ServerCommand {
			r.Signal(MendSignal)
		}
	}
	deadline := time.Now().Add(mendTimeout)
	for api.CodeOf(err) == api.CodeNoServer {
		alive := slices.IndexFunc(roles, role.Alive)
		if alive < 0 {
			break
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("hailmux still runs as process %d, with its panes, but nothing answers at %s; "+
				"see that its folder can be written and that the disk has room, and try again", roles[alive].PID, dirs.Socket())
		}
		time.Sleep(startRetryInterval)
		conn, err = rpc.Dial(dirs.Socket(), os.Environ())
	}
	return conn, err
}
