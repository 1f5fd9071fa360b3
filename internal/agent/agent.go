// Package agent holds everything that differs between the coding agents that
// hailmux runs. An agent is one value, an [Agent]. The subfolders named after
// agents each define one, builtin lists them, and definition makes one of a file.
//
// Which agents there are:
//
//	registry.go    Registry: the agents that a process knows
//	defined.go     Definition: the file that describes some of them
//	abilities.go   what an agent's parts let hailmux do with it
//	find.go        its executable, and the shim that stands in for that
//	version.go     Addition: what its older versions lack
//
// Starting one:
//
//	program.go     Program: the executable and its flags
//	syntax.go      parsing its command line; args.go edits that, and env.go an environment
//	launch.go      [Prepare], which turns a Program into a command line
//	permissions.go the mode that it starts in; mode.go has those that a person can choose
//	rights.go      Rights: comparing the modes of different agents
//	plugin.go      loading hooks from a folder; wiring.go does that for a definition
//	rejected.go    finding the wiring that a version does not take
//	mcp.go         MCP servers
//	ask.go         running the agent to ask it something
//	resume.go      Resuming: the model, mode and folder that a session had last
//	fork.go        Forking: how it forks a session from before a prompt
//	print.go       PrintMode: one turn without its interface; print_guard.go keeps its checks on
//	settings.go    Settings: its own files; settings_file.go reads them safely
//	policy.go      Policy: what an administrator forbids
//
// Typing into one:
//
//	typing.go      Keys: how it takes a prompt, an answer and an interrupt
//	keyname.go     the names of the keys that a user has bound
//	mention.go     the files and images that a prompt can name
//	picker.go      Picker: its own list of models
//
// Following one:
//
//	signal.go      Signals: the readers of its hooks, status sequences, title and screen
//	hook.go        Hook: what a payload says; hook_limits.go bounds that
//	report.go      Report and Title: what a status sequence and the title say
//	task.go        Task: its subagents, jobs and scheduled prompts
//	sight.go       Sight: what a screen shows
//	screen.go      the rows of a screen; box.go, dialog.go and menu.go read its parts
//	wording.go     Wording: what the options of a dialog mean
//	resemble.go    whether two dialogs are the same one
//	usage.go       Limits: what it does at a usage limit
//
// Reading its transcripts:
//
//	transcript.go  Transcripts: where they are and how to read them
//	record.go      Record: what one line says; tokens.go counts, and edit.go and patch.go read edits
//	exchange.go    Exchange: the lines of one turn
//	context.go     ContextSize: how full the context is
//	retold.go      Retold and Store: transcripts that cannot be read line by line
//	running.go     SessionFinder: the session of an agent that tells nobody which it has
//
// The files whose names end in _common hold formats that several agents share,
// and text.go has small helpers for strings.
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
