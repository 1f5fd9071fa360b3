package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// The output formats.
const (
	FormatText     = "text"
	FormatJSON     = "json"
	FormatJSONL    = "jsonl"
	FormatEnvelope = "envelope"
)

// Reporter writes a run's progress and its final record.
type Reporter struct {
	Format          string
	Stream, Verbose bool
	Began           time.Time

	broken func(error) // told when stdout fails

	mu       sync.Mutex
	failure  error
	sequence int
	answers  []string
	tools    map[string]string // by call
	held     []string          // lines for stderr, while a screen is on it
	holding  bool
}

// header begins every record of jsonl.
type header struct {
	SchemaVersion int    `json:"schemaVersion"`
	Sequence      int    `json:"sequence"`
	ElapsedMs     int64  `json:"elapsedMs"`
	Type          string `json:"type"`
}

type record struct {
	header
	Status     string  `json:"status,omitempty"`
	Text       string  `json:"text,omitempty"`
	Message    string  `json:"message,omitempty"`
	Phase      string  `json:"phase,omitempty"`
	Name       string  `json:"name,omitempty"`
	Content    *string `json:"content,omitempty"`
	ToolCallID string  `json:"toolCallId,omitempty"`
}

// live reports whether anyone wants to hear of progress.
func (r *Reporter) live() bool { return r.Format == FormatJSONL || r.Stream || r.Verbose }

func (r *Reporter) elapsed() int64 { return time.Since(r.Began).Milliseconds() }

func (r *Reporter) status(status string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress("status", record{Status: status}, status)
}

func (r *Reporter) warn(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text != "" {
		r.progress("warning", record{Text: text, Message: text}, "")
		r.aside(text)
	}
}

func (r *Reporter) message(m agent.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch m.Kind {
	case agent.MessageAnswer:
		r.answer(strings.TrimSpace(m.Text))
	case agent.MessageThinking:
		r.progress("thinking", record{Text: m.Text}, "thinking: "+m.Text)
	case agent.MessageToolCall:
		if r.tools == nil {
			r.tools = map[string]string{}
		}
		r.tools[m.CallID] = m.Tool
		r.progress("tool", record{Phase: "call", Name: m.Tool, Content: &m.Text, ToolCallID: m.CallID}, m.Tool+": "+m.Text)
	case agent.MessageToolResult:
		r.progress("tool", record{Phase: "result", Name: cmp.Or(m.Tool, r.tools[m.CallID]), Content: &m.Text, ToolCallID: m.CallID}, "")
	default:
	}
}

func (r *Reporter) answer(text string) {
	if text == "" {
		return
	}
	if r.Format == FormatText && r.Stream {
		r.text(strings.Repeat("\n", min(1, len(r.answers))) + text)
	}
	r.answers = append(r.answers, text)
	r.progress("text", record{Text: text}, "")
}

// response is every answer so far.
func (r *Reporter) response() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.answers, "\n\n")
}

func (r *Reporter) progress(kind string, rec record, summary string) {
	if r.Format == FormatJSONL {
		rec.header = r.next(kind)
		r.json(rec)
	}
	if r.Verbose && summary != "" {
		r.aside(plain.Fit(summary, 200))
	}
}

func (r *Reporter) next(kind string) header {
	r.sequence++
	return header{schemaVersion, r.sequence, r.elapsed(), kind}
}

// aside writes a line to stderr.
func (r *Reporter) aside(text string) {
	if r.holding {
		r.held = append(r.held, text)
	} else {
		fmt.Fprintln(os.Stderr, "hailmux:", plain.Line(text))
	}
}

// hold keeps lines off stderr until release.
func (r *Reporter) hold() (release func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holding = true
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.holding = false
		for _, text := range r.held {
			r.aside(text)
		}
		r.held = nil
	}
}

// text gives a pipe the exact text, and a terminal no control codes.
func (r *Reporter) text(text string) {
	if term.IsTerminal(int(os.Stdout.Fd())) {
		text = plain.Text(text)
	}
	_, err := fmt.Println(text)
	r.wrote(err)
}

func (r *Reporter) json(value any) {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	r.wrote(encoder.Encode(value))
}

func (r *Reporter) wrote(err error) {
	if r.failure = cmp.Or(r.failure, err); err != nil && r.broken != nil {
		r.broken(err)
	}
}

// Fail writes the final record of a run that never started, and returns the exit code.
func (r *Reporter) Fail(err error) int { return r.finish(failed(err)) }

func (r *Reporter) finish(a attempt) int {
	o := &a.Outcome
	o.SchemaVersion, o.Type, o.DurationMs = schemaVersion, "result", cmp.Or(o.DurationMs, r.elapsed())
	if o.Error != nil {
		o.Type = "error"
	}
	// The end of an answer may not have reached the transcript yet.
	unsaid, consistent := strings.CutPrefix(string(o.Response), r.response())
	r.mu.Lock()
	defer r.mu.Unlock()
	if consistent {
		r.answer(strings.TrimSpace(unsaid))
	}
	switch r.Format {
	case FormatJSON:
		r.json(o)
	case FormatJSONL:
		h := r.next(o.Type)
		r.json(struct {
			*Outcome
			Sequence  int   `json:"sequence"`
			ElapsedMs int64 `json:"elapsedMs"`
		}{o, h.Sequence, h.ElapsedMs})
	case FormatEnvelope:
		r.json(a.envelope())
	default:
		r.finishText(o)
	}
	switch {
	case errors.Is(r.failure, syscall.EPIPE):
		return 0
	case r.failure != nil:
		r.aside(fmt.Sprint("cannot write the result: ", r.failure))
		return 1
	}
	return o.ExitCode()
}

func (r *Reporter) finishText(o *Outcome) {
	if answer := cmp.Or(string(o.StructuredOutput), string(o.Response)); answer != "" && !r.Stream {
		r.text(answer)
	} else if structured := string(o.StructuredOutput); structured != "" && !slices.Contains(r.answers, structured) {
		r.text(structured)
	}
	for _, denial := range o.PermissionDenials {
		r.aside("print mode refused " + denial.Tool + " " + plain.Fit(string(denial.Input), 120))
	}
	if o.Error != nil && r.failure == nil {
		r.aside(o.Error.Message)
	}
}
