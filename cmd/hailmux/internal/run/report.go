package run

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// The output formats.
const (
	FormatText     = "text"
	FormatJSON     = "json"
	FormatJSONL    = "jsonl"
	FormatEnvelope = "envelope"
)

// Reporter writes a run's progress and its final record. It is safe for concurrent use.
type Reporter struct {
	Format  string
	Stream  bool
	Verbose bool
	Began   time.Time

	onWriteError func(error)

	mu        sync.Mutex
	writeErr  error // the first, on stdout
	sequence  int
	answers   []string
	toolNames map[string]string // by the id of the call
	holding   bool              // a screen is on stderr
	held      []string          // lines that wait for stderr
}

// record is one line of progress in jsonl.
type record struct {
	SchemaVersion int     `json:"schemaVersion"`
	Sequence      int     `json:"sequence"`
	ElapsedMs     int64   `json:"elapsedMs"`
	Type          string  `json:"type"`
	Status        string  `json:"status,omitempty"`
	Text          string  `json:"text,omitempty"`
	Message       string  `json:"message,omitempty"`
	Phase         string  `json:"phase,omitempty"`
	Name          string  `json:"name,omitempty"`
	Content       *string `json:"content,omitempty"`
	ToolCallID    string  `json:"toolCallId,omitempty"`
}

// finalRecord is the last line of jsonl.
type finalRecord struct {
	outcome
	Sequence  int   `json:"sequence"`
	ElapsedMs int64 `json:"elapsedMs"`
}

// isLive reports whether anyone wants to hear of progress.
func (r *Reporter) isLive() bool { return r.Format == FormatJSONL || r.Stream || r.Verbose }

func (r *Reporter) elapsedMs() int64 { return time.Since(r.Began).Milliseconds() }

func (r *Reporter) status(state api.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writeRecord(record{Type: "status", Status: string(state)})
	r.writeVerbose(string(state))
}

func (r *Reporter) warnf(format string, args ...any) { r.warn(fmt.Sprintf(format, args...)) }

// warn does nothing if text is empty.
func (r *Reporter) warn(text string) {
	if text == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writeRecord(record{Type: "warning", Text: text, Message: text})
	r.writeStderr(text)
}

func (r *Reporter) message(m api.TurnMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch m.Kind {
	case api.MessageAnswer:
		r.writeAnswer(m.Text)
	case api.MessageThinking:
		r.writeRecord(record{Type: "thinking", Text: m.Text})
		r.writeVerbose("thinking: " + m.Text)
	case api.MessageToolCall:
		if r.toolNames == nil {
			r.toolNames = map[string]string{}
		}
		r.toolNames[m.CallID] = m.Tool
		r.writeRecord(record{Type: "tool", Phase: "call", Name: m.Tool, Content: &m.Text, ToolCallID: m.CallID})
		r.writeVerbose(m.Tool + ": " + m.Text)
	case api.MessageToolResult:
		name := cmp.Or(m.Tool, r.toolNames[m.CallID])
		r.writeRecord(record{Type: "tool", Phase: "result", Name: name, Content: &m.Text, ToolCallID: m.CallID})
	default:
	}
}

// response returns every answer so far.
func (r *Reporter) response() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Join(r.answers, "\n\n")
}

// holdStderr keeps lines off stderr until release.
func (r *Reporter) holdStderr() (release func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holding = true
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.holding = false
		output.Warn(r.held...)
		r.held = nil
	}
}

// Fail writes the final record of a run that never started, and returns the exit code.
func (r *Reporter) Fail(err error) int { return r.finish(failedAttempt(err)) }

// finish writes the final record, and returns the exit code.
func (r *Reporter) finish(a attempt) int {
	o := &a.Outcome
	o.SchemaVersion = schemaVersion
	o.DurationMs = cmp.Or(o.DurationMs, r.elapsedMs())
	o.Type = "result"
	if o.Error != nil {
		o.Type = "error"
	}
	// The end of an answer may not have reached the transcript yet.
	unreported, continues := strings.CutPrefix(string(o.Response), r.response())

	r.mu.Lock()
	defer r.mu.Unlock()
	if continues {
		r.writeAnswer(unreported)
	}
	switch r.Format {
	case FormatJSON:
		r.check(output.JSON(o))
	case FormatJSONL:
		r.check(output.JSON(finalRecord{outcome: *o, Sequence: r.sequence + 1, ElapsedMs: r.elapsedMs()}))
	case FormatEnvelope:
		r.check(output.JSON(a.envelope()))
	default:
		r.writeFinalText(o)
	}
	if errors.Is(r.writeErr, syscall.EPIPE) {
		return 0 // The reader has had all that it wants.
	}
	if r.writeErr != nil {
		r.writeStderr("cannot write the result: " + r.writeErr.Error())
		return output.ExitFailure
	}
	return o.exitCode()
}

// The methods below need r.mu.

func (r *Reporter) writeFinalText(o *outcome) {
	answer := string(o.StructuredOutput)
	if !r.Stream {
		answer = cmp.Or(answer, string(o.Response))
	}
	streamed := r.Stream && slices.Contains(r.answers, answer)
	if len(o.StructuredOutput) > 0 {
		answer = string(plain.JSON(o.StructuredOutput))
	}
	if answer != "" && !streamed {
		r.check(output.Answer(answer))
	}
	for _, denial := range o.PermissionDenials {
		r.writeStderr("print mode refused " + denial.Tool + " " + plain.Fit(string(denial.Input), 120))
	}
	if o.Error != nil && r.writeErr == nil {
		r.writeStderr(o.Error.Message)
	}
}

func (r *Reporter) writeAnswer(text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	if r.Format == FormatText && r.Stream {
		separator := ""
		if len(r.answers) > 0 {
			separator = "\n"
		}
		r.check(output.Answer(separator + text))
	}
	r.answers = append(r.answers, text)
	r.writeRecord(record{Type: "text", Text: text})
}

func (r *Reporter) writeRecord(rec record) {
	if r.Format != FormatJSONL {
		return
	}
	r.sequence++
	rec.SchemaVersion = schemaVersion
	rec.Sequence = r.sequence
	rec.ElapsedMs = r.elapsedMs()
	r.check(output.JSON(rec))
}

func (r *Reporter) writeVerbose(summary string) {
	if r.Verbose {
		r.writeStderr(plain.Fit(summary, 200))
	}
}

func (r *Reporter) writeStderr(text string) {
	if r.holding {
		r.held = append(r.held, text)
		return
	}
	output.Warn(text)
}

// check takes the result of a write to stdout. A failure ends the run, since nobody can get its answer.
func (r *Reporter) check(err error) {
	if err == nil {
		return
	}
	r.writeErr = cmp.Or(r.writeErr, err)
	if r.onWriteError != nil {
		r.onWriteError(err)
	}
}
