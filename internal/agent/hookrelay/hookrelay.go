// Package hookrelay carries a hook's payload from an agent to the server, and
// tells whose it is. A payload that no server has acknowledged waits in a spool
// folder, so it may arrive twice: [Note] knows it again.
package hookrelay

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	maxPayload   = rpc.MaxRequest / 3 // escaping may make it longer
	maxSpooled   = 4096
	spoolVersion = 1
	patience     = 700 * time.Millisecond // the agent's turn waits for this
)

type spooled struct {
	Hook api.HookParams `json:"hook"`
}

// Send hands the payload on in to the server of the pane that this process runs
// in, if there is one. It reports nothing: an agent must not notice a failure.
func Send(agents agent.Registry, agentName string, installed bool, in io.Reader) {
	began := time.Now()
	payload, _ := io.ReadAll(io.LimitReader(in, maxPayload))
	_, _ = io.Copy(io.Discard, in)
	dirs, pane := home.Dirs{State: os.Getenv(home.EnvState)}, os.Getenv(home.EnvPane)
	if dirs.State == "" || pane == "" {
		return
	}
	hook := api.HookParams{Pane: pane, Agent: agentName, Time: began, Payload: string(payload), Installed: installed, Ancestors: ancestors(agents)}
	switch api.CodeOf(deliver(dirs, hook)) {
	case "", api.CodeNoServer, api.CodeNotFound, api.CodeUsage:
	default:
		spool(dirs, hook)
		// The next server may have looked in the spool just before; this makes it look again.
		if conn, err := rpc.Dial(dirs.Socket(), nil); err == nil {
			_ = rpc.Notify(conn, api.Hook, api.HookParams{})
			_ = conn.Close()
		}
	}
}

func deliver(dirs home.Dirs, hook api.HookParams) error {
	conn, err := rpc.Dial(dirs.Socket(), nil)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Closing also ends a write that a server which is not reading has blocked.
	defer time.AfterFunc(patience, func() { _ = conn.Close() }).Stop()
	_, err = api.Hook.Call(context.Background(), conn, hook)
	return err
}

func spoolDir(dirs home.Dirs) string { return filepath.Join(dirs.State, "spool") }

func spool(dirs home.Dirs, hook api.HookParams) {
	if waiting, _ := os.ReadDir(spoolDir(dirs)); len(waiting) >= maxSpooled {
		return
	}
	name := fmt.Sprintf("%020d-%d.json", hook.Time.UnixNano(), os.Getpid())
	_ = spoolFile(dirs, name).Write(spooled{hook})
}

func spoolFile(dirs home.Dirs, name string) versioned.File {
	return versioned.File{Path: filepath.Join(spoolDir(dirs), name), Version: spoolVersion, Unsynced: true}
}

// Drain passes each spooled hook to take, oldest first, and removes it afterwards.
// A hook from a newer hailmux stays for a newer server.
func Drain(dirs home.Dirs, take func(api.HookParams)) {
	waiting, _ := os.ReadDir(spoolDir(dirs))
	for _, entry := range waiting {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		file := spoolFile(dirs, entry.Name())
		var found spooled
		if file.Read(&found) == nil {
			take(found.Hook)
		}
		_ = file.Remove()
	}
}
