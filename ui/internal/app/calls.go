package app

import (
	"cmp"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// slowCallDelay is how long input waits for a call before the bottom line says
// so, and the person may give up.
const slowCallDelay = 2 * time.Second

// A request makes one call. If that opens a pane, it returns the pane's id.
type request func(context.Context, api.Caller) (opened string, err error)

// calls runs the main screen's requests as commands, one after another.
//
// What the person types after a split belongs to the new pane, and what they
// type after a swap depends on the new order. So while such a call is awaited,
// the display holds their input, and routes it once the result is on show.
type calls struct {
	last    chan struct{} // closed when the latest request has ended
	awaited *call         // the call that input waits for, or nil
}

type call struct {
	opensPane bool
	slow      bool
	then      func() // if set, it runs once the call has succeeded, and before the held input
}

type (
	callEnded struct {
		call   *call
		opened string
		err    error
	}
	callSlow struct{ call *call }
)

// tell makes a call that no input depends on.
func (m *Model) tell(do request) { m.enqueue(&call{}, do) }

// await makes a call, and holds the person's input until it has ended.
func (m *Model) await(do request) *call {
	c := &call{}
	m.calls.awaited = c
	m.enqueue(c, do)
	m.start(tea.Tick(slowCallDelay, func(time.Time) tea.Msg { return callSlow{c} }))
	return c
}

func (m *Model) enqueue(c *call, do request) {
	previous := m.calls.last
	ended := make(chan struct{})
	m.calls.last = ended
	m.start(func() tea.Msg {
		defer close(ended)
		if previous != nil {
			<-previous
		}
		opened, err := do(m.ctx.Life, m.ctx.Caller)
		return callEnded{call: c, opened: opened, err: err}
	})
}

func (m *Model) endCall(result callEnded) {
	if result.err != nil {
		m.ctx.Fail(result.err)
	}
	if result.call != m.calls.awaited {
		return
	}
	m.calls.awaited = nil
	if result.call.opensPane {
		m.enterOpened(result)
	} else {
		m.refresh()
	}
	if result.call.then != nil && result.err == nil {
		result.call.then()
	}
}

// enterOpened goes to a new pane, so that it gets the input that was held. If
// there is no such pane, that input and the rest of it must not reach another.
func (m *Model) enterOpened(result callEnded) {
	if result.err != nil {
		m.options.Terminal.DropHeld()
		m.keys.guard(result.err.Error())
		return
	}
	m.jump(result.opened)
	if m.front() != result.opened && m.client.focused != result.opened {
		m.options.Terminal.DropHeld()
		m.keys.guard("the new pane is not on show; pause, then type")
	}
}

// stopWaiting gives up on a slow call. The call goes on, but later calls no
// longer queue behind it, and a pane that it opens does not take the focus.
func (m *Model) stopWaiting() {
	if m.calls.awaited == nil {
		return
	}
	m.calls = calls{}
	m.options.Terminal.DropHeld()
}

func (c *calls) holdsInput() bool { return c.awaited != nil }

func (c *calls) isSlow() bool { return c.awaited != nil && c.awaited.slow }

// slowNotice says what the input is waiting for, and how to get out.
func (m *Model) slowNotice() string {
	cause := "The server is slow to answer; keys are kept for later. "
	if m.calls.awaited.opensPane {
		cause = "The new pane is slow to open; keys are kept for it. "
	}
	return cause + m.ctx.Prefix() + " drops them."
}

// layoutRequest is a call on the layout. Its pane or tab may have closed a
// moment ago, which is no failure: there is nothing left to arrange.
func layoutRequest[P any](method api.Method[P, api.Nothing], params P) request {
	return func(ctx context.Context, server api.Caller) (string, error) {
		_, err := method.Call(ctx, server, params)
		if api.CodeOf(err) == api.CodeNotFound {
			return "", nil
		}
		return "", err
	}
}

// openShell starts a shell in the focused pane's folder, on its machine.
func (m *Model) openShell(spec api.Spec) {
	from, _ := m.ctx.Pane(m.client.focused)
	spec.Host = string(from.Host)
	spec.Cwd = cmp.Or(from.Cwd, m.ctx.Dir)
	m.openPane(spec)
}

func (m *Model) openPane(spec api.Spec) {
	m.awaitPane(func(ctx context.Context, server api.Caller) (string, error) {
		opened, err := api.Open.Call(ctx, server, spec)
		return opened.Pane.ID, err
	})
}

func (m *Model) reopen() {
	m.awaitPane(func(ctx context.Context, server api.Caller) (string, error) {
		pane, err := api.Reopen.Call(ctx, server, api.Nothing{})
		return pane.ID, err
	})
}

// awaitPane is [Model.await] for a call that opens a pane, which then gets the focus and the held input.
func (m *Model) awaitPane(open request) {
	c := m.await(open)
	c.opensPane = true
}

// workOf returns what runs in a pane, or nil if its server cannot tell.
func workOf(ctx context.Context, server api.Caller, pane api.Pane) (*api.PaneWork, error) {
	if pane.PID == nil {
		return &api.PaneWork{}, nil
	}
	work, err := api.Work.Call(ctx, server, api.PaneRef{Pane: pane.ID})
	switch {
	case api.CodeOf(err) == api.CodeUnknownCall: // Its host has an older hailmux.
		return nil, nil
	case err != nil:
		return nil, err
	}
	return &work, nil
}

// endProcesses runs a dialog that ends a pane's processes, once it is known what
// they are doing. Input waits for that, since the next key may answer the dialog.
func (m *Model) endProcesses(pane api.Pane, dialog func(*views.Context, api.Pane, *api.PaneWork) tea.Cmd) {
	if pane.PID == nil { // Nothing runs in it, so no input need be held.
		m.start(dialog(m.ctx, pane, &api.PaneWork{}))
		return
	}
	var work *api.PaneWork
	c := m.await(func(ctx context.Context, server api.Caller) (string, error) {
		var err error
		work, err = workOf(ctx, server, pane)
		return "", err
	})
	c.then = func() { m.start(dialog(m.ctx, pane, work)) }
}
