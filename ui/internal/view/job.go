package view

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// A Job is work that a view does away from Update, of which only the latest
// counts: starting it again cancels the one before and drops its result.
type Job struct {
	cancel context.CancelFunc
	round  int
}

// Busy reports whether a result is on its way.
func (j *Job) Busy() bool { return j.cancel != nil }

// Stop gives up the work.
func (j *Job) Stop() {
	if j.round++; j.cancel != nil {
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
