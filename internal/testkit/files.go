package testkit

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Path makes a path absolute: from the project or, after "~/", from the home.
func (h *Home) Path(name string) string {
	name = home.ExpandTilde(name, h.Dir)
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(h.Project, name)
}

// Write writes a file, executable if it starts with "#!", and returns its [Home.Path].
func (h *Home) Write(name, content string) string {
	h.t.Helper()
	path := h.Path(name)
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
	}
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(withoutForks(func() error { return os.WriteFile(path, []byte(content), mode) }))
	return path
}

// Script writes a shell script to the home, and returns its path. A pane's frame shows
// its command line, so a test that waits for the words of "sh -c" would find them too soon.
func (h *Home) Script(name, text string) string {
	return h.Write("~/"+name, "#!/bin/sh\n"+text+"\n")
}

// withoutForks writes while no other test starts a process, which would hold the
// file open for a moment: running it then fails with "text file busy".
func withoutForks(write func() error) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return write()
}

// Read returns a file's content, or "" if there is none.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(h.Path(name))
	return string(data)
}

// Configure writes hailmux's config.
func (h *Home) Configure(toml string) { h.Write(h.Dirs.ConfigFile(), toml) }

// Past writes the transcript of a session that the agent held in the project, and returns its id.
func (h *Home) Past(agent string, age time.Duration, prompts ...string) string {
	h.t.Helper()
	past := sim.Past{Cwd: h.Project, Age: age, Prompts: prompts}
	id, err := past.Write(Agents().Named(agent), h.Dir, sim.Directives)
	h.check(err)
	return id
}
