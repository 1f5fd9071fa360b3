package hookstore

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// fired reads a hook as the agents write it. Fields are the JSON of its other members.
func fired(t *testing.T, event, fields string) Hook {
	t.Helper()
	h, _, err := agent.ReadCommonHook(fmt.Appendf(nil, `{"session_id":"s","hook_event_name":%q,%s}`, event, fields))
	if err != nil {
		t.Fatal(err)
	}
	return Hook{Hook: h}
}

func (s *story) lists(want ...string) *story {
	s.t.Helper()
	var got []string
	for _, sub := range s.Subagents() {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", sub.State, sub.Kind, sub.Name, sub.Tool)))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		s.t.Fatalf("the list is %q, want %q", got, want)
	}
	return s
}

func withSubagent(t *testing.T) *story {
	spawn := fired(t, "PreToolUse", `"tool_name":"spawn_agent","tool_input":{"task_name":"explore"}`)
	start := fired(t, "SubagentStart", `"agent_id":"a1","agent_type":"default"`)
	return working(t).then(spawn, start).lists("working subagent: explore")
}

func counting(jobs int) Sight { return Sight{Box: &agent.Box{}, Activity: agent.Resting, Jobs: jobs} }

func clearing() []Signal {
	next := with(hook(agent.HookSession), func(h *Hook) { h.Session = "next" })
	return []Signal{hook(agent.HookSessionEnded), next, box}
}

func TestASubagentShowsWhatItIsDoing(t *testing.T) {
	s := withSubagent(t).then(command(agent.HookTool, "a1", "make")).lists("working subagent: explore Bash: make")
	s.then(command(agent.HookAsk, "a1", "make"), permission("make")).lists("question subagent: explore Bash: make")
	s.then(command(agent.HookToolEnded, "a1", "make"), busy).lists("working subagent: explore")
	s.then(fired(t, "SubagentStop", `"agent_id":"a1"`)).lists()
}

func TestNoSubagentIsLeftStanding(t *testing.T) {
	failedRequest := with(hook(agent.HookResponse), func(h *Hook) {
		h.Subagent = "a1"
		h.Failure = agent.NewFailure("500")
	})
	for name, signals := range map[string][]Signal{
		"an interrupt":       {hook(agent.HookInterrupted), box},
		"a failure":          {hook(agent.HookFailed), box},
		"its own failure":    {failedRequest, hook(agent.HookStop), box},
		"a new conversation": clearing(),
		"an exit":            {Exit(0)},
		"an empty list":      {fired(t, "Stop", `"background_tasks":[]`)},
	} {
		t.Run(name, func(t *testing.T) { withSubagent(t).then(signals...).wait(time.Minute).lists() })
	}
}

func TestAReportedTaskStandsUntilTheReportOfItsEnd(t *testing.T) {
	job := agent.Task{ID: "b1", Kind: api.SubagentJob, Name: "Serve"}
	started := fired(t, "PostToolUse", `"tool_name":"Bash","tool_input":{"command":"npm start"},"tool_response":{"backgroundTaskId":"b1"}`)
	s := working(t).then(TaskReport{Task: job}, started, hook(agent.HookInterrupted), box).wait(time.Second)
	s.then(clearing()...).lists("working job: npm start")
	s.then(TaskReport{Task: job, Ended: true}).lists()

	lateList := fired(t, "Stop", `"background_tasks":[{"id":"b1","type":"shell"}]`)
	lateList.Session = "next"
	s.then(lateList).lists()
}

func TestAReportedJobOutlastsARedrawAndIsCountedWithoutOtherTasks(t *testing.T) {
	job := TaskReport{Task: agent.Task{ID: "b1", Kind: api.SubagentJob, Name: "Serve"}}
	s := working(t).then(job, hook(agent.HookStop), counting(1)).wait(time.Second)
	s.then(counting(0), counting(2)).lists("working job: Serve")
	if got := s.Status().Background; got != 1 {
		t.Errorf("%d jobs are counted", got)
	}
}

func TestAJobEndsWithItsResultAndNotWithItsNews(t *testing.T) {
	stop := fired(t, "Stop", `"background_tasks":[{"id":"j","tool_name":"Bash","title":"make","status":"running"}]`)
	notice := func(body string) Hook {
		return fired(t, "UserPromptSubmit", `"prompt":"<task-notification><task-id>j</task-id>`+body+`</task-notification>"`)
	}
	s := working(t).then(stop, box).wait(time.Second).is(api.StateDone).lists("working job: make")
	s.then(notice("<event>half way</event>")).lists("working job: make")
	s.then(notice("<status>completed</status>")).lists()
}

func TestJobsThatAreOnlyCountedGoByTheCallsLeft(t *testing.T) {
	s := working(t).then(command(agent.HookTool, "", "serve"), command(agent.HookTool, "", "watch"), hook(agent.HookStop), counting(2))
	s.wait(time.Second).lists("working job: serve", "working job: watch")
	s.then(counting(1)).lists("working job: job")
	s.then(counting(0)).lists()
}

func TestAWorkflowHoldsItsTurn(t *testing.T) {
	helper := fired(t, "SubagentStart", `"agent_id":"a1","agent_type":"helper"`)
	stop := fired(t, "Stop", `"background_tasks":[{"id":"w1","type":"workflow","description":"Audit"}]`)
	s := working(t).then(helper, stop, box).wait(time.Minute).is(api.StateWorking)
	s.lists("working subagent: helper", "working workflow: Audit")
	s.then(fired(t, "SubagentStop", `"agent_id":"a1"`)).wait(time.Minute).is(api.StateWorking).lists("working workflow: Audit")
	s.then(TaskReport{Task: agent.Task{ID: "w1"}, Ended: true}).wait(time.Second).is(api.StateDone).lists()
}

func TestAScheduledPromptEndsNoTurnLateAndLapsesOnceOverdue(t *testing.T) {
	s := working(t)
	due := s.clock.Add(time.Hour).UnixMilli()
	stop := fired(t, "Stop", fmt.Sprintf(`"background_tasks":[],"session_crons":[{"id":"c","prompt":"check CI","next_fire_at":%d}]`, due))
	s.then(stop, box).wait(time.Second).is(api.StateDone).lists("idle scheduled: check CI")
	s.then(clearing()...).wait(time.Hour).lists("idle scheduled: check CI")
	s.wait(scheduledPromptWait.length).lists()
	if at, _ := s.Deadline(); !at.IsZero() {
		t.Errorf("with nothing left, a tick is due at %v", at)
	}
}

func TestTasksAreStoredAndTheirTextIsErased(t *testing.T) {
	s := withSubagent(t).then(command(agent.HookTool, "a1", "make"))
	stored, err := json.Marshal(&s.Fold)
	if err != nil {
		t.Fatal(err)
	}
	s.Fold = Fold{}
	if err := json.Unmarshal(stored, &s.Fold); err != nil {
		t.Fatal(err)
	}
	s.then(Gap{}).lists("working subagent: explore Bash: make")
	s.EraseText()
	s.lists("working subagent: subagent Bash")
}

func TestTasksAreBounded(t *testing.T) {
	s := working(t)
	for i := range 2 * maxTasks {
		s.then(TaskReport{Task: agent.Task{ID: fmt.Sprint(i), Kind: api.SubagentJob}})
	}
	if got := len(s.Subagents()); got != maxTasks {
		t.Errorf("%d tasks are listed", got)
	}
}
