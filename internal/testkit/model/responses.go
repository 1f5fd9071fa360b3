package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/script"
)

const questionReply = "<send_user_message_question_reply>"

var (
	addedContext = regexp.MustCompile(`^\s*(<[a-z_]+[ >]|# AGENTS\.md)`)
	chosenAnswer = regexp.MustCompile(`"answers?"\s*:\s*\[?\s*"([^"]*)"`)
)

// responder answers one request.
type responder struct {
	*exchange
	tools   map[string]string // the namespace of each tool on offer, by its name
	outputs map[string]string // of the calls since the last prompt, by their keys
	pending object            // the call that ends this reply
}

func serveResponses(x *exchange) {
	r := &responder{exchange: x, tools: offeredTools(x.request), outputs: map[string]string{}}
	steps, ok := x.beginReply(r.plan(), x.sendResponsesLimit)
	if !ok {
		return
	}
	id := newID("resp")
	x.sendEvent("response.created", object{"response": object{"id": id}})
	for i, step := range steps {
		switch {
		case step.IsTool():
			r.sendItem(r.pending)
		case step.Verb == script.Think:
			summary := []object{{"type": "summary_text", "text": "**Thinking**\n\n" + thinkingText}}
			r.sendItem(object{"type": "reasoning", "id": newID("rs"), "summary": summary})
		case i == len(steps)-1:
			r.sendMessage(step, "final_answer")
		default:
			r.sendMessage(step, "commentary")
		}
	}
	usage := object{
		"input_tokens": 1200, "input_tokens_details": object{"cached_tokens": 200},
		"output_tokens": 40, "output_tokens_details": object{"reasoning_tokens": 8}, "total_tokens": 1240,
	}
	x.sendEvent("response.completed", object{"response": object{"id": id, "usage": usage}})
}

func (r *responder) sendItem(item object) {
	r.sendEvent("response.output_item.done", object{"item": item})
}

func (r *responder) sendMessage(step script.Step, phase string) {
	item := object{"type": "message", "id": newID("msg"), "role": "assistant", "content": []any{}, "phase": phase}
	start := func() { r.sendEvent("response.output_item.added", object{"item": item}) }
	send := func(piece string) {
		r.sendEvent("response.output_text.delta", object{"item_id": item["id"], "delta": piece})
	}
	if text := strings.Join(r.speak(step, start, send), ""); text != "" {
		item["content"] = []object{{"type": "output_text", "text": text}}
		r.sendItem(item)
	}
}

func (r *responder) plan() []script.Step {
	metadata := gjson.Parse(r.r.Header.Get("X-Codex-Turn-Metadata"))
	source := metadata.Get("thread_source").Str
	kind := cmp.Or(metadata.Get("request_kind").Str, "turn")
	isSideRequest := kind != "turn" || !slices.Contains([]string{"", "user", "subagent", "tui_side_chat"}, source)

	prompt := r.readInput(source == "subagent")
	r.prompt = prompt
	schema := r.request.Get("text.format.schema")
	switch {
	case schema.Exists() && isSideRequest:
		return sayOnly(structuredValue("", schema))
	case schema.Exists():
		return sayOnly(structuredValue(prompt, schema))
	case isSideRequest:
		return sayOnly(summaryText)
	case strings.Contains(prompt, questionReply):
		return sayOnly("answer: " + lastMatch(chosenAnswer, prompt))
	}
	return plan(prompt, r.answerOrCall)
}

// readInput returns the last prompt, and collects the outputs that follow it.
func (r *responder) readInput(isSubagent bool) (prompt string) {
	for _, item := range r.request.Get("input").Array() {
		kind := item.Get("type").Str
		text := r.withoutImageTags(textOf(item.Get("content")))
		isContext := addedContext.MatchString(text) && !strings.Contains(text, questionReply)
		isTyped := item.Get("role").Str == "user" && !isContext
		isTask := isSubagent && kind == "agent_message"
		switch {
		case isTyped || isTask:
			prompt = text
			r.firstPrompt = cmp.Or(r.firstPrompt, text)
			clear(r.outputs)
		case strings.HasSuffix(kind, "_output"):
			key, _, _ := strings.Cut(item.Get("call_id").Str, "_")
			r.outputs[key] = textOf(item.Get("output"))
		}
	}
	return prompt
}
