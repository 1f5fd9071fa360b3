// Package rpc carries the calls of package api as JSON-RPC 2.0, one message to
// a line, over a unix socket or any other stream.
//
//	conn.go, serve.go   the two ends of a connection
//	frame.go, peer.go   what is on the wire, and who is on it
//	request.go          which messages are requests
//	session.go          running one connection's calls
//	batch.go            several calls with one reply
//	load.go, outbox.go  what one connection may make the server hold
//	turns.go            pacing the calls that have large replies
//	accept.go           taking connections when descriptors run out
//	dialer.go           a connection for each call, and retrying across a restart
package rpc
