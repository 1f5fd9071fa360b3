package model

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/script"
)

var (
	injected = regexp.MustCompile(`^(<local-command-|<command-|<bash-|\[Request interrupted|\[Image|<task-notification>)`)
	answered = regexp.MustCompile(`"="(.*?)"`)
)

func messages(x *exchange) {
	steps, ok := x.begin(x.planMessages())
	if !ok {
		return
	}
	message := object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": x.request.Get("model").String(), "content": []any{},
		"usage": object{"input_tokens": len(x.request.Raw) / 4, "cache_creation_input_tokens": 100, "cache_read_input_tokens": 200, "output_tokens": 25},
	}
	if !x.request.Get("stream").Bool() { // only side requests and retries of failures
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": steps[0].Arg}}, "end_turn"
		x.json(http.StatusOK, message)
		return
	}
	x.event("message_start", object{"message": message})
	index, stop := 0, "end_turn"
	for _, step := range steps {
		began := false
		start := func(block object) {
			began = true
			x.event("content_block_start", object{"index": index, "content_block": block})
		}
		delta := func(kind, field, value string) {
			x.event("content_block_delta", object{"index": index, "delta": object{"type": kind + "_delta", field: value}})
		}
		switch name, input := x.commonTool(step); {
		case name != "":
			stop = "tool_use"
			start(object{"type": "tool_use", "id": newID("toolu"), "name": name, "input": object{}})
			delta("input_json", "partial_json", input)
		case step.Verb == script.Think:
			start(object{"type": "thinking", "thinking": "", "signature": ""})
			delta("thinking", "thinking", "Thinking it over.")
			delta("signature", "signature", "c2NyaXB0")
		default:
			x.speak(step, func() { start(object{"type": "text", "text": ""}) }, func(piece string) { delta("text", "text", piece) })
		}
		if began {
			x.event("content_block_stop", object{"index": index})
			index++
		}
	}
	x.event("message_delta", object{"delta": object{"stop_reason": stop, "stop_sequence": nil}, "usage": object{"output_tokens": 25}})
	x.event("message_stop", nil)
}

func (x *exchange) planMessages() []script.Step {
	var prompt, notice string // the notice of a finished task, if that alone began the turn
	var results []gjson.Result
	fresh := false // a prompt or a result has come since the last reply
	for _, message := range x.request.Get("messages").Array() {
		role := message.Get("role").String()
		if role == "assistant" {
			notice, fresh = "", false
		}
		for _, block := range message.Get("content").Array() {
			whole := cmp.Or(block.Get("text").Str, block.Str)
			switch text := strings.TrimSpace(reminder.ReplaceAllString(whole, "")); {
			case block.Get("type").Str == "tool_result":
				results, fresh = append(results, block), true
			case role == "user" && text != "" && !injected.MatchString(text):
				prompt, results, fresh, x.first = text, nil, true, cmp.Or(x.first, text)
			case role != "assistant" && strings.Contains(whole, "<task-notification>"):
				notice = whole
			}
		}
	}
	switch schema := x.request.Get("output_config.format.schema"); {
	case schema.Exists():
		return []script.Step{say(structured("", schema))}
	case strings.Contains(prompt, "<summary> block"):
		return []script.Step{say("<summary>A scripted summary.</summary>")}
	case strings.HasPrefix(prompt, "[SUGGESTION MODE"):
		return []script.Step{say("")}
	case !fresh && strings.Contains(notice, "<summary>Agent"):
		return []script.Step{say("sub done")}
	case !fresh && notice != "":
		return []script.Step{say("bg done")}
	}
	steps := plan(prompt, func(n int, tool script.Step) (script.Step, bool) {
		if n >= len(results) {
			return tool, false
		}
		return afterResult(tool, results[n]), true
	})
	if schema := x.request.Get(`tools.#(name=="StructuredOutput").input_schema`); schema.Exists() && len(results) == 0 {
		steps = append(steps, script.Step{Verb: structuredOutput, Arg: structured(prompt, schema)})
	}
	return steps
}

func afterResult(tool script.Step, result gjson.Result) script.Step {
	output := strings.TrimSpace(reminder.ReplaceAllString(textOf(result.Get("content")), ""))
	switch {
	case tool.Verb != script.Run && result.Get("is_error").Bool():
		return say(string(tool.Verb) + " failed: " + output)
	case tool.Verb == script.Ask:
		var choices []string
		for _, match := range answered.FindAllStringSubmatch(output, -1) {
			choices = append(choices, match[1])
		}
		output = cmp.Or(strings.Join(choices, "; "), output)
	case tool.Verb == script.Subagent && strings.HasPrefix(output, "Async agent"):
		return say("sub started") // "sub done" follows in the turn that its end begins
	}
	return tool.After(output)
}
