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

const (
	maxResultText = 4096
	// reportedError is the status of a failure that any agent itself reported.
	// Scripts know it by the name of the first agent that hailmux ran.
	reportedError = "claude_error"
)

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
	e := &envelope{ExitCode: new(shellExitCode(exit))}
	e.OutputFile, e.ResponseBytes = p.describeFile(outputFile)
	e.StderrFile, e.StderrBytes = p.describeFile(stderrFile)
	e.StructuredOutputFile, _ = p.describeFile(structuredFile)
	text := p.lastAnswer
	if result := p.result; result != nil {
		e.Subtype = api.NullString(result.Subtype)
		e.TerminalReason = api.NullString(result.TerminalReason)
		e.StopReason = api.NullString(result.StopReason)
		e.NumTurns = result.Turns
		e.TotalCostUSD = result.CostUSD
		e.Errors = result.Errors
		if result.Failed {
			e.Status = reportedError
		}
		text = cmp.Or(result.Text, text)
	}
	text = text[:min(len(text), maxResultText)]
	e.ResultText = api.NullString(strings.ToValidUTF8(text, ""))
	return e
}

// shellExitCode is 128+N for a process that signal N ended.
func shellExitCode(exit *os.ProcessState) int {
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return exit.ExitCode()
}

// describeFile gives no path for a file that is missing, or is about to be removed.
func (p *printRun) describeFile(name string) (path api.NullString, size int64) {
	info, err := os.Stat(p.path(name))
	if err != nil {
		return "", 0
	}
	if p.Spec.Ephemeral {
		return "", info.Size()
	}
	return api.NullString(p.path(name)), info.Size()
}

// envelope completes the description with the outcome, also of a run that never started.
func (a attempt) envelope() envelope {
	var e envelope
	if a.Envelope != nil {
		e = *a.Envelope
	}
	e.SessionID = a.Outcome.SessionID
	if e.Errors == nil {
		e.Errors = []string{} // Scripts get a list, never null.
	}
	if a.Outcome.Error == nil {
		e.Status = "ok"
		return e
	}
	e.IsError = true
	e.Status = cmp.Or(e.Status, "error")
	if len(e.Errors) == 0 {
		e.Errors = []string{a.Outcome.Error.Message}
	}
	return e
}
