// Package keeper is the process that lets panes outlive the server. It is the
// parent of every pane's process and holds a copy of each PTY master, the lock
// and the listening socket. It starts the server, and again when that ends.
// It carries no output, and an upgrade does not replace it, so its calls and
// its estate only grow.
//
//	start.go      a client starts the keeper
//	estate.go     the descriptors that pass from client to keeper to server
//	keeper.go     running the server: crashes, upgrades, the end
//	children.go   running the panes' processes
//	link.go       the server's side
//	binary.go     the private copy of hailmux
//	log.go        the log that keeper and server share
package keeper
