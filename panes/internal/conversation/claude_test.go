package conversation_test

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

type claude struct{}

func (claude) name() string { return "claude" }

func (claude) habits() habits {
	return habits{
		foldsDialogs: true, deaf: 300 * time.Millisecond, putsPromptBack: true,
		startsTurns: true, rewinds: true, quitWindow: 800 * time.Millisecond,
	}
}

var rule = strings.Repeat("─", screenColumns)

func (c claude) draw(a *modelAgent) (rows []string, caretRow int) {
	rows = slices.Concat(a.history, []string{""})
	hint := "? for shortcuts"
	switch {
	case a.rewinding:
		return append(rows, rule, " Rewind", "", " ❯ (current)", "", " enter to continue · esc to exit"), -1
	case len(a.dialogs) > 0:
		rows = append(rows, rule, " Bash command", " "+a.dialogs[0].command, " Do you want to proceed?")
		rows = append(rows, a.menuRows(" ", "❯", "Yes", "Yes, and don't ask again", "No")...)
		if !a.isFolded() {
			return append(rows, "", " esc to cancel"), -1
		}
		rows = append(rows, "", "  Send or clear your message to answer · ctrl+s to stash")
	case a.isBusy():
		rows = append(rows, "✻ Working…", "")
		hint = "esc to interrupt"
	case a.waitsItself:
		hint = "Continuing shortly · esc to cancel"
	}
	if a.viKeys && !a.normalMode {
		hint = "-- INSERT -- " + hint
	}
	rows = slices.Concat(rows, []string{rule}, a.boxRows("❯", ""))
	return append(rows, rule, "  "+hint), len(rows) - 1
}

func (c claude) started(a *modelAgent) {
	a.fire("SessionStart", object{"source": "startup"}, nil)
	c.report(a, "idle")
}

func (c claude) queued(a *modelAgent, prompt string) {
	c.hook(a, "UserPromptSubmit", object{"prompt": prompt})
}

func (c claude) began(a *modelAgent, wasQueued bool) {
	w := a.running
	prompt := w.prompt
	source := "typed"
	switch {
	case w.by == byAgent || w.resumed:
		prompt = "<task-notification>It has ended.</task-notification>"
		source = "system"
	case wasQueued:
		source = "queued"
	}
	if source != "queued" {
		c.hook(a, "UserPromptSubmit", object{"prompt": prompt})
	}
	a.history = []string{"● " + w.id}
	a.record(object{"type": "user", "promptId": w.id, "promptSource": source, "message": object{"content": prompt}})
}

func (claude) steered(a *modelAgent, prompt string) {
	a.record(object{"type": "attachment", "attachment": object{"type": "queued_command", "prompt": prompt}})
}

func (c claude) said(a *modelAgent, message string) {
	a.history = []string{"● " + message}
	c.recordOutput(a, object{"type": "text", "text": message})
}

func (claude) recordOutput(a *modelAgent, block object) {
	a.record(object{"type": "assistant", "message": object{"content": []object{block}}})
}

func (c claude) asked(a *modelAgent, r *request) {
	if !r.subagent {
		c.recordOutput(a, object{"type": "tool_use", "name": "Bash", "input": object{"command": r.command}})
	}
	a.fire("PreToolUse", toolFields(r, "prompt_id", true), nil)
	a.fire("PermissionRequest", toolFields(r, "prompt_id", false), r)
}

func (claude) ran(a *modelAgent, r *request) {
	a.fire("PostToolUse", toolFields(r, "prompt_id", true), nil)
}

// toolFields describes a call to a hook. A request for permission has no id of the call.
func toolFields(r *request, turnField string, withID bool) object {
	fields := object{"tool_name": "Bash", "tool_input": object{"command": r.command}, turnField: r.work.id}
	if withID {
		fields["tool_use_id"] = fmt.Sprint("call-", r.number)
	}
	if r.subagent {
		fields["agent_id"] = subagentOf(r.work)
	}
	return fields
}

func subagentOf(w *work) string { return "subagent-of-" + w.id }

func (claude) delegated(a *modelAgent) {
	a.fire("SubagentStart", object{"agent_id": subagentOf(a.parent)}, nil)
}

func (claude) subagentEnded(a *modelAgent) {
	a.fire("SubagentStop", object{"agent_id": subagentOf(a.parent)}, nil)
}

func (c claude) stopped(a *modelAgent, outcome api.TurnState) {
	switch outcome {
	case api.TurnInterrupted:
		a.history = []string{"∷ Interrupted · What should Claude do instead?"}
		a.record(object{"type": "user", "message": object{"content": "[Request interrupted by user]"}})
		c.hook(a, "Interrupt", object{"source": "user"})
	case api.TurnFailed:
		failure := cmp.Or(a.limit, "API Error: 500")
		a.history = []string{"∷ " + failure}
		a.record(object{"type": "assistant", "isApiErrorMessage": true, "message": object{"content": failure}})
		c.hook(a, "StopFailure", object{"error": "server_error", "last_assistant_message": failure})
	default:
		tasks := slices.Repeat([]object{{"type": "shell"}}, a.jobs)
		subagents := 0
		if a.parent != nil {
			tasks = append(tasks, object{"type": "subagent", "id": subagentOf(a.parent)})
			subagents++
		}
		c.hook(a, "Stop", object{"last_assistant_message": a.running.lastMessage(), "background_tasks": tasks})
		a.record(object{"type": "system", "subtype": "turn_duration", "pendingBackgroundAgentCount": subagents})
	}
}

func (w *work) lastMessage() string { return w.messages[len(w.messages)-1] }

func (claude) hook(a *modelAgent, name string, fields object) {
	fields["prompt_id"] = a.running.id
	a.fire(name, fields, nil)
}

func (claude) report(a *modelAgent, state string) {
	switch {
	case state == "blocked":
		state += ":kind=permission"
	case state == "done" && a.jobs > 0:
		state = "working:msg=" + base64.StdEncoding.EncodeToString([]byte("1 shell still running"))
	}
	a.emitReport(state+":app=claude-code", "A topic")
}
