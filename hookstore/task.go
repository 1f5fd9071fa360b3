package hookstore

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// Tasks are what is shown of the work behind an agent. They never decide its state.
//
// A task must not stay on show once it is over, so each has a sure end. A
// subagent or a workflow stands while the turn waits for it. A job stands until
// a list or the screen leaves it out, and a scheduled prompt until it is overdue.
// One that the agent reports on stands until the report of its end, since it can
// outlive an interrupt, a failure and even its conversation.

// maxTasks bounds the tasks that are shown.
const maxTasks = 100

// Subagents lists the work behind the agent, oldest first.
func (f *Fold) Subagents() []api.Subagent {
	list := []api.Subagent{}
	for _, t := range f.known.Tasks {
		list = append(list, f.describeTask(t))
	}
	if f.known.NamesJobs {
		return list
	}
	for i := range min(f.known.Status.Background, maxTasks-len(list)) {
		job := task{Task: agent.Task{Kind: api.SubagentJob}}
		// With fewer jobs than calls, nothing tells which of those have ended.
		if len(f.known.LeftCalls) == f.known.Status.Background {
			job.Name = f.known.LeftCalls[i].Summary
		}
		list = append(list, f.describeTask(job))
	}
	return list
}

func (f *Fold) describeTask(t task) api.Subagent {
	shown := api.Subagent{Name: cmp.Or(t.Name, string(t.Kind)), Kind: t.Kind, State: api.StateWorking}
	shown.Tool = api.NullString(t.Tool.Name)
	if t.Tool.Summary != "" {
		shown.Tool += api.NullString(": " + t.Tool.Summary)
	}
	if !t.DueAt.IsZero() {
		shown.DueAt = &t.DueAt
	}
	switch open := f.known.Open.request(); {
	case t.Kind == api.SubagentScheduled:
		shown.State = api.StateIdle
	case t.ID != "" && open != nil && open.Subagent == t.ID:
		shown.State = api.StateQuestion
	}
	return shown
}

func (r TaskReport) apply(f *Fold) {
	if r.Ended {
		f.endTask(r.ID)
		return
	}
	f.known.NamesJobs = true
	if t := f.noteTask(r.Task, f.now); t != nil {
		t.Reported = true
		// A job goes by its command, which only hooks have.
		if t.Name == "" || t.Kind.HoldsTurn() {
			t.Name = cmp.Or(r.Name, t.Name)
		}
	}
}

// takeTasks takes what a hook says of tasks, once the rest of it is known.
func (f *Fold) takeTasks(h Hook) {
	if h.Event == agent.HookPrompt && !h.Own && h.Subagent == "" {
		f.known.SpawnNames = nil // Any that are left are those of calls that failed.
	}
	if h.Spawns != "" {
		f.known.SpawnNames = lastN(append(f.known.SpawnNames, h.Spawns), maxTasks)
	}
	if h.Started != nil {
		f.takeTaskStart(*h.Started, h.At)
	}
	for _, id := range h.Ended {
		f.endTask(id)
	}
	if h.Subagent != "" {
		f.takeTaskWork(h)
	} else if h.Running != nil {
		f.takeTaskList(h.Running.Tasks, h.At)
	}
}

func (f *Fold) takeTaskStart(started agent.Task, at time.Time) {
	// A subagent's first hook lacks the name that the call for it gave.
	if names := f.known.SpawnNames; started.Kind == api.SubagentAgent && len(names) > 0 {
		started.Name = names[0]
		f.known.SpawnNames = names[1:]
	}
	if f.isRetired(started.ID) {
		return
	}
	if started.Kind == api.SubagentJob {
		f.known.NamesJobs = true
	}
	t := f.noteTask(started, at)
	if t == nil {
		return
	}
	t.Kind = started.Kind
	// Names from calls go by their order, so one that came with an id is surer.
	if t.Name == "" || t.Kind != api.SubagentAgent {
		t.Name = started.Name
	}
}

func (f *Fold) takeTaskWork(h Hook) {
	t := f.findTask(h.Subagent)
	switch {
	case t == nil:
	case h.Event == agent.HookTool:
		t.Tool = h.Tool
	case h.Event == agent.HookToolEnded && isSameCall(t.Tool, h.Tool):
		t.Tool = agent.Tool{}
	case h.Event == agent.HookSubagentEnded:
		f.endTask(h.Subagent)
	}
}

