package api

import "encoding/json"

// Call is what a [Method] or a [Feed] declares besides its types. With only a
// name, it is answered by the server that gets it, and never repeated.
type Call struct {
	Name  string
	Route Route
	Retry Retry
	// Bulky is set if a short request can get a large reply at once. A connection
	// works on only a few of each such call at a time.
	Bulky bool
}

// Route says which machine answers a call. Whatever its route, a call with a
// "host" parameter goes to that host.
type Route int

// The routes.
const (
	// Here is answered by this server, even if it names another machine's pane.
	Here Route = iota
	// ToPane goes to the machine of the pane that its "pane" parameter names.
	ToPane
	// InputToPane is ToPane, but fails at once while the link is down. Input
	// that waited for a link would arrive when nobody expects it.
	InputToPane
	// StreamFromPane is ToPane on a link of its own, so that a reader that
	// stalls holds up no other call.
	StreamFromPane
)

// Retry says whether a call is made again when its connection was lost, and
// nobody knows whether it took effect.
type Retry int

// The ways to retry.
const (
	// Never leaves it to the caller, who gets [CodeDisconnected].
	Never Retry = iota
	// Safe is for a call that does no harm when it is made twice.
	Safe
	// SafeWithKey is Safe if the "key" parameter is set, and otherwise Never.
	SafeWithKey
	// Waiting is Safe, and also outlasts a host that is out of reach: the
	// agent there works on, so the wait goes on.
	Waiting
	// WaitingIfAsked is Waiting if the "wait" parameter is set, and otherwise Safe.
	WaitingIfAsked
)

// MayRepeat reports whether the request may be made again after a lost connection.
func (r Request) MayRepeat() bool {
	if r.Retry == SafeWithKey {
		return r.retryParams().Key != ""
	}
	return r.Retry != Never
}

// Waits reports whether the request goes on while its host is out of reach.
func (r Request) Waits() bool {
	if r.Retry == WaitingIfAsked {
		return r.retryParams().Wait
	}
	return r.Retry == Waiting
}

// retryParams are the parameters that a [Retry] can depend on.
type retryParams struct {
	Key  string `json:"key"`
	Wait bool   `json:"wait"`
}

func (r Request) retryParams() retryParams {
	var params retryParams
	_ = json.Unmarshal(r.Params, &params) // The handler reports bad parameters.
	return params
}
