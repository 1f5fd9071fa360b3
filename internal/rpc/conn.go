package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// frameStart is how every message of a server begins.
const frameStart = `{"jsonrpc"`

// Conn is a connection to a server. It is safe for concurrent use.
type Conn struct {
	link    io.ReadWriteCloser
	out     frameWriter
	lastID  atomic.Int64
	pending sync.Map // request id → *call

	greeted chan struct{}
	hello   Hello
	done    chan struct{}
	err     error // why it ended; read it only after done
}

// call is a request that waits for its replies.
type call struct {
	frames chan frame
	gone   chan struct{} // closed when its caller reads no more
}

// DefaultSocket returns the socket that this process's environment selects.
func DefaultSocket() (string, error) {
	dirs, err := home.Find()
	if err != nil {
		return "", err
	}
	return dirs.Socket(), nil
}

// Dial connects to the server at a socket and tells it env, the environment
// for the panes that this connection starts. It fails with [api.CodeNoServer] if
// nobody listens.
func Dial(socket string, env []string) (*Conn, error) {
	link, err := DialRaw(socket, env)
	if err != nil {
		return nil, err
	}
	return NewConn(link), nil
}

// DialRaw is [Dial] for a relay that passes the bytes on.
func DialRaw(socket string, env []string) (*net.UnixConn, error) {
	if err := home.CheckSocket(socket); err != nil {
		return nil, err
	}
	link, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: socket})
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOTSOCK) {
		return nil, api.Errorf(api.CodeNoServer, "no server is running; start one with `hailmux server start`")
	}
	if errors.Is(err, syscall.EPERM) { // A file's permissions give EACCES.
		return nil, api.Errorf(api.CodeRefused, "a sandbox keeps this command from hailmux's socket (%v); "+
			"run it outside the sandbox, for which an agent must ask the user; see `hailmux skill`", syscall.EPERM)
	}
	if err != nil {
		return nil, err
	}
	// If this fails, so does the first call, with the server's reason.
	out := frameWriter{w: link}
	_ = out.notify(methodHello, Hello{Protocol: Protocol, Env: env})
	return link, nil
}

// NewConn speaks the protocol over link, and closes it when the connection ends.
func NewConn(link io.ReadWriteCloser) *Conn { return NewLimitedConn(link, maxReply) }

// NewLimitedConn is [NewConn] for a server that may send lines of only so many bytes.
func NewLimitedConn(link io.ReadWriteCloser, maxLine int) *Conn {
	c := &Conn{link: link, out: frameWriter{w: link}, greeted: make(chan struct{}), done: make(chan struct{})}
	go c.read(maxLine)
	return c
}

// Close ends the connection and the calls on it.
func (c *Conn) Close() error { return c.link.Close() }

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Hello waits for the server's greeting.
func (c *Conn) Hello(ctx context.Context) (Hello, error) {
	select {
	case <-c.greeted:
		return c.hello, nil
	case <-c.done:
		return Hello{}, c.err
	case <-ctx.Done():
		return Hello{}, ctx.Err()
	}
}

// Invoke makes a call. If ctx ends first, the server is told to give it up.
func (c *Conn) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if len(request.Params) > MaxRequest-envelopeRoom {
		return nil, errRequestTooLong()
	}
	id := strconv.FormatInt(c.lastID.Add(1), 10)
	pending := &call{frames: make(chan frame, 4), gone: make(chan struct{})}
	c.pending.Store(id, pending)
	defer c.pending.Delete(id)
	defer close(pending.gone)

	fds, _ := ctx.Value(fdsKey{}).([]int)
	err := c.out.write(frame{ID: []byte(id), Method: request.Name, Params: request.Params, ByAgent: ByAgent(ctx)}, fds...)
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, net.ErrClosed) {
		// The server may have said why it hung up.
		_, err = c.next(ctx, pending)
		return nil, cmp.Or(err, errDisconnected())
	}
	if err != nil {
		return nil, errDisconnected()
	}
	response, err := c.awaitResponse(ctx, pending, request.Item)
	if err != nil {
		// The link may be stalled, so the caller does not wait for this.
		go func() { _ = c.notify(methodCancel, tagged{ID: []byte(id)}) }()
		return nil, err
	}
	if response.Error != nil {
		return nil, c.callError(request.Name, response.Error)
	}
	return response.Result, nil
}

