package app

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/notify"
)

// maxWaitingAlerts may wait for a terminal that is behind. Later ones are dropped.
const maxWaitingAlerts = 64

type (
	panesChanged  struct{}
	configChanged struct{}
)

// news brings the server's changes to Update. A burst of changes is one message.
type news struct {
	life   context.Context
	panes  chan panesChanged
	config chan configChanged
	alerts chan notify.Alert
}

func subscribe(life context.Context, o Options) news {
	n := news{
		life:   life,
		panes:  make(chan panesChanged, 1),
		config: make(chan configChanged, 1),
		alerts: make(chan notify.Alert, maxWaitingAlerts),
	}
	stopPanes := o.Panes.Watch(func() { trySend(n.panes, panesChanged{}) })
	context.AfterFunc(life, stopPanes)
	stopConfig := o.Config.Subscribe(func() { trySend(n.config, configChanged{}) })
	context.AfterFunc(life, stopConfig)
	go notify.Watch(life, o.Caller, o.Panes, func(alert notify.Alert) { trySend(n.alerts, alert) })
	return n
}

// trySend sends unless the channel is full: the server never waits for a terminal.
func trySend[T any](to chan<- T, value T) {
	select {
	case to <- value:
	default:
	}
}

// next is the command that waits for the next piece of news.
func (n news) next() tea.Msg {
	select {
	case msg := <-n.panes:
		return msg
	case msg := <-n.config:
		return msg
	case alert := <-n.alerts:
		return alert
	case <-n.life.Done():
		return nil
	}
}
