package rpc

import (
	"bufio"
	"bytes"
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
	conn := &session{server: s, out: frameWriter{w: socket}}
	var err error
	if conn.peer.PID, err = admit(socket, os.Geteuid()); err != nil {
		slog.Warn("refused a connection", "cause", err)
		Refuse(socket, err)
		return
	}
	// A caller that has already left may have sent notifications: read on.
	_ = conn.out.notify(methodHello, Hello{Protocol: Protocol, Version: s.Version})

	ctx, cancel := context.WithCancel(ctx)
	defer context.AfterFunc(ctx, func() { _ = socket.CloseRead() })()
	in := &fdReader{socket: socket}
	lines := newLineScanner(in, MaxRequest)
	for lines.Scan() {
		conn.dispatch(ctx, lines.Bytes(), in)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		_ = conn.out.write(errorFrame(nil, api.Errorf(api.CodeUsage, "a request may be at most %d MiB", MaxRequest>>20)))
	}
	cancel()
	conn.calls.Wait()
	closeFDs(in.fds)
}

// Refuse tells a caller why it is not served, and hangs up.
func Refuse(conn net.Conn, why error) {
	_ = (&frameWriter{w: conn}).write(errorFrame(nil, why))
	_ = conn.Close()
}

// admit returns the peer's pid if it runs as uid.
func admit(socket *net.UnixConn, uid int) (pid int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peerUID int
	if failed := raw.Control(func(fd uintptr) { pid, peerUID, err = credentials(int(fd)) }); failed != nil {
		return 0, failed
	}
	if err == nil && peerUID != uid {
		err = api.Errorf(api.CodeRefused, "this server belongs to user %d, not to user %d", uid, peerUID)
	}
	return pid, err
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
		if json.Unmarshal(request.Params, &hello) == nil && hello.Env != nil {
			s.peer.Env = hello.Env
		}
	case request.Method == methodCancel:
		var target tagged
		_ = json.Unmarshal(request.Params, &target)
		if cancel, ok := s.running.Load(string(target.ID)); ok {
			cancel.(context.CancelFunc)()
		}
	case request.ID == nil:
		_, _ = s.server.Calls.Invoke(s.withPeer(ctx, request, nil), api.Request{Call: api.Call{Name: request.Method}, Params: request.Params})
	default:
		s.start(ctx, request, in.take(request.FDs))
	}
}

func (s *session) withPeer(ctx context.Context, request frame, fds *[]int) context.Context {
	peer := s.peer
	peer.fds = fds
	peer.byAgent = func() bool {
		return request.ByAgent || s.server.UnderAgent != nil && s.server.UnderAgent(peer.PID)
	}
	return context.WithValue(ctx, peerKey{}, peer)
}

func (s *session) start(connCtx context.Context, request frame, fds []int) {
	ctx, cancel := context.WithCancel(s.withPeer(connCtx, request, &fds))
	s.running.Store(string(request.ID), cancel)
	s.calls.Go(func() {
		defer cancel()
		defer s.running.Delete(string(request.ID))
		result, err := s.server.Calls.Invoke(ctx, api.Request{Call: api.Call{Name: request.Method}, Params: request.Params, Item: func(value json.RawMessage) error {
			return s.out.notify(methodItem, tagged{ID: request.ID, Value: value})
		}})
		closeFDs(fds)
		switch {
		case err == nil:
			_ = s.out.write(frame{ID: request.ID, Result: result})
		case connCtx.Err() != nil && errors.Is(err, context.Canceled):
			_ = s.out.write(errorFrame(request.ID, errDisconnected()))
		default:
			_ = s.out.write(errorFrame(request.ID, err))
		}
	})
}
