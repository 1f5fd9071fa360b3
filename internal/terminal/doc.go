// Package terminal lends a person's terminal to the server and takes it back.
//
// The client (client.go) sets the terminal up, passes a descriptor for it with
// the [api.Attach] feed, and stays to do what only it can: notice resizes, reach
// the clipboard, reconnect, and restore the terminal (terminal.go). Whoever
// reads and draws does so through a [Device], in the colours of colors.go.
package terminal