// takeTaskList lets a stop's list replace the tasks that had begun before it.
func (f *Fold) takeTaskList(listed []agent.Task, at time.Time) {
	if at.Before(f.known.ListedAt) {
		return
	}
	f.known.ListedAt = at
	f.known.NamesJobs = true
	f.dropTasks(func(t task) bool {
		isListed := slices.ContainsFunc(listed, func(other agent.Task) bool { return other.ID == t.ID })
		return !isListed && t.Since.Before(at) && !f.isAwaited(t)
	})
	for _, item := range listed {
		if f.isRetired(item.ID) {
			continue
		}
		if t := f.noteTask(item, at); t != nil {
			item.Name = cmp.Or(item.Name, t.Name)
			t.Task = item
		}
	}
}

// takeJobCount takes the number that the screen shows. That can include other
// tasks, and is missing for a moment while a resized screen is drawn again.
func (f *Fold) takeJobCount(shown int) {
	if shown == 0 {
		f.dropTasks(func(t task) bool { return t.Kind == api.SubagentJob && !t.Reported })
	}
	listed := 0
	for _, t := range f.known.Tasks {
		if t.Kind == api.SubagentJob {
			listed++
		}
	}
	f.known.Status.Background = shown
	if listed > 0 {
		f.known.Status.Background = min(shown, listed)
	}
}

// noteTask returns the task with that id, which it adds if it is new. It returns nil if there is no room.
func (f *Fold) noteTask(news agent.Task, at time.Time) *task {
	if f.findTask(news.ID) == nil && len(f.known.Tasks) < maxTasks {
		f.known.Tasks = append(f.known.Tasks, task{Task: news, Since: at})
	}
	return f.findTask(news.ID)
}

func (f *Fold) findTask(id string) *task {
	if i := slices.IndexFunc(f.known.Tasks, func(t task) bool { return t.ID == id }); i >= 0 {
		return &f.known.Tasks[i]
	}
	return nil
}

// endTask also keeps a late hook from bringing the task back.
func (f *Fold) endTask(id string) {
	if t := f.findTask(id); t != nil && t.Kind == api.SubagentWorkflow {
		delete(f.known.Subagents, id) // No hook marks a workflow's own end.
	}
	f.dropTasks(func(t task) bool { return t.ID == id })
	f.retire(id)
}

func (f *Fold) dropTasks(isOver func(task) bool) {
	f.known.Tasks = slices.DeleteFunc(f.known.Tasks, isOver)
}

// isAwaited reports whether the task is among those that hold the turn.
func (f *Fold) isAwaited(t task) bool {
	_, awaited := f.known.Subagents[t.ID]
	return awaited
}

// noteLeftCalls keeps the calls that a turn has not seen end. They name the jobs
// of an agent that only counts those.
func (f *Fold) noteLeftCalls(ended *turn) {
	if f.known.NamesJobs {
		return
	}
	if f.known.LastTurnLeftJobs || f.known.Status.Background == 0 {
		f.known.LeftCalls = nil
	}
	f.known.LeftCalls = lastN(slices.Concat(f.known.LeftCalls, ended.Jobs, f.known.OpenCalls), maxTasks)
}

// leaveTasks drops the tasks of a conversation that is over, unless their end will show.
func (f *Fold) leaveTasks() {
	f.dropTasks(func(t task) bool { return !t.Reported && t.DueAt.IsZero() })
	f.known.SpawnNames = nil
	if f.known.LastTurnLeftJobs {
		f.known.LastTurnLeftJobs = false
		f.known.Status.Background = f.known.ScreenJobs
	}
}

// settleTasks drops those that have ended with no word.
func (f *Fold) settleTasks() {
	f.dropTasks(func(t task) bool { return t.Kind.HoldsTurn() && !t.Reported && !f.isAwaited(t) })
	// A scheduled prompt waits while the agent is in use.
	if f.known.Turn != nil || f.known.Sight.Dialog != nil {
		return
	}
	f.dropTasks(func(t task) bool { return !t.DueAt.IsZero() && !f.isAhead(f.overdueDeadline(t)) })
	for _, t := range f.known.Tasks {
		if !t.DueAt.IsZero() {
			f.requestTick(f.overdueDeadline(t))
		}
	}
}

func (f *Fold) overdueDeadline(t task) deadline {
	return scheduledPromptWait.from(clock.Later(t.DueAt, f.known.LastEndAt))
}
