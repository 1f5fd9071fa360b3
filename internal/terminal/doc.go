// Package terminal lends a person's terminal to the server and takes it back.
//
// The client passes a descriptor for the terminal with the [api.Attach] feed, and
// stays to do what only it can: notice resizes, reach the clipboard, reconnect,
// and restore the terminal.
//
//	client.go     that client
//	terminal.go   setting a terminal up, and restoring it
//	relay.go      the descriptor, or a socket where the terminal cannot be opened again
//	clipboard.go  the programs that copy
//	device.go     reading and drawing, for whoever has the descriptor
//	colors.go     the colours that a terminal has
package terminal
