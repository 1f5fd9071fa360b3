package codebuddy

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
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
	}
}

// readReport reads a status sequence, should a later version send them.
func readReport(s agent.Sequence) (agent.Report, bool) {
	r, ok := agent.ReadCommonReport(s)
	return r, ok && s.ID == "" && (strings.HasPrefix(s.App, "codebuddy") || s.State == "clear")
}

// readTitle reads the title, whose spinner turns during dialogs too.
func readTitle(title string) agent.Title {
	if topic, spinning := agent.CutSpinner(title); spinning {
		return agent.Title{Topic: topic, Activity: agent.Engaged}
	}
	if topic, resting := strings.CutPrefix(title, "✳ "); resting {
		return agent.Title{Topic: topic, Activity: agent.Resting}
	}
	return agent.Title{Topic: title}
}
