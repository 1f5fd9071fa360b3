package testkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
)

// Open runs `new` with these arguments, waits for the pane to be idle, and returns its id.
func (h *Home) Open(args ...string) string {
	h.t.Helper()
	pane := h.Run(append([]string{"new"}, args...)...)
	return h.Await(pane, api.StateIdle).ID
}

// Call makes one call to the server, which is cheaper than a command.
func Call[P, R any](h *Home, method api.Method[P, R], params P) (R, error) {
	conn, err := rpc.Dial(h.Dirs.Socket(), h.Env)
	if err != nil {
		var none R
		return none, err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	return method.Call(ctx, conn, params)
}

// Panes describes every pane. With no server there is none.
func (h *Home) Panes() []api.Pane {
	panes, _ := Call(h, api.List, api.Nothing{})
	return panes
}

// Pane describes a pane that must exist.
func (h *Home) Pane(pane string) api.Pane {
	h.t.Helper()
	return h.AwaitPane(pane, "exist", func(api.Pane) bool { return true })
}

// Screen returns a pane's text, or "".
func (h *Home) Screen(pane string) string {
	text, _ := Call(h, api.Read, api.ReadParams{Pane: pane})
	return text
}

// Await waits until the pane is in a state, and describes it.
func (h *Home) Await(pane string, state api.State) api.Pane {
	h.t.Helper()
	return h.AwaitPane(pane, "be "+string(state), func(p api.Pane) bool { return p.State == state })
}

// AwaitPane waits until the pane's description fits. what completes "the pane should ...".
func (h *Home) AwaitPane(pane, what string, fits func(api.Pane) bool) (got api.Pane) {
	h.t.Helper()
	var err error
	fitted := poll(func() bool {
		got, err = Call(h, api.Get, api.PaneRef{Pane: pane})
		return err == nil && fits(got)
	})
	if !fitted {
		last, _ := json.Marshal(got)
		h.t.Fatal(errors.Join(fmt.Errorf("pane %s should %s, but is %s", pane, what, last), err))
	}
	return got
}

// AwaitText waits until the pane shows the text.
func (h *Home) AwaitText(pane, text string) {
	h.t.Helper()
	h.Eventually(fmt.Sprintf("pane %s shows %q", pane, text), func() bool { return strings.Contains(h.Screen(pane), text) })
}

// States returns the states that the event log holds for a pane's id, in order.
func (h *Home) States(id string) []api.State {
	h.t.Helper()
	var states []api.State
	for line := range strings.Lines(h.Run("events")) {
		var event struct {
			Pane, Type string
			State      api.State
		}
		h.check(json.Unmarshal([]byte(line), &event))
		if event.Pane == id && event.Type == "state" {
			states = append(states, event.State)
		}
	}
	return states
}
