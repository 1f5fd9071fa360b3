package api

import (
	"fmt"
	"time"
)

// Calls on the project's check, in the checkout of a pane.
var (
	// RunCheck runs the check, or joins the run that is under way. It returns `state`, `stale`, `since`,
	// `command`, `exitCode`, `seconds` and `output`, and a `reason` if there is no exit code. It can fail
	// with `no_check` or `untrusted`. A run ends when its last caller cancels.
	RunCheck = Method[PaneRef, CheckResult]{Name: "check.run", Route: ToPane, Retry: Safe}
	// StartCheck starts the check as `check.run` does, but returns at once. The run needs no caller, and
	// lasts while the pane does.
	StartCheck = Method[PaneRef, Nothing]{Name: "check.start", Route: ToPane, Retry: Safe}
	// StopCheck ends the run that is under way, if there is one.
	StopCheck = Method[PaneRef, Nothing]{Name: "check.stop", Route: ToPane, Retry: Safe}
	// GetCheck returns the last result or the run so far, or null if there is neither.
	GetCheck = Method[PaneRef, *CheckResult]{Name: "check.get", Route: ToPane, Retry: Safe, Bulky: true}
	// SendCheck gives the last failure to the agent, and returns the turn. A repeat gets the same turn.
	SendCheck = Method[PaneRef, Turn]{Name: "check.send", Route: ToPane, Retry: Safe}
)

// Calls on a project's hailmux.toml.
var (
	// GetProject returns the project's `file`, its `commands`, and whether they are `trusted`. Each
	// command has a `name` and what it would `run`.
	GetProject = Method[ProjectRef, Project]{Name: "project.get", Retry: Safe}
	// TrustProject trusts the `commands`, if they are still those of the file. Show them to a person
	// first. It is refused for an agent.
	TrustProject = Method[TrustParams, Nothing]{Name: "project.trust", Retry: Safe}
)

// The codes of a check that does not run, or stands in the way of a merge.
const (
	CodeNoCheck     = "no_check"
	CodeUntrusted   = "untrusted"
	CodeCheckFailed = "check_failed"
)

// CheckState is how far a check has come.
type CheckState string

// The states of a check.
const (
	CheckRunning CheckState = "running"
	CheckPassed  CheckState = "passed"
	CheckFailed  CheckState = "failed"
	CheckStopped CheckState = "stopped" // it was ended before it could tell
	CheckBlocked CheckState = "blocked" // it was due after a turn, and could not start
)

// CheckStatus is the last check of a checkout, in short.
type CheckStatus struct {
	State CheckState `json:"state"`
	// Stale is set if it passed or failed on other files, or with another command.
	Stale bool      `json:"stale"`
	Since time.Time `json:"since"`
}

// HasVerdict reports whether it has passed or failed.
func (s CheckStatus) HasVerdict() bool { return s.State == CheckPassed || s.State == CheckFailed }

// Words says how it stands, such as "check passed".
func (s CheckStatus) Words() string {
	switch {
	case s.Stale:
		return "check outdated"
	case s.State == CheckRunning:
		return "checking"
	case s.State == CheckBlocked:
		return "check not run"
	}
	return "check " + string(s.State)
}

// CheckResult is the last check of a checkout.
type CheckResult struct {
	CheckStatus
	Command  NullString `json:"command"`
	ExitCode *int       `json:"exitCode"` // 128+N for signal N
	Seconds  float64    `json:"seconds"`
	// Reason says why it has no exit code.
	Reason NullString `json:"reason"`
	// Output is both streams, without control codes. The middle of a long one is left out.
	Output string `json:"output"`
}

// Summary says in a few words what came of it.
func (r CheckResult) Summary() string {
	switch {
	case r.State == CheckRunning:
		return "the check is running"
	case r.State == CheckPassed:
		return "the check passed"
	case r.State == CheckBlocked:
		return "the check did not run: " + string(r.Reason)
	case r.State == CheckStopped:
		return "the check was stopped: " + string(r.Reason)
	case r.ExitCode != nil:
		return fmt.Sprint("the check failed with exit code ", *r.ExitCode)
	}
	return "the check failed: " + string(r.Reason)
}

// ProjectRef names a project by any folder in it.
type ProjectRef struct {
	Host string `json:"host,omitempty"`
	Cwd  string `json:"cwd"`
	// File is the name of a file in Cwd, to read in place of the project's hailmux.toml.
	File string `json:"file,omitempty"`
}

// Project is what a project's hailmux.toml would run.
type Project struct {
	File     string           `json:"file"`
	Commands []ProjectCommand `json:"commands"`
	Trusted  bool             `json:"trusted"`
}

// ProjectCommand is one of those commands. Its text is unfiltered.
type ProjectCommand struct {
	Name string `json:"name"` // the option that holds it
	Run  string `json:"run"`
}

// TrustParams has the commands that a person has seen.
type TrustParams struct {
	ProjectRef
	Commands []ProjectCommand `json:"commands"`
}
