// Package model is a scripted language model on loopback, for the real agents.
// It obeys the directives of package script, and keeps no state but a usage limit:
// the tool results since the last prompt say how far the script has come.
//
//	model.go      the server
//	exchange.go   one request, and the streaming of its reply
//	limit.go      the usage limit, and each API's reply at it
//	plan.go       the steps of a reply
//	background.go the calls that start a workflow or schedule a prompt
//	arguments.go  what only this model reads in a directive
//	messages.go   the Messages API, for Claude Code
//	responses.go  the Responses API, for Codex, whose tools are in responses_tools.go
//	chat.go       Chat Completions, for CodeBuddy, Copilot CLI, opencode and pi
//	gemini.go     the Gemini API, for Gemini CLI
//	tools.go      the tools of the agents on those two
package model

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
)

type object = dialect.Object

// Suggestion is the next prompt that the model suggests, if Claude Code asks for one.
const Suggestion = "run the tests"

const (
	// sessionTitle is the name that the model gives to every session.
	sessionTitle  = "Scripted session"
	summaryText   = "A scripted summary."
	thinkingText  = "Thinking it over."
	bytesPerToken = 4
)

var protocols = map[string]func(*exchange){
	"/v1/messages":         serveMessages,
	"/v1/responses":        serveResponses,
	"/v1/chat/completions": serveChat,

	// Gemini's paths have the model before a colon.
	"streamGenerateContent": serveGemini,
	"generateContent":       serveGeminiAside,
	"countTokens":           serveGeminiCount,
}

// Server serves all the protocols. As a proxy it refuses everything, so an
// agent that is pointed at it reaches nothing else.
type Server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []string
	account  account
}

// Start starts a server. The caller must stop it.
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
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	x := &exchange{w: w, r: r, account: &s.account, request: gjson.ParseBytes(body)}
	protocol := protocols[r.URL.Path[strings.LastIndex(r.URL.Path, ":")+1:]]
	switch {
	case r.Method == http.MethodHead:
		w.WriteHeader(http.StatusOK)
	case r.Method == http.MethodConnect:
		x.sendFailure(http.StatusForbidden)
	case strings.HasSuffix(r.URL.Path, "/count_tokens"):
		x.sendJSON(http.StatusOK, object{"input_tokens": len(body) / bytesPerToken})
	case protocol == nil || r.Method != http.MethodPost:
		x.sendFailure(http.StatusNotFound)
	default:
		s.remember(string(body))
		protocol(x)
	}
}

func (s *Server) remember(request string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
}
