// Package pi defines pi, mostly in pi.toml.
package pi

import (
	_ "embed"
	"os"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
)

//go:embed pi.toml
var text string

// New returns the outline of pi.
func New() *agent.Agent {
	return definition.BuiltIn(agent.Agent{
		Name:        "pi",
		HomeDir:     ".pi/agent",
		HomeVar:     "PI_CODING_AGENT_DIR",
		Program:     agent.Program{Identity: []string{"PI_CODING_AGENT"}, IsNamesake: printsDigits},
		Signals:     agent.Signals{Mark: readMark, Session: findSession},
		Transcripts: transcripts(),
		Resuming:    agent.Resuming{Transcript: findTranscript},
	}, text)
}

// printsDigits knows the pi of Linux distributions. What npm puts in the same place is a link.
func printsDigits(path string) bool {
	if path != "/usr/bin/pi" && path != "/bin/pi" {
		return false
	}
	const maxSize = 1 << 20 // The agent as one executable is far larger.
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() < maxSize
}
