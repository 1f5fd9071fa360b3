// Package gemini defines Gemini CLI, mostly in gemini.toml.
package gemini

import (
	_ "embed"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
)

//go:embed gemini.toml
var text string

// New returns the outline of Gemini CLI.
func New() *agent.Agent {
	return definition.BuiltIn(agent.Agent{
		Name:        "gemini",
		HomeDir:     ".gemini",
		HomeVar:     "GEMINI_CLI_HOME",
		HomeBelow:   ".gemini",
		Program:     agent.Program{Identity: []string{"GEMINI_CLI"}},
		Signals:     agent.Signals{Mark: agent.MarkRetold, Session: findSession},
		Transcripts: transcripts(),
		Resuming:    agent.Resuming{Transcript: findTranscript},
	}, text)
}
