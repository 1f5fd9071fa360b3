package agent

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/lazy"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// endedTask finds a task in the notice of its end. A notice with no status only brings news of it.
var endedTask = lazy.Regexp(`<task-id>([^<]+)</task-id>\s*(?:<[a-z-]+>[^<]*</[a-z-]+>\s*)*?<status>(?:completed|failed|killed|stopped|cancelled)<`)

// Task is work that goes on beside an agent's own. It is stored in the state
// folder, so its JSON tags are part of that format.
type Task struct {
	ID   string           `json:"ID"`
	Kind api.SubagentKind `json:"Kind"`
	Name string           `json:"Name"`
	// DueAt is when a scheduled prompt comes next, if the agent says.
	DueAt time.Time `json:"DueAt,omitzero"`
}

// Running is the work that outlives a turn.
type Running struct {
	Jobs int
	// Subagents has the ids of those that the turn waits for, workflows included.
	Subagents []string
	// Tasks describes all of it, and the scheduled prompts.
	Tasks []Task
}

// TaskReport is what a status sequence says of one task.
type TaskReport struct {
	Task
	Ended bool
}

// ReadTaskReport reads a status sequence. It returns false for one that is not about a task.
func (a *Agent) ReadTaskReport(s Sequence) (TaskReport, bool) {
	if a.Signals.TaskReport == nil || s.ID == "" || len(s.ID) > maxHookName {
		return TaskReport{}, false
	}
	return a.Signals.TaskReport(s)
}

// TaskName is the first of some texts that is not empty, on one line.
func TaskName(texts ...string) string { return plain.Fit(cmp.Or(texts...), summaryWidth) }

// readRunning reads the lists of a stop, or returns nil if it has none.
func readRunning(stop gjson.Result) *Running {
	listed := stop.Get("background_tasks")
	if !listed.IsArray() {
		return nil
	}
	running := &Running{}
	jsonl.Items(listed, func(item gjson.Result) {
		if status := item.Get("status").Str; status == "" || status == "running" || status == "pending" {
			running.add(readListedTask(item))
		}
	})
	for _, cron := range jsonl.First(stop.Get("session_crons"), MaxHookItems) {
		running.Tasks = append(running.Tasks, scheduledPrompt(cron.Get("id"), cron.Get("prompt"), cron.Get("next_fire_at")))
	}
	return running
}

func (r *Running) add(task Task) {
	if !task.Kind.HoldsTurn() {
		r.Jobs++
	} else if len(r.Subagents) < maxRunningSubagents {
		r.Subagents = append(r.Subagents, task.ID)
	}
	if len(r.Tasks) < MaxHookItems {
		r.Tasks = append(r.Tasks, task)
	}
}

func readListedTask(item gjson.Result) Task {
	kind := api.SubagentKind(item.Get("type").Str)
	if !kind.HoldsTurn() {
		kind = api.SubagentJob
	}
	name := TaskName(item.Get("command").Str, item.Get("description").Str, item.Get("title").Str, item.Get("name").Str)
	return Task{ID: item.Get("id").Str, Kind: kind, Name: name}
}

func scheduledPrompt(id, prompt, dueMillis gjson.Result) Task {
	const year9999 = 253_370_764_800_000 // JSON cannot hold a later time.
	task := Task{ID: id.Str, Kind: api.SubagentScheduled, Name: TaskName(prompt.Str)}
	if due := dueMillis.Int(); due > 0 && due < year9999 {
		task.DueAt = time.UnixMilli(due)
	}
	return task
}

// readTasks reads what a hook other than a stop says of tasks. A turn that is
// interrupted or fails has no stop to list them.
func (h *Hook) readTasks(p gjson.Result) {
	input := p.Get("tool_input")
	switch {
	case h.Name == "PreToolUse" && (h.Tool.Name == "Agent" || strings.HasSuffix(h.Tool.Name, "spawn_agent")):
		h.Spawns = TaskName(input.Get("description").Str, input.Get("task_name").Str, input.Get("message").Str)
	case h.Name == "SubagentStart":
		h.Started = &Task{ID: h.Subagent, Kind: api.SubagentAgent, Name: TaskName(p.Get("agent_type").Str)}
	case h.Name == "PostToolUse" && h.Tool.Name == "CronDelete":
		h.Ended = []string{input.Get("id").Str}
	case h.Name == "PostToolUse":
		h.Started = readStartedTask(h.Tool, input, p.Get("tool_response"))
	case h.Name == "UserPromptSubmit" && h.Own:
		for _, match := range endedTask().FindAllStringSubmatch(h.Text, MaxHookItems) {
			h.Ended = append(h.Ended, match[1])
		}
	}
}

func readStartedTask(tool Tool, input, response gjson.Result) *Task {
	if id := response.Get("backgroundTaskId").Str; id != "" && tool.Name == "Bash" {
		return &Task{ID: id, Kind: api.SubagentJob, Name: tool.Summary}
	}
	if id := response.Get("id"); id.Str != "" && tool.Name == "CronCreate" {
		return new(scheduledPrompt(id, input.Get("prompt"), response.Get("nextFireAt")))
	}
	return nil
}
