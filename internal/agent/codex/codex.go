// Package codex defines Codex.
package codex

import "github.com/hailmux/hailmux/internal/agent"

// New returns the definition of Codex.
func New() *agent.Agent {
	return &agent.Agent{
		Name:        "codex",
		Label:       "Codex",
		HomeDir:     ".codex",
		HomeVar:     "CODEX_HOME",
		Program:     program(),
		Keys:        keys(),
		Wording:     wording(),
		Signals:     signals(),
		Transcripts: transcripts(),
		Settings:    settings(),
		PrintMode:   agent.PrintMode{Launch: printLaunch, ReadLine: readPrinted},
	}
}
