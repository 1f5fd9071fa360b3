package model

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

// Some steps take two calls: one to start, and one to wait. So the id of a call
// begins with a key that names its step, and which of the two it is.

// These say how long Codex lets a tool run before it returns to the model.
const (
	foreverMillis    = 600_000
	commandMillis    = 30_000
	backgroundMillis = 250
)

var subagentID = regexp.MustCompile(`"agent_id":\s*"([^"]+)"`)

// offeredTools returns the namespace of each tool by its name. Tools are listed
// in the request itself, or in an item of its input.
func offeredTools(request gjson.Result) map[string]string {
	namespaces := map[string]string{}
	for _, holder := range append(request.Get("input").Array(), request) {
		for _, tool := range holder.Get("tools").Array() {
			name := tool.Get("name").Str
			namespaces[name] = ""
			for _, inner := range tool.Get("tools").Array() {
				namespaces[inner.Get("name").Str] = strings.TrimPrefix(name, "functions")
			}
		}
	}
	return namespaces
}

func (r *responder) offers(tool string) bool {
	_, offered := r.tools[tool]
	return offered
}

func (r *responder) hasOldSubagents() bool { return r.tools["spawn_agent"] == "multi_agent_v1" }

// answerOrCall returns the answer to the nth tool step, or sets the call that the step needs next.
func (r *responder) answerOrCall(n int, tool script.Step) (answer script.Step, ran bool) {
	startKey := fmt.Sprintf("call%d", n)
	output, started := r.outputs[startKey]
	if !started {
		name, input := r.startingCall(tool)
		r.setPending(startKey, name, input)
		return script.Step{}, false
	}
	waitKey := startKey + "wait"
	_, waited := r.outputs[waitKey]
	if name, input := r.waitingCall(tool, output); name != "" && !waited {
		r.setPending(waitKey, name, input)
		return script.Step{}, false
	}
	if tool.Verb == script.Ask {
		return tool.After(lastMatch(chosenAnswer, output)), true
	}
	if _, afterHeading, found := strings.Cut(output, "Output:\n"); found {
		output = afterHeading
	}
	return tool.After(strings.TrimSpace(output)), true
}

// startingCall returns the call that starts a step. Its input is an object, or a custom tool's text.
func (r *responder) startingCall(tool script.Step) (name string, input any) {
	switch tool.Verb {
	case script.Ask:
		return r.questionCall()
	case script.Subagent:
		arguments := object{"message": subagentPrompt(tool)}
		if !r.hasOldSubagents() {
			arguments["task_name"] = newID("job")[:10]
			arguments["fork_turns"] = "none"
		}
		return "spawn_agent", arguments
	case script.Write:
		patch := "*** Begin Patch\n*** Add File: " + tool.Arg + "\n+" + script.Content + "*** End Patch\n"
		if r.offers("exec") { // Such a model calls its tools from a script.
			return "exec", fmt.Sprintf("text(await tools.apply_patch(%q))", patch)
		}
		return "apply_patch", patch
	}
	return r.commandCall(tool)
}

func (r *responder) questionCall() (name string, input any) {
	if r.offers("request_user_input_async") {
		question := object{"title": script.Question, "options": script.Colours()}
		return "request_user_input_async", object{"questions": []object{question}}
	}
	question := dialect.Question()
	question["id"] = "colour"
	return "request_user_input", object{"questions": []object{question}}
}

func (r *responder) commandCall(tool script.Step) (name string, input any) {
	if !r.offers("exec") {
		return "exec_command", commandInput(tool.Verb, tool.Arg)
	}
	source := fmt.Sprintf("// @exec: {\"yield_time_ms\": %d}\n", foreverMillis)
	if callsMCP(tool) {
		return "exec", source + fmt.Sprintf("text((await tools.%s({})).content[0].text)", tool.Arg)
	}
	var calls []string
	for command := range strings.SplitSeq(tool.Arg, sideBySide) {
		calls = append(calls, "tools.exec_command("+dialect.JSON(commandInput(tool.Verb, command))+")")
	}
	return "exec", source + fmt.Sprintf(`text((await Promise.all([%s])).map(result => result.output).join(""))`, strings.Join(calls, ", "))
}

func commandInput(verb script.Verb, command string) object {
	input := object{
		"cmd": command, "yield_time_ms": commandMillis,
		"sandbox_permissions": "require_escalated", "justification": "May I run this command?",
	}
	if verb == script.Background {
		input["yield_time_ms"] = backgroundMillis
	}
	return input
}

// waitingCall returns the call that waits for a step whose start gave output.
// The name is empty if the step needs none.
func (r *responder) waitingCall(tool script.Step, output string) (name string, input object) {
	switch {
	case tool.Verb == script.Ask && strings.Contains(output, `"accepted"`):
		return "sleep", object{"duration_ms": foreverMillis} // The person's reply ends it.
	case tool.Verb == script.Subagent && r.hasOldSubagents():
		return "wait_agent", object{"timeout_ms": foreverMillis, "targets": []string{lastMatch(subagentID, output)}}
	case tool.Verb == script.Subagent:
		return "wait_agent", object{"timeout_ms": foreverMillis}
	}
	return "", nil
}

func (r *responder) setPending(key, name string, input any) {
	if arguments, isObject := input.(object); isObject {
		r.pending = object{"type": "function_call", "id": newID("fc"), "arguments": dialect.JSON(arguments)}
	} else {
		r.pending = object{"type": "custom_tool_call", "id": newID("ctc"), "input": input}
	}
	r.pending["call_id"] = newID(key)
	r.pending["name"] = name
	if namespace := r.tools[name]; namespace != "" {
		r.pending["namespace"] = namespace
	}
}
