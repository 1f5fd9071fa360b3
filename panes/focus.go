package panes

import (
	"cmp"
	"context"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

// goTo moves the focus of the terminal last used, and of the next one to attach.
// An agent may not, since it could put its own dialog under a person's keys.
func (m *Manager) goTo(ctx context.Context, params api.GoToParams) (api.Nothing, error) {
	if err := m.requirePerson(ctx, "move the focus"); err != nil {
		return api.Nothing{}, err
	}
	var to api.FocusParams
	var err error
	m.arrange(func(l *layout.Layout) {
		if to, err = destination(l, params); err == nil {
			err = focusPane(l, to)
		}
	})
	if err != nil {
		return api.Nothing{}, err
	}
	m.viewers.mu.Lock()
	defer m.changes.Notify()
	defer m.viewers.mu.Unlock()
	if count := len(m.viewers.list); count > 0 {
		m.viewers.list[count-1].sentTo.Store(&to)
	}
	return api.Nothing{}, nil
}

// destination returns the focus and the zoom that a call leads to.
func destination(l *layout.Layout, params api.GoToParams) (to api.FocusParams, err error) {
	to.Pane = cmp.Or(params.Pane, l.Focused())
	if params.Pane == "" && params.Tab != 0 {
		tab := l.Tab(params.Tab)
		if tab == nil {
			return to, noSuchTab(params.Tab)
		}
		if tab != l.TabOf(to.Pane) {
			to.Pane = tab.Panes()[0]
		}
	}
	if to.Pane == "" {
		return to, api.Errorf(api.CodeNotFound, "no pane is open; start one with `hailmux new`")
	}
	if err := checkPlaced(l, to.Pane); err != nil {
		return to, err
	}
	if params.Towards != "" {
		towards, err := direction(params.Towards)
		if err != nil {
			return to, err
		}
		tab := l.TabOf(to.Pane)
		to.Pane = cmp.Or(layout.Neighbour(tab.Tiles(l.AreaOf(tab)), to.Pane, towards), to.Pane)
	}
	to.Zoomed = l.Zoomed && to.Pane == l.Focus
	if params.Zoom != nil {
		to.Zoomed = *params.Zoom && len(l.TabOf(to.Pane).Panes()) > 1
	}
	return to, nil
}

// SentTo returns, once, where a script has sent this terminal, or else nil.
func (v *Viewer) SentTo() *api.FocusParams { return v.sentTo.Swap(nil) }

// UsedAt returns when a person last used this terminal.
func (v *Viewer) UsedAt() time.Time { return time.Unix(0, v.usedAt.Load()) }
