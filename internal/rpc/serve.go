package rpc

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"

	"github.com/hailmux/hailmux/internal/api"
)

// Server answers connections from processes of its own user.
type Server struct {
	Calls   *api.Mux
	Version string
	// UnderAgent, if set, reports whether a process runs under an agent.
	UnderAgent func(pid int) bool

	borrowers borrowers
}

// Serve answers one connection until it or ctx ends, then closes it. Requests
// run side by side; notifications run in order.
func (s *Server) Serve(ctx context.Context, socket *net.UnixConn) {
	defer s.borrowers.remove(socket)
	defer socket.Close()
	pid, err := admit(socket, os.Geteuid())
	if err != nil {
		slog.Warn("refused a connection", "cause", err)
		Refuse(socket, err)
		return
	}
	conn := newSession(s, socket, Peer{PID: pid})
	conn.greet()

	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = socket.CloseRead() })
	lines := newLineScanner(conn.in, MaxRequest)
	for lines.Scan() {
		conn.takeLine(ctx, lines.Bytes())
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		conn.respond(numberedError(nil, rpcInvalidRequest, errRequestTooLong()))
	}
	cancel()
	conn.end()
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
