package agent

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// shimHeader marks a shim. They are known by content, since a PATH can hold
// those of several servers.
const shimHeader = "#!/bin/sh\n# hailmux shim\n"

// NotInstalledError reports an agent that is not on PATH.
type NotInstalledError struct{ Label, Install string }

func (e *NotInstalledError) Error() string {
	text := e.Label + " is not installed or not on PATH"
	if e.Install != "" {
		text += "; install it with: " + e.Install
	}
	return text
}

// Find returns the path of the agent's executable on env's PATH, or a [*NotInstalledError].
func Find(a *Agent, env []string) (string, error) {
	if a.Mistake != nil {
		return "", a.Mistake
	}
	for _, command := range a.Program.Commands {
		if path := a.Locate(command, env); path != "" {
			return path, nil
		}
	}
	return "", &NotInstalledError{Label: a.Label, Install: a.Program.Install}
}

// Locate returns the path of one of the agent's commands, or "".
func (a *Agent) Locate(command string, env []string) string {
	path := Locate(command, env)
	if path != "" && a.Program.IsNamesake != nil && a.Program.IsNamesake(path) {
		return ""
	}
	return path
}

// Locate returns the path of an executable, searching env's PATH for a bare name, or "".
// It passes over hailmux's own shims and over relative folders.
func Locate(name string, env []string) string {
	if filepath.IsAbs(name) {
		if isExecutable(name) {
			return name
		}
		return ""
	}
	for _, dir := range filepath.SplitList(EnvValue(env, "PATH")) {
		path := filepath.Join(dir, name)
		if filepath.IsAbs(dir) && isExecutable(path) && !isShim(path) {
			return path
		}
	}
	return ""
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	return unix.Access(path, unix.X_OK) == nil
}

// Shim returns the script that stands in for command, one of [Program.Commands], in a shell pane.
func Shim(binary, command string) []byte {
	return fmt.Appendf(nil, "%sexec %s shim %s \"$@\"\n", shimHeader, ShellQuote(binary), command)
}

func isShim(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(shimHeader))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == shimHeader
}
