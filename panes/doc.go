// Package panes is the set of panes, their layout, and the calls on them.
// Scripts and the interface change them through the calls that
// [Manager.Register] handles; the interface also reads them directly.
//
//	manager.go       the list of panes
//	workspace.go     the layout and what is stored with it; layout_calls.go and layout_shapes.go change it
//	warnings.go      troubles that a person should know of
//	calls.go         the calls; feeds.go has those that stream, hooks.go those from agents
//	open.go          a new pane; spec.go checks the request
//	placement.go     the tab that it joins, and what a tab is named after
//	popup.go         a command that runs for another pane, and may lie over it
//	parent.go        the pane or the agent that a call comes from
//	child.go         a pane that an agent opens; drive.go keeps agents from using other panes' rights
//	close.go         closing; work.go says what that would end
//	worktree.go      listing and removing worktrees
//	up.go            the panes of a project's file; up_save.go writes them there
//	setup.go         waiting for a worktree's set-up
//	land.go          commit, sync and merge; land_close.go cleans up, land_ask.go asks the agent, land_pr.go has pull requests
//	person.go        keeping agents from landing, undoing and discarding work
//	failure.go       giving a command's failure to an agent
//	reopen.go        bringing a closed pane back
//	resume.go        a pane for a session that has run before
//	fork.go          a pane for a session as it was before a prompt
//	handoff.go       giving a conversation to another agent; handoff_limit.go does so at a usage limit
//	viewers.go       which terminal shows what; input.go passes on its keys
//	sizes.go         the sizes of panes that no terminal shows
//	focus.go         a script that moves a terminal's focus
//	slots.go         the cap on working agents, and the config that panes follow
//	inbox.go         what waits for a person; presence.go knows how long they were away
//	restore.go       coming back after a crash, an upgrade or a reboot
//	mend.go          storing everything again after a folder was deleted
//	newer.go         refusing to start on a newer hailmux's files
//	leave.go         handing over to the next server, or stopping
//	erase.go         leaving no text of a session that was forgotten or deleted
//	hosts.go         the panes of other machines
//	replay.go        running a recording through the code that follows an agent
//
// One pane is made of these, from the outside in:
//
//	internal/pane          its goroutine, its process, and all waiting for the world
//	internal/conversation  one step of it, as a function of state, message and time
//	internal/observe       the agent's terminal and hooks as signals
//	internal/activity      what a shell or a command is doing, and bells
//	internal/turns         the queue of prompts, their results, and the journal
//	internal/typing        the keys that hailmux presses
//	internal/comments      the comments of a review that are not sent yet
//	internal/brief         what an agent is told when it takes over
//	internal/store         the stored files
//
// What an agent may give to a pane that it opens is decided in internal/rights.
//
// The panes in one git checkout share its owner, in internal/checkout, and the
// snapshots of its files, in internal/timeline. All panes share the slots
// for working agents, in internal/slots.
package panes
