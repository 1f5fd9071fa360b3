package codex

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func signals() agent.Signals {
	return agent.Signals{
		HookEvents: hookEvents(),
		Hook:       readHook,
		Report:     readReport,
		Title:      readTitle,
		Screen:     readScreen,
		Mark:       readMark,
		Context:    agent.CommonContext,
		Aside:      isSideChat,
		Subagent:   findSubagent,
		Session:    findSession,
	}
}

// readReport reads a status sequence. Start-up dialogs have ids of their own.
func readReport(s agent.Sequence) (agent.Report, bool) {
	r, ok := agent.ReadCommonReport(s)
	dialog, startup := strings.CutPrefix(s.ID, "startup/")
	isAboutPane := s.ID == "" || startup
	if !ok || !isAboutPane || !s.IsFrom("codex") {
		return agent.Report{}, false
	}
	if startup && r.State == api.StateQuestion {
		r.Kind = api.KindDialog
		if dialog == "trust" {
			r.Kind = api.KindTrust
		}
	}
	return r, true
}

// readTitle reads a title of the form "NAME | folder". NAME is any text, so
// only what comes before it counts.
func readTitle(title string) agent.Title {
	if title == "" {
		return agent.Title{}
	}
	t := agent.Title{Activity: agent.Resting}
	if rest, spinning := agent.CutSpinner(title); spinning {
		title = rest
		t.Activity = agent.Busy
	}
	for _, prefix := range [...]string{"[ ! ] Action Required", "[ . ] Action Required"} {
		if rest, ok := strings.CutPrefix(title, prefix); ok {
			title = strings.TrimPrefix(rest, " | ")
			t.Activity = agent.Asking
			t.Own = true
		}
	}
	if end := strings.LastIndex(title, " | "); end >= 0 {
		t.Topic = title[:end]
	}
	t.Fresh = t.Topic == "" && t.Activity == agent.Resting
	return t
}
