// Package panes owns the panes: their processes, names and layout, and what is
// stored of them. Scripts and the interface change them through the calls that
// [Manager.Register] handles; the interface also reads them directly.
//
//	manager.go     the list of panes and the desk that lays them out
//	pane.go        one pane, and telling others when it changes
//	open.go        a new pane; spec.go checks the request, launch.go makes its command
//	process.go     starting, watching and ending its process; renew.go starts the next
//	guest.go       hooks, and agents that were typed into a shell
//	close.go       closing and reopening
//	viewer.go      which terminal shows what; input.go admits a person's keys
//	folder.go      a pane's folder, branch and changed lines
//	record.go      what is stored; checkpoint.go stores screens
//	leave.go       handing over to the next server, or stopping
//	restore.go     coming back after a crash, an upgrade or a reboot
//	calls.go       the calls; feeds.go and tap.go have those that stream
//
// The prompt queue, turns and answers are in internal/conversation.
package panes
