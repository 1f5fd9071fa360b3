package views

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
)

// A Job is work that a view does away from Update, of which only the latest
// counts: starting it again cancels the one before and drops its result.
type Job struct {
	cancel context.CancelFunc
	round  int // counts the starts, to tell a late result from the latest
}

// Busy reports whether a result is on its way.
func (j *Job) Busy() bool { return j.cancel != nil }

// Stop gives up the work.
func (j *Job) Stop() {
	j.round++
	if j.cancel != nil {
		j.cancel()
		j.cancel = nil
	}
}

// ResultMsg carries the result of a Job.
type ResultMsg struct {
	owner View
	apply func() tea.Cmd
}

// Apply hands over the result if v is the view that asked for it.
func (r ResultMsg) Apply(v View) tea.Cmd {
	if v != r.owner {
		return nil
	}
	return r.apply()
}

// Start returns a command that does work. Its ResultMsg calls done, within the
// owner's Update.
func Start[R any](ctx *Context, owner View, job *Job, work func(context.Context) (R, error), done func(R, error) tea.Cmd) tea.Cmd {
	job.Stop()
	life, cancel := context.WithCancel(ctx.Life)
	job.cancel = cancel
	round := job.round
	return func() tea.Msg {
		defer cancel()
		result, err := work(life)
		return ResultMsg{owner, func() tea.Cmd {
			if job.round != round {
				return nil
			}
			job.cancel = nil
			return done(result, err)
		}}
	}
}

// A Closer is a view with work to end when it closes.
type Closer interface{ Close() }

// Listen calls changed, within the owner's Update, after a feed has sent items.
// A burst of items is one call. It goes on until job is stopped.
func Listen[T any](ctx *Context, owner View, job *Job, feed api.Feed[api.Nothing, T], changed func() tea.Cmd) tea.Cmd {
	news := make(chan struct{}, 1)
	notify := func(T) error {
		select {
		case news <- struct{}{}:
		default:
		}
		return nil
	}
	follow := func(life context.Context) (api.Nothing, error) {
		defer close(news)
		return api.Nothing{}, feed.Each(life, ctx.Caller, api.Nothing{}, notify)
	}
	ignoreEnd := func(api.Nothing, error) tea.Cmd { return nil }

	var wait tea.Cmd
	wait = func() tea.Msg {
		if _, open := <-news; !open {
			return nil
		}
		return ResultMsg{owner, func() tea.Cmd { return tea.Batch(changed(), wait) }}
	}
	return tea.Batch(Start(ctx, owner, job, follow, ignoreEnd), wait)
}

// Ask is Start for work that is one call.
func Ask[P, R any](ctx *Context, owner View, job *Job, method api.Method[P, R], params P, done func(R, error) tea.Cmd) tea.Cmd {
	call := func(life context.Context) (R, error) { return method.Call(life, ctx.Caller, params) }
	return Start(ctx, owner, job, call, done)
}
