package rpc

import "context"

// Peer is who made a call.
type Peer struct {
	PID int
	Env []string // nil if it sent none

	byAgent func() bool
	fds     *[]int
}

type (
	peerKey struct{}
	fdsKey  struct{}
)

// PeerOf returns who made the call that ctx belongs to. It is the zero Peer
// for a call that the server made by itself.
func PeerOf(ctx context.Context) Peer {
	peer, _ := ctx.Value(peerKey{}).(Peer)
	return peer
}

// ByAgent reports whether the caller runs under an agent in one of the panes.
func ByAgent(ctx context.Context) bool {
	peer := PeerOf(ctx)
	return peer.byAgent != nil && peer.byAgent()
}

// WithFDs makes a call with the returned context send copies of the descriptors.
func WithFDs(ctx context.Context, fds ...int) context.Context {
	return context.WithValue(ctx, fdsKey{}, fds)
}

// TakeFDs returns the descriptors that came with a call, for the handler to close.
func TakeFDs(ctx context.Context) []int {
	held := PeerOf(ctx).fds
	if held == nil {
		return nil
	}
	fds := *held
	*held = nil
	return fds
}
