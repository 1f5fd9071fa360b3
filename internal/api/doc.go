// Package api declares every call that the server answers, and the data that
// the calls speak of. Calls and fields are only ever added.
//
// A call is declared once, as a typed [Method] or [Feed] with its [Route] and
// its [Retry]. It is made through a [Caller]: a connection from outside the
// server, or the [Mux] from within.
//
// The comments on the calls, and on the fields of [Spec], [Pane] and [Event], are
// the tables of docs/protocol.md. So they use the names that a client sees.
//
//	declare.go, method.go, mux.go   declaring, making and handling a call
//	position.go                     parameters that are given as a list
//	error.go                        how a call fails
//	pane.go, event.go, session.go   what the calls speak of
//	the other files                 the calls, a file for each topic
package api
