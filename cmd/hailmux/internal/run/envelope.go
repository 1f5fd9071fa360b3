package run

import (
	"cmp"
	"os"
	"strings"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
)

// The files of a print run.
const (
	outputFile     = "output.jsonl"
	stderrFile     = "stderr.txt"
	structuredFile = "structured.json"
)

const maxResultText = 4096

// envelope is one status object that points at the agent's raw output.
type envelope struct {
	Status               string         `json:"status"`
	Subtype              api.NullString `json:"subtype"`
	OutputFile           api.NullString `json:"output_file"`
	StructuredOutputFile api.NullString `json:"structured_output_file"`
	StderrFile           api.NullString `json:"stderr_file"`
	ResponseBytes        int64          `json:"response_bytes"`
	StderrBytes          int64          `json:"stderr_bytes"`
	ExitCode             *int           `json:"exit_code"`
	NumTurns             *int64         `json:"num_turns"`
	TotalCostUSD         *float64       `json:"total_cost_usd"`
	SessionID            api.NullString `json:"session_id"`
	IsError              bool           `json:"is_error"`
	TerminalReason       api.NullString `json:"terminal_reason"`
	StopReason           api.NullString `json:"stop_reason"`
	ResultText           api.NullString `json:"result_text"`
	Errors               []string       `json:"errors"`
}

// describe says what the agent's process and its files came to.
func (p *printRun) describe(exit *os.ProcessState) *envelope {
	e := &envelope{ExitCode: new(exit.ExitCode())}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		e.ExitCode = new(128 + int(status.Signal()))
	}
	e.OutputFile, e.ResponseBytes = p.file(outputFile)
	e.StderrFile, e.StderrBytes = p.file(stderrFile)
	e.StructuredOutputFile, _ = p.file(structuredFile)
	text := p.final
	if end := p.end; end != nil {
		e.Subtype, e.TerminalReason, e.StopReason = api.NullString(end.Subtype), api.NullString(end.TerminalReason), api.NullString(end.StopReason)
		e.NumTurns, e.TotalCostUSD, e.Errors, text = end.Turns, end.CostUSD, end.Errors, cmp.Or(end.Text, text)
		if end.Failed {
			e.Status = reportedError
		}
	}
	e.ResultText = api.NullString(strings.ToValidUTF8(text[:min(len(text), maxResultText)], ""))
	return e
}

func (p *printRun) file(name string) (path api.NullString, size int64) {
	info, err := os.Stat(p.path(name))
	switch {
	case err != nil:
		return "", 0
	case p.Spec.Ephemeral:
		return "", info.Size()
	}
	return api.NullString(p.path(name)), info.Size()
}

// envelope completes the description with the outcome, also of a run that never started.
func (a attempt) envelope() envelope {
	e := *cmp.Or(a.Envelope, &envelope{})
	e.SessionID, e.IsError, e.Errors = a.Outcome.SessionID, a.Outcome.Error != nil, append([]string{}, e.Errors...)
	if !e.IsError {
		e.Status = "ok"
	} else if e.Status = cmp.Or(e.Status, "error"); len(e.Errors) == 0 {
		e.Errors = []string{a.Outcome.Error.Message}
	}
	return e
}

// reportedError is the status of a failure that any agent itself reported.
// Scripts know it by the name of the first agent that hailmux ran.
const reportedError = "claude_error"
