package agent

import (
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Exchange is one turn as the agent's transcript has it. A turn of hailmux's
// may span several, since the agent starts another for a subagent's result.
type Exchange struct {
	// ID is the agent's own id for the turn, as its hooks give it in
	// [Hook.Turn]. It is "" if the agent has none.
	ID    string
	Began time.Time
	// Prompts is what was typed for it, a command included. There are several
	// if it was steered, and none if the agent began it by itself.
	Prompts []string
	// Answers is every assistant message, in order.
	Answers []string
	// AtTool is true if a tool was called after the last of the answers.
	AtTool bool
	// Outcome is done, error or interrupted once the transcript has the record
	// that closes the exchange, and "" until then.
	Outcome api.TurnState
	// Failure describes the outcome error.
	Failure *api.Failure
	// Delegated is true if subagents still worked for it when it closed.
	Delegated bool
	// Tokens is the size of the conversation at its last response, or 0.
	Tokens int
}
