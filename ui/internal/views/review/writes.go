package review

import (
	"context"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views"
)

// writes runs commands one at a time, in the order of the person's keys, so that
// a comment is stored before it is sent. They go on if the view closes, or its terminal goes.
type writes struct {
	running sync.Mutex
	mu      sync.Mutex
	waiting []tea.Cmd
}

// add returns a command that runs the oldest one that waits.
func (w *writes) add(command tea.Cmd) tea.Cmd {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waiting = append(w.waiting, command)
	return func() tea.Msg {
		w.running.Lock()
		defer w.running.Unlock()
		return w.takeOldest()()
	}
}

func (w *writes) takeOldest() tea.Cmd {
	w.mu.Lock()
	defer w.mu.Unlock()
	oldest := w.waiting[0]
	w.waiting = w.waiting[1:]
	return oldest
}

// write is [inOrder] for work that is one call.
func write[P, R any](r *review, method api.Method[P, R], params P, done func(R, error) tea.Cmd) tea.Cmd {
	return inOrder(r, func(life context.Context) (R, error) { return method.Call(life, r.ctx.Caller, params) }, done)
}

// inOrder does work after the writes before it. Its failure is shown even if the view has closed.
func inOrder[R any](r *review, work func(context.Context) (R, error), done func(R, error) tea.Cmd) tea.Cmd {
	var failure error
	call := views.Start(r.ctx, r, new(views.Job), func(life context.Context) (result R, _ error) {
		result, failure = work(context.WithoutCancel(life))
		return result, failure
	}, done)
	return r.writes.add(func() tea.Msg {
		result := call()
		if failure == nil {
			return result
		}
		return tea.BatchMsg{
			func() tea.Msg { return result },
			func() tea.Msg { return views.Failure(failure) },
		}
	})
}
