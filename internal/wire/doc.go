// Package wire is the socket protocol: its vocabulary, its calls, and the
// newline-delimited JSON-RPC 2.0 that carries them. The protocol only grows.
//
// A call is declared once, as a typed [Method] or [Feed], and made through a
// [Caller]: a [Conn] from outside the server, or the [Mux] from within.
//
//	pane.go, event.go, error.go   what the calls speak of
//	calls.go, turns.go            the calls
//	method.go, mux.go             declaring, making and handling a call
//	conn.go, serve.go             the two ends of a connection
//	frame.go, peer.go             what is on the wire, and who is on it
package wire
