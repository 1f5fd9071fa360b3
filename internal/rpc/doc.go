// Package rpc carries the calls of package api as JSON-RPC 2.0, one message to
// a line, over a unix socket or any other stream.
//
//	conn.go, serve.go   the two ends of a connection
//	frame.go, peer.go   what is on the wire, and who is on it
//	dialer.go           a connection for each call, and retrying across a restart
package rpc
