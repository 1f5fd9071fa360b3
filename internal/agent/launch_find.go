package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// NotInstalledError reports an agent that is not on PATH.
type NotInstalledError struct{ Label, Install string }

func (e *NotInstalledError) Error() string {
	return fmt.Sprintf("%s is not installed or not on PATH; install it with: %s", e.Label, e.Install)
}

// Find returns the path of the agent's executable on env's PATH, or a [*NotInstalledError].
func Find(a *Agent, env []string) (string, error) {
	program := a.Program
	for _, name := range program.Commands {
		if path := Locate(name, env); path != "" {
			return path, nil
		}
	}
	return "", &NotInstalledError{a.Label, program.Install}
}

// Locate returns the path of an executable, searching env's PATH for a bare name, or "".
// It passes over hailmux's own shims and over relative folders.
func Locate(name string, env []string) string {
	if filepath.IsAbs(name) {
		if executable(name) {
			return name
		}
		return ""
	}
	for _, dir := range filepath.SplitList(EnvValue(env, "PATH")) {
		if path := filepath.Join(dir, name); filepath.IsAbs(dir) && executable(path) && !isShim(path) {
			return path
		}
	}
	return ""
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil
}

const shimHeader = "#!/bin/sh\n# hailmux shim\n"

// Shim returns the script that stands in for command, one of [Program.Commands], in a shell pane.
func Shim(binary, command string) []byte {
	return fmt.Appendf(nil, "%sexec %s shim %s \"$@\"\n", shimHeader, shellQuote(binary), command)
}

// isShim goes by content, since a PATH can hold the shims of several servers.
func isShim(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	head := make([]byte, len(shimHeader))
	n, _ := f.Read(head)
	return string(head[:n]) == shimHeader
}

func shellQuote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// EnvValue returns the last value that env gives to name.
func EnvValue(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Environ returns env with the plan's variables set over it, each name once.
func (p Plan) Environ(env []string) []string {
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(p.Env, func(set string) bool { return strings.HasPrefix(set, name+"=") })
	})
	return append(kept, p.Env...)
}

// Identifies reports whether the variable carries the identity of a running agent of this kind.
func (p Program) Identifies(name string) bool {
	return slices.ContainsFunc(p.Identity, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return name == pattern || wild && strings.HasPrefix(name, prefix)
	})
}
