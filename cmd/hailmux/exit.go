package main

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/output"
	"github.com/hailmux/hailmux/internal/api"
)

// exitError ends the command with a code. With no cause, nothing is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprint("exit code ", e.code)
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

// exitAfterReport ends a command whose report says itself what has failed.
// A reader that has closed the pipe does not turn that failure into a success.
func exitAfterReport(failed bool, printErr error) error {
	if printErr != nil && !errors.Is(printErr, syscall.EPIPE) {
		return printErr
	}
	if failed {
		return exitError{code: output.ExitFailure}
	}
	return nil
}

func isExit(err error) bool { return errors.As(err, &exitError{}) }

func usageError(format string, args ...any) error {
	return api.Errorf(api.CodeUsage, format, args...)
}

// report prints err, if there is one, and returns the exit code for it.
func report(err error, asJSON bool) int {
	// A reader that closes the pipe has had all that it wants.
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return 0
	}
	exit, explicit := errors.AsType[exitError](err)
	if explicit && exit.cause == nil {
		return exit.code
	}
	failure := describeFailure(err)
	if asJSON {
		_ = output.JSON(map[string]api.Error{"error": failure})
	} else {
		output.Warn(failure.Message)
	}
	if explicit {
		return exit.code
	}
	return output.ExitCode(failure.Code)
}

func describeFailure(err error) api.Error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return api.Error{Code: output.CodeTimeout, Message: "timed out; allow more with --timeout"}
	case errors.Is(err, context.Canceled):
		return api.Error{Code: output.CodeInterrupted, Message: "interrupted"}
	}
	return api.Error{Code: api.CodeOf(err), Message: err.Error(), Files: api.FilesOf(err)}
}

// wantsJSON looks at the arguments themselves, since they may not have parsed.
func wantsJSON(args []string) bool {
	for _, arg := range args {
		switch arg {
		case "--":
			return false
		case "--json", "--json=true":
			return true
		}
	}
	return false
}
