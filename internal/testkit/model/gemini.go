package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

var geminiOutput = regexp.MustCompile(`(?s)Output: (.*?)\s*(?:Process Group PGID|</untrusted_context>|\z)`)

// serveGeminiAside answers what is not streamed, such as the choice of a model or a summary.
func serveGeminiAside(x *exchange) {
	text := sessionTitle
	if schema := x.request.Get("generationConfig.responseJsonSchema"); schema.Exists() {
		data, _ := json.Marshal(exampleOf(schema))
		text = string(data)
	}
	x.sendJSON(http.StatusOK, geminiReply(object{"text": text}, "STOP"))
}

func serveGeminiCount(x *exchange) {
	x.sendJSON(http.StatusOK, object{"totalTokens": len(x.request.Raw) / bytesPerToken})
}

func serveGemini(x *exchange) {
	prompt, results := x.readGemini()
	x.prompt = prompt
	steps, ok := x.beginReply(planFromResults(prompt, results, geminiOutput), x.sendGeminiLimit)
	if !ok {
		return
	}
	send := func(part object) { x.sendData(dialect.JSON(geminiReply(part, ""))) }
	sendText := func(text string) { send(object{"text": text}) }
	beginSpeech := separateSpeeches(sendText)
	for _, step := range steps {
		tool, arguments := x.offeredTool(step)
		switch {
		case tool != "":
			send(object{"functionCall": object{"name": tool, "args": json.RawMessage(arguments)}})
		case step.Verb == script.Think:
			send(object{"text": thinkingText, "thought": true})
		default:
			x.speak(step, beginSpeech, sendText)
		}
	}
	x.sendData(dialect.JSON(geminiReply(object{"text": ""}, "STOP")))
}

func geminiReply(part object, finishReason string) object {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
	if finishReason != "" {
		candidate["finishReason"] = finishReason
	}
	usage := object{"promptTokenCount": 1200, "candidatesTokenCount": 34, "totalTokenCount": 1234, "cachedContentTokenCount": 200}
	return object{"candidates": []object{candidate}, "usageMetadata": usage}
}

// readGemini returns the last prompt, and the results of the tools that have run since.
func (x *exchange) readGemini() (prompt string, results []string) {
	for _, part := range x.request.Get(`contents.#(role=="user")#.parts|@flatten`).Array() {
		if response := part.Get("functionResponse.response"); response.Exists() {
			results = append(results, cmp.Or(response.Get("output").Str, response.Get("error").Str))
		}
		if text := withoutReminders(part.Get("text").Str); text != "" {
			prompt = text
			results = nil
			x.firstPrompt = cmp.Or(x.firstPrompt, prompt)
		}
	}
	return prompt, results
}

func (x *exchange) sendGeminiLimit(until time.Time) {
	retry := object{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": fmt.Sprintf("%.0fs", time.Until(until).Seconds())}
	failure := object{"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED", "message": "You have exhausted your quota.", "details": []object{retry}}
	x.sendJSON(http.StatusTooManyRequests, object{"error": failure})
}
