package model

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

var (
	query  = regexp.MustCompile(`(?s)<user_query>(.*?)</user_query>`)
	stdout = regexp.MustCompile(`(?sm)^Stdout: (.*?)\s*^Stderr:`)
	colour = regexp.MustCompile(`\b(` + strings.Join(script.Colours(), "|") + `)\b`)
)

func chat(x *exchange) {
	steps, ok := x.begin(x.planChat())
	if !ok {
		return
	}
	head := object{"id": newID("chat"), "object": "chat.completion.chunk", "created": time.Now().Unix(), "model": x.request.Get("model").Str}
	send := func(delta object, finish any) {
		x.data(string(dialect.Merge(head, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})))
	}
	send(object{"role": "assistant", "content": ""}, nil)
	finish, gap := "stop", ""
	for _, step := range steps {
		switch name, input := x.commonTool(step); {
		case name != "":
			function := object{"name": name, "arguments": input}
			send(object{"tool_calls": []object{{"index": 0, "id": newID("call"), "type": "function", "function": function}}}, nil)
			finish = "tool_calls"
		case step.Verb == script.Think:
			send(object{"reasoning_content": "Thinking it over."}, nil)
		default:
			x.speak(step, func() { send(object{"content": gap}, nil); gap = "\n" }, func(piece string) { send(object{"content": piece}, nil) })
		}
	}
	head["usage"] = object{"prompt_tokens": 1200, "completion_tokens": 34, "total_tokens": 1234, "prompt_tokens_details": object{"cached_tokens": 200}}
	send(object{}, finish)
	x.data("[DONE]")
}

func (x *exchange) planChat() []script.Step {
	var prompt string
	var results []string
	for _, message := range x.request.Get("messages").Array() {
		text := strings.TrimSpace(reminder.ReplaceAllString(textOf(message.Get("content")), ""))
		if role := message.Get("role").Str; role == "tool" {
			results = append(results, text)
		} else if role == "user" && text != "" {
			prompt, results = strings.TrimSpace(cmp.Or(lastMatch(query, text), text)), nil
			x.first = cmp.Or(x.first, prompt)
		}
	}
	switch purpose := cmp.Or(x.r.Header.Get("X-Agent-Purpose"), "conversation"); {
	case strings.HasPrefix(purpose, "context_") || strings.Contains(prompt, "<conversation_history_summary>"):
		return []script.Step{say("<conversation_history_summary>\n<summary>A scripted summary.</summary>\n</conversation_history_summary>")}
	case purpose != "conversation" && !strings.HasPrefix(purpose, "subagent") && !strings.HasPrefix(purpose, "custom_agent"):
		return []script.Step{say(string(dialect.Merge(object{"isNewTopic": true, "title": Title, "summary": Title, "selected_memories": []any{}})))}
	case strings.Contains(prompt, "<task-notification>"):
		return []script.Step{say("bg done")}
	}
	steps := plan(prompt, func(n int, tool script.Step) (script.Step, bool) {
		if n >= len(results) {
			return tool, false
		}
		output := stdout
		if tool.Verb == script.Ask {
			output = colour
		}
		return tool.After(cmp.Or(lastMatch(output, results[n]), results[n])), true
	})
	if schema := x.request.Get(`tools.#(function.name=="StructuredOutput").function.parameters`); schema.Exists() && len(results) == 0 {
		steps = append(steps, script.Step{Verb: structuredOutput, Arg: structured(prompt, schema)})
	}
	return steps
}
