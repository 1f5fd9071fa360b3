//go:build real

package agents

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit"
)

// multiplexer is one that shows all the agents in a terminal.
type multiplexer struct {
	panes     []string
	processes []int // its own, without the agents and their hooks
	read      func(pane string) string
	press     func(pane, keys string)
	stop      func()
}

func startHailmux(_ *testing.B, h *testkit.Home) multiplexer {
	panes := []string{h.Run("new", agents[0])}
	terminal := h.AttachIn(window, "attach", panes[0])
	for _, agent := range agents[1:] {
		panes = append(panes, h.Run("new", agent))
	}
	server, keeper := h.Server()
	return multiplexer{
		panes:     panes,
		processes: []int{server.PID, keeper.PID, terminal.Process.Process.Pid},
		read:      h.Screen,
		press:     func(pane, keys string) { h.Run("keys", pane, keys) },
		stop:      func() { h.Run("server", "stop", "--force") },
	}
}

func startTmux(b *testing.B, h *testkit.Home) multiplexer {
	binary := testkit.Tool(b, "tmux")
	common := []string{"-u", "-f", "/dev/null", "-S", h.Path("~/tmux.socket")}
	tmux := func(args ...string) string { return h.Must(h.Program(binary, slices.Concat(common, args)...)) }

	tmux("new-session", "-d", "-x", strconv.Itoa(window.Cols), "-y", strconv.Itoa(window.Rows), command(agents[0]))
	terminal := h.Terminal(window, h.Program(binary, append(common, "attach")...))
	for _, agent := range agents[1:] {
		tmux("split-window", "-d", command(agent), ";", "select-layout", "tiled")
	}
	server, err := strconv.Atoi(tmux("display-message", "-p", "#{pid}"))
	if err != nil {
		b.Fatal(err)
	}
	return multiplexer{
		panes:     strings.Fields(tmux("list-panes", "-F", "#{pane_id}")),
		processes: []int{server, terminal.Process.Process.Pid},
		read:      func(pane string) string { return tmux("capture-pane", "-p", "-t", pane) },
		press:     func(pane, keys string) { tmux("send-keys", "-t", pane, keys) },
		stop:      func() { tmux("kill-server") },
	}
}

// command starts an agent as hailmux does, with no daemon that would outlive its pane.
func command(agent string) string {
	if agent == "codex" {
		return "exec codex --no-daemon"
	}
	return "exec " + agent
}
