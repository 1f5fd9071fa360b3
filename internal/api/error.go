package api

import (
	"errors"
	"fmt"
)

// Error is a failure with a code that programs can act on.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Files are those that keep an undo, a redo or a revert from being made.
	Files []string `json:"files,omitempty"`
}

// The codes that any call may fail with.
const (
	CodeFailed       = "failed"
	CodeUsage        = "usage"
	CodeNotFound     = "not_found"
	CodeAmbiguous    = "ambiguous"
	CodeNoAgent      = "no_agent_found"
	CodeRefused      = "refused"
	CodeUnknownCall  = "unknown_call"
	CodeNoServer     = "no_server"
	CodeDisconnected = "disconnected" // the call may or may not have taken effect
	CodeOverflow     = "overflow"
	CodeHostDown     = "host_down"
)

// ErrBug is part of the error of a call whose handler panicked.
var ErrBug = errors.New("hit a bug")

func (e *Error) Error() string { return e.Message }

// Errorf returns an [Error] with that code.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// FilesErrorf is [Errorf] for a failure that is about some files.
func FilesErrorf(code string, files []string, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Files: files}
}

// CodeOf returns the code of err: "" for nil, [CodeFailed] if it has none.
func CodeOf(err error) string {
	if err == nil {
		return ""
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return CodeFailed
}

// FilesOf returns the files that err is about, or nil.
func FilesOf(err error) []string {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Files
	}
	return nil
}
