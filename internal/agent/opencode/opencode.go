// Package opencode defines opencode, mostly in opencode.toml.
package opencode

import (
	_ "embed"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
)

//go:embed opencode.toml
var text string

// New returns the outline of opencode.
func New() *agent.Agent {
	return definition.BuiltIn(agent.Agent{
		Name:        "opencode",
		HomeDir:     ".local/share/opencode",
		HomeVar:     "XDG_DATA_HOME",
		HomeBelow:   "opencode",
		Program:     agent.Program{Identity: []string{"OPENCODE", "OPENCODE_PID"}},
		Signals:     agent.Signals{Mark: agent.MarkRetold, Session: findSession},
		Transcripts: transcripts(),
		Resuming:    agent.Resuming{Transcript: findTranscript},
	}, text)
}
