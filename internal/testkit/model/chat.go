package model

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

var (
	userQuery     = regexp.MustCompile(`(?s)<user_query>(.*?)</user_query>`)
	commandOutput = regexp.MustCompile(`(?sm)(?:.*?^Stdout: |\A)(.*?)\s*^(?:Stderr:|<(?:shellId: |exited with ))`)
	chosenColour  = regexp.MustCompile(`\b(` + strings.Join(script.Colours(), "|") + `)\b`)
)

func serveChat(x *exchange) {
	prompt, results := x.readChat()
	x.prompt = prompt
	steps, ok := x.beginReply(x.planChat(prompt, results), x.sendChatLimit)
	if !ok {
		return
	}
	chunk := object{"id": newID("chat"), "object": "chat.completion.chunk", "created": time.Now().Unix(), "model": x.request.Get("model").Str}
	send := func(delta object, finishReason any) {
		choice := object{"index": 0, "delta": delta, "finish_reason": finishReason}
		x.sendData(dialect.JSON(chunk, object{"choices": []object{choice}}))
	}
	sendText := func(text string) { send(object{"content": text}, nil) }
	beginSpeech := separateSpeeches(sendText)

	send(object{"role": "assistant", "content": ""}, nil)
	finishReason := "stop"
	for _, step := range steps {
		tool, arguments := x.offeredTool(step)
		switch {
		case tool != "":
			call := object{"index": 0, "id": newID("call"), "type": "function", "function": object{"name": tool, "arguments": arguments}}
			send(object{"tool_calls": []object{call}}, nil)
			finishReason = "tool_calls"
		case step.Verb == script.Think:
			send(object{"reasoning_content": thinkingText}, nil)
		default:
			x.speak(step, beginSpeech, sendText)
		}
	}
	chunk["usage"] = object{"prompt_tokens": 1200, "completion_tokens": 34, "total_tokens": 1234, "prompt_tokens_details": object{"cached_tokens": 200}}
	send(object{}, finishReason)
	x.sendData("[DONE]")
}

// readChat returns the last prompt, and the results of the tools that have run since.
func (x *exchange) readChat() (prompt string, results []string) {
	for _, message := range x.request.Get("messages").Array() {
		role := message.Get("role").Str
		text := withoutReminders(textOf(message.Get("content")))
		if role == "tool" {
			results = append(results, text)
		}
		if role == "user" && text != "" {
			prompt = strings.TrimSpace(cmp.Or(lastMatch(userQuery, text), text))
			results = nil
			x.firstPrompt = cmp.Or(x.firstPrompt, prompt)
		}
	}
	return prompt, results
}

func (x *exchange) planChat(prompt string, results []string) []script.Step {
	purpose := cmp.Or(x.r.Header.Get("X-Agent-Purpose"), "conversation")
	isConversation := purpose == "conversation" || agent.HasAnyPrefix(purpose, "subagent", "custom_agent")
	switch {
	case strings.HasPrefix(purpose, "context_") || strings.Contains(prompt, "<conversation_history_summary>"):
		return sayOnly("<conversation_history_summary>\n<summary>" + summaryText + "</summary>\n</conversation_history_summary>")
	case x.r.Header.Get("X-Agent-Purpose") == "" && len(x.offeredTools()) == 0:
		return sayOnly(sessionTitle)
	case !isConversation:
		// This one object satisfies every side request, such as that for a title.
		return sayOnly(dialect.JSON(object{"isNewTopic": true, "title": sessionTitle, "summary": sessionTitle, "selected_memories": []any{}}))
	case strings.Contains(prompt, "<task-notification>"):
		return sayOnly("bg done")
	}
	steps := planFromResults(prompt, results, commandOutput)
	schema := x.request.Get(`tools.#(function.name=="StructuredOutput").function.parameters`)
	if schema.Exists() && len(results) == 0 {
		steps = append(steps, script.Step{Verb: structuredOutput, Arg: structuredValue(prompt, schema)})
	}
	return steps
}

// planFromResults plans a reply from the texts that the tools returned. Output finds in one what a command printed.
func planFromResults(prompt string, results []string, output *regexp.Regexp) []script.Step {
	return plan(prompt, func(n int, tool script.Step) (script.Step, bool) {
		if n >= len(results) {
			return script.Step{}, false
		}
		pattern := output
		if tool.Verb == script.Ask {
			pattern = chosenColour
		}
		return tool.After(cmp.Or(lastMatch(pattern, results[n]), results[n])), true
	})
}
