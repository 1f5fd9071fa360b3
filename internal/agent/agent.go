// Package agent holds everything that differs between the coding agents that
// hailmux runs. An agent is one value, an [Agent], and each of its parts is
// declared in a file of its own:
//
//	program.go     Program: the executable, its flags and how hooks are wired
//	typing.go      Keys: how it takes a prompt, an answer and an interrupt
//	mention.go     the files and images that a prompt can name
//	picker.go      Picker: its own list of models
//	wording.go     Wording: what the options of its dialogs mean
//	usage.go       Limits: what it does at a usage limit
//	signal.go      Signals: what its hooks, status sequences, title and screen say
//	task.go        Task: the subagents, jobs and scheduled prompts that those tell of
//	transcript.go  Transcripts: where they are and how to read them
//	record.go      Record: what one line of those says; tokens.go counts, and edit.go and patch.go read edits
//	retold.go      Retold and Store: transcripts that cannot be read line by line
//	running.go     SessionFinder: the session of an agent that tells nobody which it has
//	context.go     ContextSize: how full they say that the context is
//	resume.go      Resuming: the model, mode and folder that a session had last
//	fork.go        Forking: how it forks a session from before a prompt
//	settings.go    Settings: its own files, for `hooks install` and `doctor`
//	version.go     Addition: what its older versions lack
//	policy.go      Policy: what an administrator forbids
//	defined.go     Definition: the file that says most of this, for some agents
//	wiring.go      Wiring: how such an agent loads hooks
//	print.go       PrintMode: one turn without its interface
//
// [Prepare], in launch.go, turns a Program into a command line, with the mode
// that permissions.go decides on; mode.go has those that a person
// can choose, and rights.go compares the modes of different agents.
// abilities.go says what the parts that an agent has amount to.
// The files whose names end in _common hold formats that several agents share.
//
// The subfolders named after agents each define one, and builtin lists them.
// Package definition makes one of a file.
package agent

import "path/filepath"

// Agent is all that hailmux knows about one agent. It needs only its names and
// Program.Commands. Every function in it is optional, and a part that is left
// out turns its feature off. Callers use the methods of Agent, which allow for
// that. An Agent is shared, so nobody changes it.
type Agent struct {
	// Name is the agent's name on the command line and in JSON.
	Name string
	// Label is the name that its makers use.
	Label string
	// Definition is set if a file defines the agent. With a Mistake in that, it cannot be started.
	Definition *Definition
	Mistake    error

	// HomeDir is the folder of its settings and transcripts, within the user's home.
	HomeDir string
	// HomeVar is the variable that moves that folder. A resume needs it again.
	HomeVar string
	// HomeBelow is set if HomeVar names the folder above, and is then the home's name in that.
	HomeBelow string

	Program     Program
	Keys        Keys
	Wording     Wording
	Limits      Limits
	Signals     Signals
	Transcripts Transcripts
	Resuming    Resuming
	Forking     Forking
	Settings    Settings
	PrintMode   PrintMode
}

// Home returns the folder of the agent's settings and transcripts in env, or ""
// if it has none.
func (a *Agent) Home(env []string) string {
	if moved := EnvValue(env, a.HomeVar); moved != "" {
		return a.HomeIn(moved)
	}
	if a.HomeDir == "" {
		return ""
	}
	return filepath.Join(EnvValue(env, "HOME"), a.HomeDir)
}

// HomeIn returns the agent's home, given the value of its HomeVar.
func (a *Agent) HomeIn(value string) string {
	if a.HomeBelow == "" {
		return value
	}
	return filepath.Join(value, a.HomeBelow)
}

// HomeSetting returns the entry of an environment that gives the agent a home.
func (a *Agent) HomeSetting(home string) string {
	if a.HomeBelow != "" {
		home = filepath.Dir(home)
	}
	return a.HomeVar + "=" + home
}
