// Package claude defines Claude Code.
package claude

import "github.com/hailmux/hailmux/internal/agent"

// New returns the definition of Claude Code.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "claude",
		Label:       "Claude Code",
		HomeDir:     ".claude",
		HomeVar:     "CLAUDE_CONFIG_DIR",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Signals:     signals(),
		Transcripts: transcripts(),
		Settings:    settings(),
		PrintMode:   agent.StreamJSON(),
	}
}
