//go:build real || soak

package soak

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestAKillWhilePanesOpenRestartAndCloseLeavesNoStray(t *testing.T) {
	h, random := testkit.New(t), rand.New(rand.NewPCG(3, 4))
	command := []string{"sleep", "6001"}
	h.Run("server", "start")
	for range upsets {
		server, _ := h.Server()
		busy := make(chan struct{})
		go func() {
			defer close(busy)
			for server.Alive() { // any of these calls may meet the kill
				opened, _ := testkit.Call(h, api.Open, api.Spec{Command: command, Env: h.Env, Ephemeral: true})
				_, _ = testkit.Call(h, api.Restart, api.RestartParams{Pane: opened.Pane.ID})
				_, _ = testkit.Call(h, api.Close, api.CloseParams{Pane: opened.Pane.ID})
			}
		}()
		time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond) // the random moment
		h.Kill(server)
		<-busy
		h.Server()

		h.Eventually("every process should be a pane's", func() bool {
			panes := h.Panes()
			return !slices.ContainsFunc(h.Processes(), func(id proc.ID) bool {
				owns := func(p api.Pane) bool { return p.PID != nil && *p.PID == id.PID }
				return slices.Equal(proc.Args(id.PID), command) && !slices.ContainsFunc(panes, owns)
			})
		})
		for _, p := range h.Panes() {
			if p.Name == "recovered" || p.State == api.StateStarting {
				t.Errorf("a kill left %+v", p)
			}
			h.Run("close", p.ID)
		}
	}
}
