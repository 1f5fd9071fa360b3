package opencode

import (
	"cmp"
	"database/sql"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// A message's row, and those of its parts, change until it is complete. So
// that lines are only ever added, retelling stops at the first thing that may
// still change, and a prompt that is queued behind it has to wait.

// rowsQuery gives a row for each part of a session's messages, in order. A
// message's own JSON may be large, so it comes only with the first.
const rowsQuery = `
	SELECT m.id, m.time_created, coalesce(p.data, '{}'),
		CASE WHEN p.id IS NULL OR p.id = (SELECT min(id) FROM part WHERE message_id = m.id) THEN m.data ELSE '' END
	FROM message m LEFT JOIN part p ON p.message_id = m.id
	WHERE m.session_id = ? ORDER BY m.time_created, m.id, p.id`

// A message is a row of that table, with its parts.
type message struct {
	id      string
	created time.Time
	data    gjson.Result
	parts   []gjson.Result
}

func (m *message) isPrompt() bool { return m.data.Get("role").Str == "user" }

func (m *message) completed() time.Time { return jsonl.Time(m.data.Get("time.completed")) }

// A teller retells messages as they are read.
type teller struct {
	tell func(agent.Retold)
	// waiting is an incomplete response, and the prompts after it. A later response shows that it was abandoned.
	waiting []*message
	// answered is when the last response was completed.
	answered time.Time
	// isShell is true if the last prompt stands for a command that the user has run.
	isShell bool
	// undoneFrom is the first message of those that were undone, and undone counts the prompts among them.
	undoneFrom string
	isUndone   bool
	undone     int
}

func retell(path string, tell func(agent.Retold)) error {
	s, err := readSession(path)
	if err != nil {
		return err
	}
	header := agent.Retold{Time: timeOf(s.created), Cwd: s.folder, Owner: s.parent}
	if s.parent != "" {
		header.Subagent = filepath.Base(path)
	}
	tell(header)
	t := teller{tell: tell, undoneFrom: parse(s.revert).Get("messageID").Str}
	var current *message
	err = eachRow(filepath.Dir(path), func(rows *sql.Rows) error {
		var id, part, data string
		var created int64
		if err := rows.Scan(&id, &created, &part, &data); err != nil {
			return err
		}
		if current == nil || current.id != id {
			t.take(current)
			current = &message{id: id, created: timeOf(created), data: parse(data)}
		}
		current.parts = append(current.parts, parse(part))
		return nil
	}, rowsQuery, filepath.Base(path))
	t.take(current)
	t.finish()
	return err
}

func timeOf(milliseconds int64) time.Time {
	return jsonl.Time(gjson.Result{Type: gjson.Number, Num: float64(milliseconds)})
}

// parse gives nothing for JSON that is not safe to read.
func parse(data string) gjson.Result {
	if jsonl.NewLine(0, []byte(data)).Fault() != "" {
		return gjson.Result{}
	}
	return gjson.Parse(data)
}

func (t *teller) take(m *message) {
	if m == nil || !m.data.Exists() {
		return
	}
	if !m.isPrompt() {
		for _, earlier := range t.waiting {
			t.tellMessage(earlier, true)
		}
		t.waiting = nil
	}
	isIncomplete := !m.isPrompt() && m.completed().IsZero()
	if len(t.waiting) > 0 || isIncomplete {
		t.waiting = append(t.waiting, m)
		return
	}
	t.tellMessage(m, true)
}

func (t *teller) finish() {
	if len(t.waiting) > 0 {
		t.tellMessage(t.waiting[0], false)
	}
	if t.undone > 0 {
		t.tell(agent.Retold{Rollback: t.undone})
	}
}

func (t *teller) tellMessage(m *message, isFinal bool) {
	t.isUndone = t.isUndone || m.id == t.undoneFrom
	if m.isPrompt() {
		t.tellPrompt(m)
	} else {
		t.tellResponse(m, isFinal)
	}
}

func (t *teller) tellPrompt(m *message) {
	var typed []string
	line := agent.Retold{Time: m.created, Begins: true, Joins: m.created.Before(t.answered)}
	t.isShell = false
	for _, part := range m.parts {
		switch kind, text := part.Get("type").Str, part.Get("text").Str; {
		case kind == "compaction" && !part.Get("auto").Bool():
			line.Say(api.MessageCommand, "/compact")
		case kind == "subtask":
			typed = append(typed, part.Get("prompt").Str)
		case kind == "text" && part.Get("synthetic").Bool():
			t.isShell = text == "The following tool was executed by the user"
		case kind == "text":
			typed = append(typed, text)
		}
	}
	if text := strings.Join(typed, "\n"); text != "" {
		line.Say(api.MessagePrompt, text)
		if t.isUndone {
			t.undone++
		}
	}
	if len(line.Messages) > 0 {
		t.tell(line)
	}
}

func (t *teller) tellResponse(m *message, isFinal bool) {
	isSummary := m.data.Get("summary").Bool()
	for _, part := range m.parts {
		isWhole := true
		switch kind := part.Get("type").Str; {
		case isSummary:
		case kind == "text":
			isWhole = t.tellText(m, api.MessageAnswer, part, isFinal)
		case kind == "reasoning":
			isWhole = t.tellText(m, api.MessageThinking, part, isFinal)
		case kind == "tool":
			isWhole = t.tellTool(m, part)
		}
		if !isWhole && !isFinal {
			return
		}
	}
	if m.completed().IsZero() {
		return
	}
	t.answered = m.completed()
	end := agent.Retold{Time: m.completed(), Model: m.data.Get("modelID").Str, Tokens: readTokens(m.data.Get("tokens"))}
	// A fork gives its copies new ids, but keeps their times.
	end.Response = m.data.Get("time").Raw
	end.Outcome, end.Failure = t.outcomeOf(m)
	if isSummary && end.Outcome == api.TurnDone {
		end.Say(api.MessageNotice, agent.Compacted)
	}
	t.tell(end)
}

func (t *teller) tellText(m *message, kind api.MessageKind, part gjson.Result, isFinal bool) (isWhole bool) {
	isWhole = part.Get("time.end").Exists()
	line := agent.Retold{Time: cmp.Or(jsonl.Time(part.Get("time.start")), m.created)}
	line.Say(kind, part.Get("text").Str)
	if (isWhole || isFinal) && len(line.Messages) > 0 && !part.Get("synthetic").Bool() {
		t.tell(line)
	}
	return isWhole
}

func (t *teller) tellTool(m *message, part gjson.Result) (isWhole bool) {
	state := part.Get("state")
	status := state.Get("status").Str
	if status == "pending" { // Its input is still being written.
		return false
	}
	tool, id := part.Get("tool").Str, part.Get("callID").Str
	// The start that is stored moves as the tool goes on.
	call := agent.Retold{Time: m.created}
	if t.isShell {
		call.Begins = true
		call.Say(api.MessageCommand, "!"+state.Get("input.command").Str)
	} else {
		call.Call(tool, id, state.Get("input").Raw)
	}
	t.tell(call)
	if status == "running" {
		return false
	}
	result := agent.Retold{Time: cmp.Or(jsonl.Time(state.Get("time.end")), m.created)}
	failed := status == "error" || state.Get("metadata.exit").Int() != 0
	result.Result(tool, id, cmp.Or(state.Get("output").Str, state.Get("error").Str), failed)
	t.tell(result)
	return true
}

// outcomeOf says how a complete response ends its turn, if it does.
func (t *teller) outcomeOf(m *message) (outcome api.TurnState, failure string) {
	problem := m.data.Get("error")
	switch name := problem.Get("name").Str; {
	case name == "MessageAbortedError":
		return api.TurnInterrupted, ""
	case name != "":
		status := problem.Get("data.statusCode").String()
		return api.TurnFailed, strings.TrimSpace(status + " " + cmp.Or(problem.Get("data.message").Str, name))
	case t.isShell:
		return api.TurnDone, ""
	}
	callsTools := false
	for _, part := range m.parts {
		if isRefusal(part.Get("state.error").Str) {
			return api.TurnInterrupted, ""
		}
		callsTools = callsTools || part.Get("type").Str == "tool" && !part.Get("metadata.providerExecuted").Bool()
	}
	if finish := m.data.Get("finish").Str; callsTools || finish == "tool-calls" || finish == "unknown" {
		return "", ""
	}
	return api.TurnDone, ""
}

// isRefusal reports whether a tool's error is a person's no, which ends the turn. One with feedback does not.
func isRefusal(failure string) bool {
	return failure == "The user rejected permission to use this specific tool call." || failure == "The user dismissed this question"
}

func readTokens(used gjson.Result) agent.Tokens {
	return agent.Tokens{
		Input:      used.Get("input").Int(),
		CacheRead:  used.Get("cache.read").Int(),
		CacheWrite: used.Get("cache.write").Int(),
		Output:     used.Get("output").Int() + used.Get("reasoning").Int(),
	}
}
