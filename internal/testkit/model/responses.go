package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

const (
	questionReply = "<send_user_message_question_reply>"
	forever       = 600_000 // milliseconds
)

var (
	addedContext = regexp.MustCompile(`^\s*(<[a-z_]+[ >]|# AGENTS\.md)`)
	choice       = regexp.MustCompile(`"answers?"\s*:\s*\[?\s*"([^"]*)"`)
	agentID      = regexp.MustCompile(`"agent_id":\s*"([^"]+)"`)
)

// responder answers one request. A call's id names its tool step, since some steps take two calls.
type responder struct {
	*exchange
	tools   map[string]string // namespaces by name
	outputs map[string]string // by the step in the call's id
	pending object            // the call that ends this reply
}

func responses(x *exchange) {
	r := &responder{exchange: x, tools: map[string]string{}, outputs: map[string]string{}}
	for _, holder := range append(x.request.Get("input").Array(), x.request) {
		for _, tool := range holder.Get("tools").Array() {
			r.tools[tool.Get("name").Str] = ""
			for _, inner := range tool.Get("tools").Array() {
				r.tools[inner.Get("name").Str] = strings.TrimPrefix(tool.Get("name").Str, "functions")
			}
		}
	}
	steps, ok := x.begin(r.plan())
	if !ok {
		return
	}
	id := newID("resp")
	x.event("response.created", object{"response": object{"id": id}})
	for i, step := range steps {
		switch {
		case step.IsTool():
			x.event("response.output_item.done", object{"item": r.pending})
		case step.Verb == script.Think:
			summary := []object{{"type": "summary_text", "text": "**Thinking**\n\nThinking it over."}}
			x.event("response.output_item.done", object{"item": object{"type": "reasoning", "id": newID("rs"), "summary": summary}})
		default:
			r.message(step, i == len(steps)-1)
		}
	}
	x.event("response.completed", object{"response": object{"id": id, "usage": object{
		"input_tokens": 1200, "input_tokens_details": object{"cached_tokens": 200},
		"output_tokens": 40, "output_tokens_details": object{"reasoning_tokens": 8}, "total_tokens": 1240,
	}}})
}

func (r *responder) message(step script.Step, final bool) {
	item := object{"type": "message", "id": newID("msg"), "role": "assistant", "content": []any{}, "phase": "commentary"}
	if final {
		item["phase"] = "final_answer"
	}
	text := r.speak(step,
		func() { r.event("response.output_item.added", object{"item": item}) },
		func(piece string) {
			r.event("response.output_text.delta", object{"item_id": item["id"], "delta": piece})
		})
	if text != "" {
		item["content"] = []object{{"type": "output_text", "text": text}}
		r.event("response.output_item.done", object{"item": item})
	}
}

func (r *responder) plan() []script.Step {
	meta := gjson.Parse(r.r.Header.Get("X-Codex-Turn-Metadata"))
	source := meta.Get("thread_source").Str
	side := cmp.Or(meta.Get("request_kind").Str, "turn") != "turn" || !slices.Contains([]string{"", "user", "subagent"}, source)
	var prompt string
	for _, item := range r.request.Get("input").Array() {
		text, kind := textOf(item.Get("content")), item.Get("type").Str
		typed := item.Get("role").Str == "user" && (strings.Contains(text, questionReply) || !addedContext.MatchString(text))
		if typed || source == "subagent" && kind == "agent_message" {
			prompt, r.first = text, cmp.Or(r.first, text)
			clear(r.outputs)
		} else if strings.HasSuffix(kind, "_output") {
			step, _, _ := strings.Cut(item.Get("call_id").Str, "_")
			r.outputs[step] = textOf(item.Get("output"))
		}
	}
	switch schema := r.request.Get("text.format.schema"); {
	case schema.Exists() && side:
		return []script.Step{say(structured("", schema))}
	case schema.Exists():
		return []script.Step{say(structured(prompt, schema))}
	case side:
		return []script.Step{say("A scripted summary.")}
	case strings.Contains(prompt, questionReply):
		return []script.Step{say("answer: " + lastMatch(choice, prompt))}
	}
	return plan(prompt, r.advance)
}

// advance returns a tool step's answer, or sets the call that it needs next.
func (r *responder) advance(n int, tool script.Step) (script.Step, bool) {
	step := fmt.Sprint("call", n)
	output, called := r.outputs[step]
	_, waited := r.outputs[step+"wait"]
	switch {
	case !called:
		r.start(step, tool)
	case tool.Verb == script.Ask && strings.Contains(output, `"accepted"`) && !waited:
		r.call(step+"wait", "sleep", object{"duration_ms": forever}) // the reply ends it
	case tool.Verb == script.Subagent && !waited:
		arguments := object{"timeout_ms": forever}
		if r.tools["spawn_agent"] == "multi_agent_v1" {
			arguments["targets"] = []string{lastMatch(agentID, output)}
		}
		r.call(step+"wait", "wait_agent", arguments)
	case tool.Verb == script.Ask:
		return tool.After(lastMatch(choice, output)), true
	default:
		parts := strings.SplitN(output, "Output:\n", 2)
		return tool.After(strings.TrimSpace(parts[len(parts)-1])), true
	}
	return tool, false
}

func (r *responder) start(step string, tool script.Step) {
	_, async := r.tools["request_user_input_async"]
	_, code := r.tools["exec"] // tools are called from a script
	patch := "*** Begin Patch\n*** Add File: " + tool.Arg + "\n+" + script.Content + "*** End Patch\n"
	command := object{"cmd": tool.Arg, "yield_time_ms": 30_000, "sandbox_permissions": "require_escalated", "justification": "May I run this command?"}
	if tool.Verb == script.Background {
		command["yield_time_ms"] = 250
	}
	switch {
	case tool.Verb == script.Ask && async:
		r.call(step, "request_user_input_async", object{"questions": []object{{"title": script.Question, "options": script.Colours()}}})
	case tool.Verb == script.Ask:
		question := dialect.Question()
		question["id"] = "colour"
		r.call(step, "request_user_input", object{"questions": []object{question}})
	case tool.Verb == script.Subagent:
		arguments := object{"message": "[slow " + tool.Arg + "]"}
		if r.tools["spawn_agent"] != "multi_agent_v1" {
			arguments["task_name"], arguments["fork_turns"] = newID("job")[:10], "none"
		}
		r.call(step, "spawn_agent", arguments)
	case tool.Verb == script.Write && code:
		r.call(step, "exec", fmt.Sprintf("text(await tools.apply_patch(%q))", patch))
	case tool.Verb == script.Write:
		r.call(step, "apply_patch", patch)
	case code:
		r.call(step, "exec", fmt.Sprintf("// @exec: {\"yield_time_ms\": %d}\ntext((await tools.exec_command(%s)).output)", forever, dialect.Merge(command)))
	default:
		r.call(step, "exec_command", command)
	}
}

// call sets the pending call. Its input is an object, or a custom tool's text.
func (r *responder) call(step, name string, input any) {
	r.pending = object{"type": "custom_tool_call", "id": newID("ctc"), "input": input}
	if arguments, ok := input.(object); ok {
		r.pending = object{"type": "function_call", "id": newID("fc"), "arguments": string(dialect.Merge(arguments))}
	}
	r.pending["call_id"], r.pending["name"] = newID(step), name
	if space := r.tools[name]; space != "" {
		r.pending["namespace"] = space
	}
}
