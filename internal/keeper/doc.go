// Package keeper is the process that lets panes outlive the server. It is the
// parent of every pane's process and holds a copy of each PTY master, the lock
// and the listening socket. It starts the server, and again when that ends.
// It carries no output.
//
// An upgrade does not replace the keeper, so a new server must work with an old
// one. The command "serve", the handover, the keeper.* calls and the exit code
// 75 are therefore stored formats: they may grow, and may not change.
//
//	start.go        a client starts the keeper; dial.go reaches one that runs
//	lock.go         whether one runs
//	logout.go       outliving a login on Linux; session.go has what a login means on macOS
//	handover.go     what passes from client to keeper to server
//	supervise.go    running the server: crashes, upgrades, the end
//	children.go     running the panes' processes
//	link.go         the server's side
//	mend.go         putting back the files that were deleted
//	binary.go       the private copy of hailmux
//	log.go          the log that keeper and server share
//	descriptors.go  sockets as descriptors
package keeper
