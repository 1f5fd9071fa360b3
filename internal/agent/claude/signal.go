package claude

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const (
	appName    = "claude-code" // in its status sequences
	freshTitle = "Claude Code"
)

var stillRunning = lazy.Regexp(`^(\d+) .* still running$`)

func signals() agent.Signals {
	return agent.Signals{
		HookEvents: hookEvents(),
		Hook:       readHook,
		Report:     readReport,
		TaskReport: readTaskReport,
		Title:      readTitle,
		Screen:     readScreen,
		Mark:       readMark,
		Context:    agent.CommonContext,
		Decision:   decision,
		Session:    findSession,
	}
}

// readReport reads a status sequence. One with an id is about a subagent or a shell.
func readReport(s agent.Sequence) (agent.Report, bool) {
	r, ok := agent.ReadCommonReport(s)
	if !ok || s.ID != "" || !s.IsFrom(appName) {
		return agent.Report{}, false
	}
	r.Whole = true
	r.Firm = true
	jobs := agent.Count(stillRunning().FindStringSubmatch(s.Message))
	switch {
	case r.State == api.StateWorking && jobs > 0: // A turn that started a shell ends so.
		r.State = api.StateDone
		r.Jobs = jobs
		r.Whole = false
	case r.Kind == api.KindAuth:
		r = agent.Report{State: api.StateError, Failure: &api.Failure{Kind: api.FailureAuth, Text: s.Message}, Whole: true}
	case r.State == api.StateQuestion && s.Message == "trust this folder":
		r.Kind = api.KindTrust
	}
	return r, true
}

// readTaskReport reads a status sequence with an id, whose first letter tells the kind of task.
func readTaskReport(s agent.Sequence) (agent.TaskReport, bool) {
	task := agent.Task{ID: s.ID, Kind: api.SubagentJob, Name: agent.TaskName(s.Title)}
	switch s.ID[0] {
	case 'a':
		task.Kind = api.SubagentAgent
	case 'w':
		task.Kind = api.SubagentWorkflow
	}
	runs := s.State == "working" || s.State == "blocked"
	return agent.TaskReport{Task: task, Ended: !runs}, s.IsFrom(appName)
}

// readTitle reads the title, which has a prefix only while no status sequences are sent.
func readTitle(title string) agent.Title {
	t := agent.Title{Topic: title}
	prefix, rest, _ := strings.Cut(title, " ")
	if _, spinning := agent.CutSpinner(title); spinning || prefix == "◐" || prefix == "◑" {
		t = agent.Title{Topic: rest, Activity: agent.Busy}
	} else if prefix == "✳" {
		t = agent.Title{Topic: rest, Activity: agent.Resting}
	}
	if t.Topic == freshTitle {
		t.Topic = ""
		t.Fresh = true
		t.Own = true
	}
	return t
}
