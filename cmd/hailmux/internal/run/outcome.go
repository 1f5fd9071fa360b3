package run

import (
	"context"
	"encoding/json"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	schemaVersion = 1
	exitUsage     = 2
)

// The codes that a run fails with, beside [api.CodeUsage] and [api.CodeNoAgent].
const (
	codeBlocked     = "blocked_prompt"
	codeExited      = "agent_exited"
	codeAgentError  = "agent_error"
	codeAuth        = "auth_required"
	codeRateLimit   = "rate_limit"
	codeCleanup     = "cleanup_failed"
	codeTimeout     = "wait_timeout"
	codeInterrupted = "interrupted"
)

// Outcome is a run's final record.
type Outcome struct {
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

type cleanup struct {
	Action string `json:"action"`
	Status string `json:"status"`
}

var (
	nothingStarted = cleanup{"none", "skipped"}
	tornDown       = cleanup{"teardown", "succeeded"}
	notTornDown    = cleanup{"teardown", "failed"}
	kept           = cleanup{"keep", "succeeded"}
)

// attempt is all that came of one try at a turn.
type attempt struct {
	Outcome  Outcome   `json:"outcome"`
	Envelope *envelope `json:"envelope,omitempty"`

	began    bool // the agent may have acted on the prompt
	rejected bool // the session could not be resumed
}

// fail gives the outcome its error, unless it has one.
func (o *Outcome) fail(err error) {
	if err == nil || o.Error != nil {
		return
	}
	code, message := api.CodeOf(err), err.Error()
	switch code {
	case api.CodeUsage, api.CodeNoAgent, codeBlocked, codeExited, codeAuth, codeRateLimit, codeCleanup, codeTimeout, codeInterrupted:
	default:
		code = codeAgentError
	}
	o.Error = &api.Error{Code: code, Message: message}
}

// ExitCode is the code that goes with the outcome.
func (o Outcome) ExitCode() int {
	if o.Error == nil {
		return 0
	}
	switch o.Error.Code {
	case api.CodeUsage, api.CodeNoAgent:
		return exitUsage
	case codeTimeout:
		return 124
	case codeInterrupted:
		return 130
	}
	return 1
}

func failureError(failure *api.Failure) error {
	code := codeAgentError
	switch failure.Kind {
	case api.FailureAuth:
		code = codeAuth
	case api.FailureRateLimit:
		code = codeRateLimit
	default:
	}
	return api.Errorf(code, "%s", failure.Text)
}

// why prefers the reason that ctx ended to the error that its end caused.
func why(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
