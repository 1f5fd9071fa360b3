// Package api declares every call that the server answers, and the data that
// the calls speak of. Calls and fields are only ever added.
//
// A call is declared once, as a typed [Method] or [Feed], and made through a
// [Caller]: a connection from outside the server, or the [Mux] from within.
//
//	pane.go, event.go, error.go   what the calls speak of
//	calls.go, turns.go            the calls
//	method.go, mux.go             declaring, making and handling a call
package api
