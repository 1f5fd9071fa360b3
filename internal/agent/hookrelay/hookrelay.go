// Package hookrelay carries a hook's payload from an agent to the server, and
// tells whose it is. A payload that no server has acknowledged waits in a spool
// folder, so it may arrive twice.
//
//	hookrelay.go  sending a payload, and waiting for a request's answer
//	ancestry.go   the processes that a hook ran under
//	spool.go      the payloads that wait for a server
//	repeats.go    knowing a payload again
package hookrelay

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// deliveryTimeout is short, because the agent's turn waits for its hook.
const deliveryTimeout = 700 * time.Millisecond

// Send hands the payload on in to the server of the pane that this process runs
// in, if there is one. It reports nothing: an agent must not notice a failure.
// What the server has to tell the agent goes to out.
// It returns a request that can be answered through this hook, or else nil.
func Send(agents agent.Registry, agentName string, installed bool, in io.Reader, out io.Writer) *Request {
	began := time.Now()
	payload, _ := io.ReadAll(io.LimitReader(in, agent.MaxHook))
	// The rest is read too, so that the agent's write does not fail.
	excess, _ := io.Copy(io.Discard, in)

	dirs := home.Dirs{State: os.Getenv(home.EnvState)}
	pane := os.Getenv(home.EnvPane)
	if dirs.State == "" || pane == "" {
		return nil
	}
	hook := api.HookParams{
		Pane:      pane,
		Agent:     agentName,
		Time:      began,
		Payload:   string(payload),
		Installed: installed,
		Ancestors: ancestors(agents),
	}
	if excess > 0 {
		hook = withoutPayload(hook, agent.HookTooLarge(agent.MaxHook+excess).Error())
	}
	result, err := deliver(dirs, hook)
	if api.CodeOf(err) == api.CodeUsage {
		// Escapes can take a payload past the limit of a request.
		hook = withoutPayload(hook, "the payload could not be sent: "+err.Error())
		result, err = deliver(dirs, hook)
	}
	if isWorthKeeping(dirs, err) {
		spool(dirs, hook)
		announceSpool(dirs)
	}
	_, _ = io.WriteString(out, result.Output)
	if !result.Waits {
		return nil
	}
	return &Request{dirs: dirs, params: api.DecisionParams{Pane: pane, Time: began}}
}

// withoutPayload returns a hook that brings only a reason, for the server to log.
func withoutPayload(hook api.HookParams, reason string) api.HookParams {
	hook.Payload = ""
	hook.Dropped = reason
	return hook
}

// Request is a request for permission whose hook has been delivered.
type Request struct {
	dirs   home.Dirs
	params api.DecisionParams
}

// AwaitDecision returns what the hook should print. It is "" unless the request
// is answered through hailmux, and then the agent's own dialog decides.
func (r *Request) AwaitDecision() string {
	conn, err := rpc.Dial(r.dirs.Socket(), nil)
	if err != nil {
		return ""
	}
	defer conn.Close()
	output, _ := api.Decision.Call(context.Background(), conn, r.params)
	return output
}

func deliver(dirs home.Dirs, hook api.HookParams) (api.HookResult, error) {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if err != nil {
		return api.HookResult{}, err
	}
	defer conn.Close()
	// A context would not end a write that is blocked on a server which is not reading.
	timeout := time.AfterFunc(deliveryTimeout, func() { _ = conn.Close() })
	defer timeout.Stop()
	return api.Hook.Call(context.Background(), conn, hook)
}

// isWorthKeeping reports whether a later server could take a hook whose delivery ended so.
func isWorthKeeping(dirs home.Dirs, err error) bool {
	switch api.CodeOf(err) {
	case "", api.CodeNotFound, api.CodeUsage:
		return false
	case api.CodeNoServer:
		// A socket that was deleted looks the same, and on macOS so does one with a full backlog.
		return keeper.Runs(dirs)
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
