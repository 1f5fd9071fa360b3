// Package hookrelay carries a hook's payload from an agent to the server, and
// tells whose it is. A payload that no server has acknowledged waits in a spool
// folder, so it may arrive twice: [Note] knows it again.
package hookrelay

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	// maxPayload leaves room in a request for the escaping that makes a payload longer.
	maxPayload = rpc.MaxRequest / 3
	// deliveryTimeout is short, because the agent's turn waits for its hook.
	deliveryTimeout = 700 * time.Millisecond
)

// Send hands the payload on in to the server of the pane that this process runs
// in, if there is one. It reports nothing: an agent must not notice a failure.
func Send(agents agent.Registry, agentName string, installed bool, in io.Reader) {
	began := time.Now()
	payload, _ := io.ReadAll(io.LimitReader(in, maxPayload))
	// The rest is read too, so that the agent's write does not fail.
	_, _ = io.Copy(io.Discard, in)

	dirs := home.Dirs{State: os.Getenv(home.EnvState)}
	pane := os.Getenv(home.EnvPane)
	if dirs.State == "" || pane == "" {
		return
	}
	hook := api.HookParams{
		Pane:      pane,
		Agent:     agentName,
		Time:      began,
		Payload:   string(payload),
		Installed: installed,
		Ancestors: ancestors(agents),
	}
	if err := deliver(dirs, hook); isWorthKeeping(err) {
		spool(dirs, hook)
		announceSpool(dirs)
	}
}

func deliver(dirs home.Dirs, hook api.HookParams) error {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	// A context would not end a write that is blocked on a server which is not reading.
	timeout := time.AfterFunc(deliveryTimeout, func() { _ = conn.Close() })
	defer timeout.Stop()
	_, err = api.Hook.Call(context.Background(), conn, hook)
	return err
}

// isWorthKeeping reports whether a later server could take a hook whose delivery ended so.
func isWorthKeeping(err error) bool {
	switch api.CodeOf(err) {
	case "", api.CodeNoServer, api.CodeNotFound, api.CodeUsage:
		return false
	}
	return true
}

// announceSpool sends an empty hook, which makes a server drain the spool. The
// next server may have looked there just before the hook was written.
func announceSpool(dirs home.Dirs) {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if err != nil {
		return
	}
	defer conn.Close()
	_ = rpc.Notify(conn, api.Hook, api.HookParams{})
}
