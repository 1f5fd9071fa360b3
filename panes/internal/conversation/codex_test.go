package conversation_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

type codex struct{}

func (codex) name() string { return "codex" }

func (codex) habits() habits {
	return habits{tabQueues: true, lettersChoose: true, asksAtOnce: true, dialogDelay: time.Second}
}

func (codex) draw(a *modelAgent) (rows []string, caretRow int) {
	rows = slices.Concat(a.history, slices.Repeat([]string{"✔ You approved codex to run a command this time"}, a.receipts), []string{""})
	if a.showsDialog() {
		rows = append(rows, "  Would you like to run the following command?", "", "  $ "+a.dialogs[0].command, "")
		rows = append(rows, a.menuRows("", "›", "Yes, proceed (y)", "Yes, and don't ask again (p)", "No, and tell Codex what to do (esc)")...)
		return append(rows, "", "  Press enter to confirm or esc to cancel"), -1
	}
	if a.running != nil {
		rows = append(rows, "• Working (1s • esc to interrupt)", "")
	}
	status := "  a-model default · project"
	if a.viKeys && a.normalMode {
		status += " · Vim: Normal"
	} else if a.viKeys {
		status += " · Vim: Insert"
	}
	rows = append(rows, a.boxRows("›", "Ask Codex to do anything")...)
	return append(rows, "", status), len(rows) - 1
}

func (c codex) started(a *modelAgent) { c.report(a, "idle") }

func (codex) queued(*modelAgent, string) {}

func (c codex) began(a *modelAgent, _ bool) {
	if a.exchanges == 1 {
		c.hook(a, "SessionStart", object{"source": "startup"})
	}
	a.history = []string{"• " + a.running.id}
	a.receipts = 0
	c.recordEvent(a, "task_started", object{})
	c.steered(a, a.running.prompt)
}

func (c codex) steered(a *modelAgent, prompt string) {
	c.hook(a, "UserPromptSubmit", object{"prompt": prompt})
	c.recordEvent(a, "item_completed", object{"item": object{"type": "UserMessage", "content": prompt}})
}

func (codex) said(a *modelAgent, message string) {
	a.history = []string{"• " + message}
	a.receipts = 0
	a.record(object{"type": "response_item", "payload": object{"type": "message", "role": "assistant", "content": message}})
}

func (codex) asked(a *modelAgent, r *request) {
	if !r.subagent {
		a.record(object{"type": "response_item", "payload": object{"type": "function_call", "name": "exec_command"}})
	}
	a.fire("PreToolUse", toolFields(r, "turn_id", true), nil)
	a.fire("PermissionRequest", toolFields(r, "turn_id", false), nil)
}

func (codex) ran(a *modelAgent, r *request) {
	a.fire("PostToolUse", toolFields(r, "turn_id", true), nil)
}

func (c codex) delegated(a *modelAgent) {
	a.fire("SubagentStart", object{"agent_id": subagentOf(a.parent)}, nil)
	c.recordSubagent(a, "started")
}

func (c codex) subagentEnded(a *modelAgent) {
	a.fire("SubagentStop", object{"agent_id": subagentOf(a.parent)}, nil)
	c.recordSubagent(a, "completed")
}

func (codex) recordSubagent(a *modelAgent, kind string) {
	item := object{"type": "SubAgentActivity", "kind": kind, "agent_thread_id": subagentOf(a.parent)}
	a.record(object{"type": "event_msg", "payload": object{"type": "item_completed", "item": item}})
}

func (c codex) stopped(a *modelAgent, outcome api.TurnState) {
	a.receipts = 0
	switch outcome {
	case api.TurnInterrupted:
		a.history = []string{"■ Conversation interrupted"}
		c.hook(a, "Interrupt", object{})
		c.recordEvent(a, "turn_aborted", object{})
	case api.TurnFailed:
		failure := cmp.Or(a.limit, "unexpected status 500")
		a.history = []string{"■ " + failure}
		c.hook(a, "PostModelRequest", object{"status": "failed", "error": failure})
		c.recordEvent(a, "task_complete", object{"error": object{"message": failure}})
	default:
		c.hook(a, "Stop", object{"last_assistant_message": a.running.lastMessage()})
		c.recordEvent(a, "task_complete", object{})
	}
}

func (codex) hook(a *modelAgent, name string, fields object) {
	fields["turn_id"] = a.running.id
	a.fire(name, fields, nil)
}

func (codex) recordEvent(a *modelAgent, kind string, payload object) {
	payload["type"] = kind
	payload["turn_id"] = a.running.id
	a.record(object{"type": "event_msg", "payload": payload})
}

func (codex) report(a *modelAgent, state string) {
	title := "A topic | project"
	switch state {
	case "working":
		title = "⠋ " + title
	case "blocked":
		state += ":kind=permission"
		title = "[ ! ] Action Required | " + title
	}
	a.emitReport(state+":app=codex", title)
}
