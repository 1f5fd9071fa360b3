package rpc

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"syscall"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// Protocol counts the times that calls were added.
	Protocol = 2
	// protocolName is what every message has as its "jsonrpc".
	protocolName = "2.0"
	// MaxRequest is the longest line that the server reads.
	MaxRequest = 32 << 20
	// maxReply is the longest line that a client reads.
	maxReply = 256 << 20
	// envelopeRoom is what a request's line needs besides its parameters.
	envelopeRoom = 1024
	// maxFDs is how many descriptors one request may bring.
	maxFDs = 4
	// maxHeldFDs is how many may have come, and not yet have been claimed by a request.
	maxHeldFDs = 16
)

// Notifications that belong to the protocol itself.
const (
	methodHello  = "hello"
	methodItem   = "item"
	methodCancel = "cancel"
)

// Hello is the first message in each direction. A client may leave it out.
type Hello struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version,omitempty"`
	// Env is a client's environment, for the panes that it starts or wakes.
	Env []string `json:"env,omitempty"`
}

// frame is one line of JSON-RPC: a request, a response or a notification.
type frame struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *frameError     `json:"error,omitempty"`

	FDs     int  `json:"fds,omitempty"`     // descriptors sent with the request
	ByAgent bool `json:"byAgent,omitempty"` // forwarded for an agent
}

// tagged is the parameters of an item or a cancellation.
type tagged struct {
	ID    json.RawMessage `json:"id"`
	Value json.RawMessage `json:"value,omitempty"`
}

type frameError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    struct {
		Code  string   `json:"code"`
		Files []string `json:"files,omitempty"`
	} `json:"data"`
}

// The numbers are JSON-RPC's.
const (
	rpcParseError     = -32700
	rpcInvalidRequest = -32600
	rpcUnknownMethod  = -32601
	rpcBadParams      = -32602
	rpcInternalError  = -32603
	rpcServerError    = -32000
)

// nullID stands for an id that could not be told.
const nullID = "null"

// errorFrame is the response of a call that failed.
func errorFrame(id json.RawMessage, err error) frame {
	number := rpcServerError
	switch code := api.CodeOf(err); {
	case code == api.CodeUnknownCall:
		number = rpcUnknownMethod
	case code == api.CodeUsage:
		number = rpcBadParams
	case errors.Is(err, api.ErrBug):
		number = rpcInternalError
	}
	return numberedError(id, number, err)
}

func numberedError(id json.RawMessage, number int, err error) frame {
	if id == nil {
		id = json.RawMessage(nullID)
	}
	e := &frameError{Code: number, Message: err.Error()}
	e.Data.Code = api.CodeOf(err)
	e.Data.Files = api.FilesOf(err)
	return frame{ID: id, Error: e}
}

// encode returns a frame's JSON.
func (f frame) encode() ([]byte, error) {
	f.JSONRPC = protocolName
	text, err := api.Encode(f)
	return plain.JSON(text), err // `hailmux stdio` may print it to a terminal.
}

func notification(method string, params any) (frame, error) {
	raw, err := api.Encode(params)
	return frame{Method: method, Params: raw}, err
}

func errRequestTooLong() error {
	return api.Errorf(api.CodeUsage, "a request may be at most %d MiB", MaxRequest>>20)
}

// frameWriter writes whole frames, one at a time.
type frameWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (fw *frameWriter) notify(method string, params any) error {
	f, err := notification(method, params)
	if err != nil {
		return err
	}
	return fw.write(f)
}

func (fw *frameWriter) write(f frame, fds ...int) error {
	f.FDs = len(fds)
	line, err := f.encode()
	if err != nil {
		return err
	}
	line = append(line, '\n')
	fw.mu.Lock()
	defer fw.mu.Unlock()
	if len(fds) > 0 {
		socket, ok := fw.w.(*net.UnixConn)
		if !ok {
			return errors.New("descriptors can only be sent over a unix socket")
		}
		// The descriptors ride on the first byte, so they arrive before their request is whole.
		if _, _, err := socket.WriteMsgUnix(line[:1], syscall.UnixRights(fds...), nil); err != nil {
			return err
		}
		line = line[1:]
	}
	_, err = fw.w.Write(line)
	return err
}

func newLineScanner(r io.Reader, limit int) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, limit)
	return lines
}

// fdReader reads a socket and keeps the descriptors that come with the bytes.
type fdReader struct {
	socket *net.UnixConn
	fds    []int
}

func (r *fdReader) Read(p []byte) (int, error) {
	control := make([]byte, syscall.CmsgSpace(4*maxFDs))
	n, controlLen, _, _, err := r.socket.ReadMsgUnix(p, control)
	if err != nil {
		return 0, err
	}
	messages, _ := syscall.ParseSocketControlMessage(control[:controlLen])
	for i := range messages {
		fds, _ := syscall.ParseUnixRights(&messages[i])
		r.fds = append(r.fds, fds...)
	}
	if len(r.fds) > maxHeldFDs {
		return 0, errors.New("too many descriptors")
	}
	return n, nil
}

// take hands over the n oldest descriptors, or as many as there are.
func (r *fdReader) take(n int) []int {
	n = max(0, min(n, len(r.fds)))
	taken := r.fds[:n:n]
	r.fds = r.fds[n:]
	return taken
}

func closeFDs(fds []int) {
	for _, fd := range fds {
		_ = syscall.Close(fd)
	}
}
