package app

import (
	"cmp"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/notify"
	"github.com/hailmux/hailmux/ui/internal/views"
)

type (
	panesChanged  struct{}
	configChanged struct{}
)

// news brings the server's changes to Update. A burst of changes is one message.
type news struct {
	life          context.Context
	panes, config chan struct{}
	alerts        chan notify.Alert
}

func subscribe(life context.Context, o Options) news {
	n := news{life, make(chan struct{}, 1), make(chan struct{}, 1), make(chan notify.Alert, 64)}
	context.AfterFunc(life, o.Panes.Watch(func() { offer(n.panes, struct{}{}) }))
	context.AfterFunc(life, o.Config.Subscribe(func() { offer(n.config, struct{}{}) }))
	go notify.Watch(life, o.Caller, o.Panes.Looking, func(alert notify.Alert) { offer(n.alerts, alert) })
	return n
}

// offer sends unless the channel is full: the server never waits for a terminal.
func offer[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// next is the command that waits for the next piece of news.
func (n news) next() tea.Msg {
	select {
	case <-n.panes:
		return panesChanged{}
	case <-n.config:
		return configChanged{}
	case alert := <-n.alerts:
		return alert
	case <-n.life.Done():
		return nil
	}
}

// openShell starts a shell in the focused pane's folder, on its machine.
func (m *Model) openShell(spec api.Spec) {
	from, _ := m.ctx.Pane(m.seat.focused)
	spec.Host, spec.Cwd = string(from.Host), cmp.Or(from.Cwd, m.ctx.Dir)
	m.openPane(func(ctx *views.Context) (string, error) {
		opened, err := api.Open.Call(ctx.Life, ctx.Caller, spec)
		return opened.Pane.ID, err
	})
}

func (m *Model) reopen() {
	m.openPane(func(ctx *views.Context) (string, error) {
		pane, err := api.Reopen.Call(ctx.Life, ctx.Caller, api.Nothing{})
		return pane.ID, err
	})
}

// openPane waits a moment for the new pane and focuses it, so that keys typed
// ahead reach it rather than the pane before. One that takes longer is only
// announced: by then a move of the focus would come as a surprise.
func (m *Model) openPane(open func(*views.Context) (pane string, err error)) {
	const patience = 2 * time.Second
	result := make(chan tea.Msg, 1)
	go func() {
		if pane, err := open(m.ctx); err != nil {
			result <- views.Failure(err)
		} else {
			result <- views.JumpMsg{Pane: pane}
		}
	}()
	select {
	case msg := <-result:
		m.route(msg)
	case <-time.After(patience):
		m.ctx.Toast("The new pane is slow to open; the focus stays here.")
		m.start(func() tea.Msg {
			if failure, failed := (<-result).(views.ToastMsg); failed {
				return failure
			}
			return nil
		})
	}
}
