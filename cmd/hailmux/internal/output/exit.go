package output

import "github.com/hailmux/hailmux/internal/api"

// The exit codes of a command that failed.
const (
	ExitFailure     = 1
	ExitUsage       = 2
	ExitQuestion    = 3
	ExitTimeout     = 124
	ExitInterrupted = 130
)

// The codes of the failures that arise in a command, and not in the server.
const (
	CodeTimeout     = "wait_timeout"
	CodeInterrupted = "interrupted"
)

// ExitCode returns the exit code that goes with a failure's code.
func ExitCode(code string) int {
	switch code {
	case api.CodeUsage, api.CodeNoAgent:
		return ExitUsage
	case CodeTimeout:
		return ExitTimeout
	case CodeInterrupted:
		return ExitInterrupted
	}
	return ExitFailure
}
