// Package codebuddy defines CodeBuddy.
package codebuddy

import "github.com/hailmux/hailmux/internal/agent"

// New returns the definition of CodeBuddy.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "codebuddy",
		Label:       "CodeBuddy",
		HomeDir:     ".codebuddy",
		HomeVar:     "CODEBUDDY_CONFIG_DIR",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Signals:     signals(),
		Transcripts: transcripts(),
		Settings:    settings(),
		PrintMode:   agent.StreamJSON(),
	}
}
