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
	injectedText = regexp.MustCompile(`^(<local-command-|<command-|<bash-|\[Request interrupted|\[Image|<task-notification>)`)
	quotedAnswer = regexp.MustCompile(`"="(.*?)"`)
)

func serveMessages(x *exchange) {
	turn := x.readMessages()
	x.prompt = turn.prompt
	steps, ok := x.beginReply(x.planMessages(turn), x.sendMessagesLimit)
	if !ok {
		return
	}
	// With little in the cache, Claude Code would suggest no prompt.
	usage := object{
		"input_tokens": 200, "output_tokens": 25,
		"cache_creation_input_tokens": 100, "cache_read_input_tokens": len(x.request.Raw) / bytesPerToken,
	}
	message := object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": x.request.Get("model").String(),
		"content": []any{}, "usage": usage,
	}
	// Only side requests and retries of failures are not streamed.
	if !x.request.Get("stream").Bool() {
		message["content"] = []object{{"type": "text", "text": steps[0].Arg}}
		message["stop_reason"] = "end_turn"
		x.sendJSON(http.StatusOK, message)
		return
	}

	x.sendEvent("message_start", object{"message": message})
	blocks := blockStream{exchange: x, stopReason: "end_turn"}
	for _, step := range steps {
		blocks.send(step)
	}
	delta := object{"stop_reason": blocks.stopReason, "stop_sequence": nil}
	x.sendEvent("message_delta", object{"delta": delta, "usage": object{"output_tokens": 25}})
	x.sendEvent("message_stop", nil)
}

// blockStream sends the content blocks of one message.
type blockStream struct {
	*exchange
	index      int
	stopReason string
}

func (b *blockStream) send(step script.Step) {
	tool, arguments := b.commonTool(step)
	switch {
	case tool != "":
		b.start(object{"type": "tool_use", "id": newID("toolu"), "name": tool, "input": object{}})
		b.add(object{"type": "input_json_delta", "partial_json": arguments})
		b.stop()
		b.stopReason = "tool_use"
	case step.Verb == script.Think:
		b.start(object{"type": "thinking", "thinking": "", "signature": ""})
		b.add(object{"type": "thinking_delta", "thinking": thinkingText})
		b.add(object{"type": "signature_delta", "signature": "c2NyaXB0"})
		b.stop()
	default:
		pieces := b.speak(step,
			func() { b.start(object{"type": "text", "text": ""}) },
			func(piece string) { b.add(object{"type": "text_delta", "text": piece}) })
		if len(pieces) > 0 {
			b.stop()
		}
	}
}

func (b *blockStream) start(block object) {
	b.sendEvent("content_block_start", object{"index": b.index, "content_block": block})
}

func (b *blockStream) add(delta object) {
	b.sendEvent("content_block_delta", object{"index": b.index, "delta": delta})
}

func (b *blockStream) stop() {
	b.sendEvent("content_block_stop", object{"index": b.index})
	b.index++
}

// messagesTurn is what a request says of the current turn.
type messagesTurn struct {
	prompt  string
	results []gjson.Result // of the tools that have run since the prompt
	// notice tells of a finished task, if that alone began the turn.
	notice string
}

func (x *exchange) readMessages() messagesTurn {
	var turn messagesTurn
	awaitsReply := false // A prompt or a result has come since the last reply.
	for _, message := range x.request.Get("messages").Array() {
		role := message.Get("role").String()
		if role == "assistant" {
			turn.notice = ""
			awaitsReply = false
			continue
		}
		for _, block := range message.Get("content").Array() {
			whole := cmp.Or(block.Get("text").Str, block.Str)
			text := x.withoutImageTags(withoutReminders(whole))
			switch {
			case block.Get("type").Str == "tool_result":
				turn.results = append(turn.results, block)
				awaitsReply = true
			case role == "user" && text != "" && !injectedText.MatchString(text):
				turn = messagesTurn{prompt: text}
				awaitsReply = true
				x.firstPrompt = cmp.Or(x.firstPrompt, text)
			case strings.Contains(whole, "<task-notification>"):
				turn.notice = whole
			}
		}
	}
	if awaitsReply {
		turn.notice = ""
	}
	return turn
}

func (x *exchange) planMessages(turn messagesTurn) []script.Step {
	sideSchema := x.request.Get("output_config.format.schema")
	switch {
	case sideSchema.Exists():
		return sayOnly(structuredValue("", sideSchema))
	case strings.Contains(turn.prompt, "<summary> block"):
		return sayOnly("<summary>" + summaryText + "</summary>")
	case strings.HasPrefix(turn.prompt, "[SUGGESTION MODE"):
		return sayOnly(Suggestion)
	case strings.Contains(turn.notice, "<summary>Agent"):
		return sayOnly("sub done")
	case turn.notice != "":
		return sayOnly("bg done")
	}
	steps := plan(turn.prompt, func(n int, tool script.Step) (script.Step, bool) {
		if n >= len(turn.results) {
			return script.Step{}, false
		}
		return answerToResult(tool, turn.results[n]), true
	})
	schema := x.request.Get(`tools.#(name=="StructuredOutput").input_schema`)
	if schema.Exists() && len(turn.results) == 0 {
		steps = append(steps, script.Step{Verb: structuredOutput, Arg: structuredValue(turn.prompt, schema)})
	}
	return steps
}

func answerToResult(tool script.Step, result gjson.Result) script.Step {
	output := withoutReminders(textOf(result.Get("content")))
	switch {
	case tool.Verb != script.Run && result.Get("is_error").Bool():
		return say(string(tool.Verb) + " failed: " + output)
	case tool.Verb == script.Ask:
		var choices []string
		for _, match := range quotedAnswer.FindAllStringSubmatch(output, -1) {
			choices = append(choices, match[1])
		}
		return tool.After(cmp.Or(strings.Join(choices, "; "), output))
	case tool.Verb == script.Subagent && strings.HasPrefix(output, "Async agent"):
		return say("sub started") // "sub done" follows in the turn that the subagent's end begins.
	}
	return tool.After(output)
}
