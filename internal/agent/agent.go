// Package agent is the seam between hailmux and the coding agents that it runs.
//
// All that differs between agents is behind [Adapter], which has a facet for
// each job, a file each:
//
//	launch.go      finding the program; its arguments, environment and hooks
//	typing.go      the keys that submit a prompt or answer a dialog
//	print.go       its non-interactive mode
//	signal.go      what its hooks, status sequences and screen say
//	transcript.go  where its transcripts are and how to read them
//	settings.go    its own settings: installed hooks, and what switches hooks off
//	simulate.go    how the simulated agent imitates it
//
// The adapters are this package's subfolders, and package agents lists them.
package agent

// Adapter is everything that hailmux knows about one agent.
type Adapter interface {
	// Name is the agent's name on the command line and in JSON.
	Name() string
	// Label is the name that its makers use.
	Label() string

	Launcher
	Typist
	Printer
	Signals
	Transcripts
	Settings
	Simulated
}
