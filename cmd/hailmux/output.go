package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitQuestion    = 3
	exitTimeout     = 124
	exitInterrupted = 130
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

func isExit(err error) bool { return errors.As(err, &exitError{}) }

func usageError(format string, args ...any) error {
	return api.Errorf(api.CodeUsage, format, args...)
}

// report prints err, if there is one, and returns the exit code for it.
func report(err error, asJSON bool) int {
	exit, explicit := errors.AsType[exitError](err)
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case explicit && exit.cause == nil:
		return exit.code
	}
	failure, code := api.Error{Code: api.CodeOf(err), Message: err.Error()}, exitFailure
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		failure, code = api.Error{Code: "wait_timeout", Message: "timed out; allow more with --timeout"}, exitTimeout
	case errors.Is(err, context.Canceled):
		failure, code = api.Error{Code: "interrupted", Message: "interrupted"}, exitInterrupted
	case failure.Code == api.CodeUsage, failure.Code == api.CodeNoAgent:
		code = exitUsage
	}
	if explicit {
		code = exit.code
	}
	if asJSON {
		_ = printJSON(map[string]api.Error{"error": failure})
	} else {
		warn("%s", failure.Message)
	}
	return code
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

// printJSON writes value to stdout as one line.
func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// warn writes one line to stderr.
func warn(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "hailmux:", plain.Line(fmt.Sprintf(format, args...)))
}

// printTable writes rows in columns. Cells may hold any text.
func printTable(rows [][]string) error {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = plain.Line(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		if _, err := fmt.Println(strings.TrimRight(line.String(), " ")); err != nil {
			return err
		}
	}
	return nil
}
