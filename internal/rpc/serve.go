package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
)

// Server answers connections from processes of its own user.
type Server struct {
	Calls   api.Caller
	Version string
	// UnderAgent, if set, reports whether a process runs under an agent.
	UnderAgent func(pid int) bool
}

// session is the server's side of one connection.
type session struct {
	server *Server
	out    frameWriter
	peer   Peer

	calls   sync.WaitGroup
	running sync.Map // request id → context.CancelFunc
}

// Serve answers one connection until it or ctx ends, then closes it. Requests
// run side by side; notifications run in order.
func (s *Server) Serve(ctx context.Context, socket *net.UnixConn) {
	defer socket.Close()
	pid, err := admit(socket, os.Geteuid())
	if err != nil {
		slog.Warn("refused a connection", "cause", err)
		Refuse(socket, err)
		return
	}
	conn := &session{server: s, out: frameWriter{w: socket}, peer: Peer{PID: pid}}
	// A failure is no reason to stop: a caller that has already left may have sent notifications.
	_ = conn.out.notify(methodHello, Hello{Protocol: Protocol, Version: s.Version})

	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = socket.CloseRead() })
	in := &fdReader{socket: socket}
	lines := newLineScanner(in, MaxRequest)
	for lines.Scan() {
		conn.dispatch(ctx, lines.Bytes(), in)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		_ = conn.out.write(errorFrame(nil, errRequestTooLong()))
	}
	cancel()
	conn.calls.Wait()
	closeFDs(in.fds)
}

// Refuse tells a caller why it is not served, and hangs up.
func Refuse(conn net.Conn, why error) {
	out := frameWriter{w: conn}
	_ = out.write(errorFrame(nil, why))
	_ = conn.Close()
}

// admit returns the peer's pid if it runs as uid.
func admit(socket *net.UnixConn, uid int) (pid int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peerUID int
	controlErr := raw.Control(func(fd uintptr) { pid, peerUID, err = credentials(int(fd)) })
	if err := cmp.Or(controlErr, err); err != nil {
		return 0, err
	}
	if peerUID != uid {
		return 0, api.Errorf(api.CodeRefused, "this server belongs to user %d, not to user %d", uid, peerUID)
	}
	return pid, nil
}

func (s *session) dispatch(ctx context.Context, line []byte, in *fdReader) {
	if len(bytes.TrimSpace(line)) == 0 {
		return
	}
	var request frame
	if err := json.Unmarshal(line, &request); err != nil {
		_ = s.out.write(errorFrame(nil, api.Errorf(api.CodeUsage, "not a JSON-RPC request: %v", err)))
		return
	}
	switch {
	case request.Method == methodHello:
		var hello Hello
		if err := json.Unmarshal(request.Params, &hello); err == nil && hello.Env != nil {
			s.peer.Env = hello.Env
		}
	case request.Method == methodCancel:
		var target tagged
		_ = json.Unmarshal(request.Params, &target)
		if cancel, ok := s.running.Load(string(target.ID)); ok {
			cancel.(context.CancelFunc)()
		}
	case request.ID == nil:
		_, _ = s.invoke(s.withPeer(ctx, request, nil), request, nil)
	default:
		s.start(ctx, request, in.take(request.FDs))
	}
}

func (s *session) invoke(ctx context.Context, request frame, item func(json.RawMessage) error) (json.RawMessage, error) {
	return s.server.Calls.Invoke(ctx, api.Request{Call: api.Call{Name: request.Method}, Params: request.Params, Item: item})
}

func (s *session) withPeer(ctx context.Context, request frame, fds *[]int) context.Context {
	peer := s.peer
	peer.fds = fds
	peer.byAgent = func() bool {
		if request.ByAgent {
			return true
		}
		return s.server.UnderAgent != nil && s.server.UnderAgent(peer.PID)
	}
	return context.WithValue(ctx, peerKey{}, peer)
}

// start answers a request beside the others.
func (s *session) start(connCtx context.Context, request frame, fds []int) {
	ctx, cancel := context.WithCancel(s.withPeer(connCtx, request, &fds))
	s.running.Store(string(request.ID), cancel)
	s.calls.Go(func() {
		defer cancel()
		defer s.running.Delete(string(request.ID))
		sendItem := func(value json.RawMessage) error {
			return s.out.notify(methodItem, tagged{ID: request.ID, Value: value})
		}
		result, err := s.invoke(ctx, request, sendItem)
		closeFDs(fds) // A handler that took them has left none.
		switch {
		case err == nil:
			_ = s.out.write(frame{ID: request.ID, Result: result})
		case connCtx.Err() != nil && errors.Is(err, context.Canceled):
			// The server is shutting down, and the caller may try the next one.
			_ = s.out.write(errorFrame(request.ID, errDisconnected()))
		default:
			_ = s.out.write(errorFrame(request.ID, err))
		}
	})
}
