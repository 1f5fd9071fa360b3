// Package model is a scripted language model on loopback, for the real agents.
// It obeys the directives of package script, and keeps no state: the tool
// results since the last prompt say how far the script has come.
//
//	model.go      the server, and the plan of a reply
//	messages.go   the Messages API, for Claude Code
//	responses.go  the Responses API, for Codex
//	chat.go       Chat Completions, for CodeBuddy
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

type object = dialect.Object

// Title is the name that the model gives to every session.
const Title = "Scripted session"

// Server serves all three protocols. As a proxy it refuses everything, so an
// agent that is pointed at it reaches nothing else.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
}

// Start starts a server. Stop it.
func Start() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Stop cuts off the replies that are under way, and closes the server.
func (s *Server) Stop() {
	s.CloseClientConnections()
	s.Close()
}

// Requests returns the body of every request so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[:len(s.requests):len(s.requests)]
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	x := &exchange{w: w, r: r, request: gjson.ParseBytes(body)}
	protocol := map[string]func(*exchange){"/v1/messages": messages, "/v1/responses": responses, "/v1/chat/completions": chat}[r.URL.Path]
	switch {
	case r.Method == http.MethodHead:
	case r.Method == http.MethodConnect:
		x.fail(http.StatusForbidden)
	case strings.HasSuffix(r.URL.Path, "/count_tokens"):
		x.json(http.StatusOK, object{"input_tokens": len(body) / 4})
	case protocol == nil || r.Method != http.MethodPost:
		x.fail(http.StatusNotFound)
	default:
		s.mu.Lock()
		s.requests = append(s.requests, string(body))
		s.mu.Unlock()
		protocol(x)
	}
}

// exchange is one request and its reply.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	request gjson.Result
	first   string // the conversation's first prompt
}

// plan returns the steps of the next reply to a prompt, given the outputs of
// the tools that have run since. Only the last step can be a tool.
func plan(prompt string, after func(n int, tool script.Step) (answer script.Step, ran bool)) []script.Step {
	var steps []script.Step
	tools := 0
	for _, step := range script.Parse(prompt) {
		if !step.IsTool() {
			steps = append(steps, step)
			continue
		}
		answer, ran := after(tools, step)
		if !ran {
			return append(steps, step)
		}
		steps, tools = []script.Step{answer}, tools+1
	}
	return steps
}

func say(text string) script.Step { return script.Step{Verb: script.Say, Arg: text} }

// begin sits out the waits that lead the steps. It returns false if the reply is a failure.
func (x *exchange) begin(steps []script.Step) (rest []script.Step, ok bool) {
	for ; len(steps) > 0 && steps[0].Verb == script.Wait; steps = steps[1:] {
		x.sleep(steps[0].Duration())
	}
	for _, step := range steps {
		if step.Verb == script.Fail {
			x.fail(step.Status())
			return nil, false
		}
	}
	x.w.Header().Set("Content-Type", "text/event-stream")
	return steps, true
}

// speak calls start if the step says anything, then piece for each piece, and returns the whole.
func (x *exchange) speak(step script.Step, start func(), piece func(string)) string {
	if step.Verb == script.Wait {
		x.sleep(step.Duration())
	}
	pieces, pause := step.Speech(x.first)
	for i, text := range pieces {
		if i == 0 {
			start()
		} else {
			x.sleep(pause)
		}
		piece(text)
	}
	return strings.Join(pieces, "")
}

func (x *exchange) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-x.r.Context().Done():
	}
}

func (x *exchange) event(kind string, fields object) {
	fmt.Fprintf(x.w, "event: %s\n", kind)
	x.data(string(dialect.Merge(fields, object{"type": kind})))
}

func (x *exchange) data(text string) {
	fmt.Fprintf(x.w, "data: %s\n\n", text)
	_ = http.NewResponseController(x.w).Flush() // an interrupted agent has hung up
}

func (x *exchange) json(status int, value object) {
	x.w.Header().Set("Content-Type", "application/json")
	x.w.WriteHeader(status)
	fmt.Fprintf(x.w, "%s", dialect.Merge(value))
}

func (x *exchange) fail(status int) {
	kind, ok := map[int]string{400: "invalid_request_error", 401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}[status]
	if !ok {
		kind = "api_error"
	}
	x.json(status, object{"type": "error", "error": object{"type": kind, "code": fmt.Sprint(status), "message": fmt.Sprint("scripted failure ", status)}})
}

var (
	reminder  = regexp.MustCompile(`(?s)<system-reminder.*?</system-reminder>`)
	directory = regexp.MustCompile(`[Ww]orking directory: (/[^\\"]*)`)
)

// structuredOutput is the step that hands over the value for a schema.
const structuredOutput script.Verb = "structured"

// commonTool is the call of a step, if it makes one, for the agents that share their tools' names.
func (x *exchange) commonTool(step script.Step) (name, arguments string) {
	var input object
	switch step.Verb {
	case structuredOutput:
		return "StructuredOutput", step.Arg
	case script.Subagent:
		name, input = "Agent", object{"description": "Work a while", "prompt": "[slow " + step.Arg + "]", "subagent_type": "general-purpose"}
	case script.Background:
		name, input = "Bash", object{"command": step.Arg, "description": "Start the job", "run_in_background": true}
	case script.Run, script.Write, script.Ask:
		step.Content = script.Content
		call := dialect.Call{Step: step, Path: filepath.Join(lastMatch(directory, x.request.Raw), step.Arg)}
		name, input = call.CommonTool()
	}
	return name, string(dialect.Merge(input))
}

// lastMatch returns the first group of the pattern's last match, or "".
func lastMatch(pattern *regexp.Regexp, text string) string {
	if all := pattern.FindAllStringSubmatch(text, -1); len(all) > 0 {
		return all[len(all)-1][1]
	}
	return ""
}

// textOf returns content that is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, block.Get("text").String()+block.Get("encrypted_content").String())
	}
	return strings.Join(texts, "\n")
}

// structured returns a prompt's [json] directive, or else a small value that fits the schema.
func structured(prompt string, schema gjson.Result) string {
	for _, step := range script.Parse(prompt) {
		if step.Verb == script.JSON {
			return step.Arg
		}
	}
	data, _ := json.Marshal(example(schema))
	return string(data)
}

func example(schema gjson.Result) any {
	if first := schema.Get("enum.0"); first.Exists() {
		return first.Value()
	}
	switch schema.Get("type|@values|0").String() {
	case "string":
		return Title
	case "integer", "number":
		return 1
	case "boolean":
		return true
	case "array":
		return []any{}
	}
	value := object{}
	for name, property := range schema.Get("properties").Map() {
		value[name] = example(property)
	}
	return value
}

func newID(prefix string) string {
	return prefix + "_" + strings.ReplaceAll(uuid.NewString(), "-", "")[:24]
}