// awaitResponse passes on a call's items, and returns the frame that ends it.
func (c *Conn) awaitResponse(ctx context.Context, pending *call, item func(json.RawMessage) error) (frame, error) {
	for {
		reply, err := c.next(ctx, pending)
		if err != nil || reply.Method != methodItem {
			return reply, err
		}
		if item == nil {
			continue
		}
		if err := item(reply.Params); err != nil {
			return frame{}, err
		}
	}
}

// next returns a call's next frame. Those that came before the connection ended still count.
func (c *Conn) next(ctx context.Context, pending *call) (frame, error) {
	select {
	case f := <-pending.frames:
		return f, nil
	case <-ctx.Done():
		return frame{}, ctx.Err()
	case <-c.done:
		if len(pending.frames) > 0 {
			return <-pending.frames, nil
		}
		return frame{}, c.err
	}
}

// Notify makes a call and waits for no result. The server handles the
// notifications of one connection in order.
func Notify[P, R any](c *Conn, method api.Method[P, R], params P) error {
	return c.notify(method.Name, params)
}

func (c *Conn) notify(name string, params any) error {
	if err := c.out.notify(name, params); err != nil {
		return errDisconnected()
	}
	return nil
}

func (c *Conn) callError(name string, failure *frameError) error {
	if failure.Data.Code == api.CodeUnknownCall {
		return api.Errorf(api.CodeUnknownCall, "the server (%s) is older than this hailmux and lacks %q; update it and run `hailmux server restart` there", c.hello.Version, name)
	}
	return &api.Error{Code: cmp.Or(failure.Data.Code, api.CodeFailed), Message: failure.Message, Files: failure.Data.Files}
}

func errDisconnected() error {
	return api.Errorf(api.CodeDisconnected, "the connection to the server was lost; see `hailmux server logs`")
}

func (c *Conn) read(maxLine int) {
	c.err = errDisconnected()
	defer close(c.done)
	defer c.link.Close()
	lines := newLineScanner(c.link, maxLine)
	for lines.Scan() {
		line := lines.Bytes()
		if !c.wasGreeted() {
			// A login script may have printed before the server did, even with no newline.
			start := bytes.Index(line, []byte(frameStart))
			line = line[max(0, start):]
		}
		var f frame
		err := json.Unmarshal(line, &f)
		if err == nil {
			c.receive(f)
		} else if bytes.HasPrefix(line, []byte(frameStart)) {
			// Some call would wait for ever for what this line said.
			c.err = api.Errorf(api.CodeDisconnected, "the connection to the server was lost in a message that cannot be read (%v); see `hailmux server logs`", err)
			return
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		c.err = api.Errorf(api.CodeFailed, "the server sent a message of over %d MiB; ask for less at a time", maxLine>>20)
	}
}

func (c *Conn) wasGreeted() bool {
	select {
	case <-c.greeted:
		return true
	default:
		return false
	}
}

// receive ignores a frame that it does not understand.
func (c *Conn) receive(f frame) {
	switch {
	case f.Method == methodHello && !c.wasGreeted():
		if err := json.Unmarshal(f.Params, &c.hello); err == nil {
			close(c.greeted)
		}
	case f.Method == methodItem:
		var item tagged
		if err := json.Unmarshal(f.Params, &item); err == nil {
			c.deliver(item.ID, frame{Method: methodItem, Params: item.Value})
		}
	case f.Error != nil && string(f.ID) == nullID:
		// An error that belongs to no call is why the server is about to hang up.
		c.err = c.callError("", f.Error)
	case f.Method == "":
		c.deliver(f.ID, f)
	}
}

// deliver blocks while the call's reader is slow, which in turn slows the server.
func (c *Conn) deliver(id json.RawMessage, f frame) {
	found, ok := c.pending.Load(string(id))
	if !ok {
		return
	}
	pending := found.(*call)
	select {
	case pending.frames <- f:
	case <-pending.gone:
	}
}
