package run

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const schemaVersion = 1

// The codes that a run fails with, beside [api.CodeUsage] and [api.CodeNoAgent].
const (
	codeBlocked     = "blocked_prompt"
	codeExited      = "agent_exited"
	codeAgentError  = "agent_error"
	codeAuth        = "auth_required"
	codeRateLimit   = "rate_limit"
	codeCleanup     = "cleanup_failed"
	codeTimeout     = output.CodeTimeout
	codeInterrupted = output.CodeInterrupted
)

// documentedCodes are those that a final record may have. Any other becomes codeAgentError.
var documentedCodes = []string{
	api.CodeUsage, api.CodeNoAgent, codeBlocked, codeExited, codeAuth, codeRateLimit, codeCleanup, codeTimeout, codeInterrupted,
}

// outcome is a run's final record. --run-id stores it too.
type outcome struct {
	SchemaVersion int            `json:"schemaVersion"`
	Type          string         `json:"type"`
	Agent         api.NullString `json:"agent"`
	Response      api.NullString `json:"response"`
	SessionID     api.NullString `json:"sessionId"`
	DurationMs    int64          `json:"durationMs"`
	Cleanup       cleanup        `json:"cleanup"`
	Error         *api.Error     `json:"error,omitempty"`

	Pane              string          `json:"pane,omitempty"` // if it is still open
	StructuredOutput  json.RawMessage `json:"structuredOutput,omitempty"`
	PermissionDenials []agent.Denial  `json:"permissionDenials,omitzero"`
}

// cleanup says what became of the agent.
type cleanup struct {
	Action string `json:"action"`
	Status string `json:"status"`
}

var (
	nothingStarted = cleanup{Action: "none", Status: "skipped"}
	tornDown       = cleanup{Action: "teardown", Status: "succeeded"}
	notTornDown    = cleanup{Action: "teardown", Status: "failed"}
	kept           = cleanup{Action: "keep", Status: "succeeded"}
)

// attempt is all that came of one try at a turn.
type attempt struct {
	Outcome  outcome   `json:"outcome"`
	Envelope *envelope `json:"envelope,omitempty"`

	began    bool // the agent may have acted on the prompt
	rejected bool // the session could not be resumed
}

// failedAttempt is an attempt that failed before any agent was started.
func failedAttempt(err error) attempt {
	a := attempt{Outcome: outcome{Cleanup: nothingStarted}}
	a.Outcome.fail(err)
	return a
}

// fail gives the outcome its error, unless it has one.
func (o *outcome) fail(err error) {
	if err == nil || o.Error != nil {
		return
	}
	code := api.CodeOf(err)
	if !slices.Contains(documentedCodes, code) {
		code = codeAgentError
	}
	o.Error = &api.Error{Code: code, Message: err.Error()}
}

func (o *outcome) exitCode() int {
	if o.Error == nil {
		return 0
	}
	return output.ExitCode(o.Error.Code)
}

func failureError(failure *api.Failure) error {
	switch failure.Kind {
	case api.FailureAuth:
		return api.Errorf(codeAuth, "%s", failure.Text)
	case api.FailureRateLimit:
		return api.Errorf(codeRateLimit, "%s", failure.Text)
	default:
		return api.Errorf(codeAgentError, "%s", failure.Text)
	}
}

// causeOf prefers the reason that ctx ended to the error that its end caused.
func causeOf(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
