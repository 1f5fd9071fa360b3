package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// session is the server's side of one connection.
type session struct {
	server *Server
	in     *fdReader
	out    *outbox
	peer   Peer
	load   *load
	turns  turns
	calls  sync.WaitGroup
}

func newSession(server *Server, socket *net.UnixConn, peer Peer) *session {
	return &session{server: server, in: &fdReader{socket: socket}, out: newOutbox(socket), peer: peer, load: newLoad()}
}

func (s *session) hello() Hello { return Hello{Protocol: Protocol, Version: s.server.Version} }

// greet ignores a failure: a caller that has already left may have sent notifications.
func (s *session) greet() { _ = s.notify(methodHello, s.hello()) }

// end waits for the calls, and until their replies have been sent.
func (s *session) end() {
	s.calls.Wait()
	s.out.close()
	closeFDs(s.in.fds)
}

// notify returns when the notification has been sent, so a slow client slows its feeds.
func (s *session) notify(method string, params any) error {
	f, err := notification(method, params)
	if err != nil {
		return err
	}
	text, err := f.encode()
	if err != nil {
		return err
	}
	return s.out.awaitSent(s.out.put(text))
}

func (s *session) respond(response frame) { s.out.put(encodeResponse(response)) }

// encodeResponse turns a result that is not JSON into an error, so that every request is answered.
func encodeResponse(response frame) []byte {
	text, err := response.encode()
	if err != nil {
		text, _ = numberedError(response.ID, rpcInternalError, err).encode()
	}
	return bytes.Clone(text) // It may wait for long, and the encoder leaves as much room again.
}

func (s *session) takeLine(ctx context.Context, line []byte) {
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return
	}
	s.out.awaitRoom()
	message, refusal := parseLine(line)
	switch {
	case refusal != nil:
		s.respond(*refusal)
	case message.IsArray():
		s.takeBatch(ctx, message)
	default:
		s.take(ctx, message, func() func(frame) { return s.respond })
	}
}

// take acts on one message. If that is due a response, it calls expect before it
// returns, and gives the response to the function that it gets.
func (s *session) take(ctx context.Context, message gjson.Result, expect func() func(frame)) {
	request, refusal := readRequest(message)
	switch {
	case refusal != nil:
		expect()(*refusal)
	case request.Method == methodHello || request.Method == methodCancel:
		result, err := s.control(request)
		if request.ID != nil {
			expect()(response(request.ID, result, err))
		}
	case request.ID == nil:
		_, _ = s.server.Calls.Invoke(s.withPeer(ctx, request, nil), callOf(request))
	default:
		s.start(ctx, request, expect())
	}
}

// control answers the methods that are about the connection itself.
func (s *session) control(request frame) (json.RawMessage, error) {
	params := gjson.ParseBytes(request.Params)
	if request.Method == methodCancel {
		target := onlyParam(params, "id")
		if !target.Exists() {
			return nil, api.Errorf(api.CodeUsage, "%s needs the id of a call", methodCancel)
		}
		s.load.cancel(idKey(target))
		return api.Encode(api.Nothing{})
	}
	if env := onlyParam(params, "env"); env.Type != gjson.Null {
		var variables []string
		if err := json.Unmarshal([]byte(env.Raw), &variables); err != nil {
			return nil, api.Errorf(api.CodeUsage, "the env of %s must be a list of strings", methodHello)
		}
		s.peer.Env = variables
	}
	return api.Encode(s.hello())
}

// onlyParam returns the one parameter of a method, by its name or its position.
func onlyParam(params gjson.Result, name string) gjson.Result {
	if params.IsArray() {
		return params.Get("0")
	}
	return params.Get(name)
}

func callOf(request frame) api.Request {
	return api.Request{Call: api.Call{Name: request.Method}, Params: request.Params}
}

func response(id, result json.RawMessage, err error) frame {
	if err != nil {
		return errorFrame(id, err)
	}
	if len(result) == 0 {
		result = json.RawMessage("null")
	}
	return frame{ID: id, Result: result}
}

func (s *session) withPeer(ctx context.Context, request frame, fds *[]int) context.Context {
	peer := s.peer
	peer.fds = fds
	forwardedForAgent := request.ByAgent
	peer.byAgent = func() bool {
		if forwardedForAgent {
			return true
		}
		return s.server.UnderAgent != nil && s.server.UnderAgent(peer.PID)
	}
	return context.WithValue(ctx, peerKey{}, peer)
}

// takeFDs returns the descriptors that came with a request.
func (s *session) takeFDs(request frame) ([]int, error) {
	fds := s.in.take(request.FDs)
	if len(fds) < request.FDs {
		closeFDs(fds)
		return nil, api.Errorf(api.CodeFailed, "the descriptors of %.100s did not arrive; their receiver may be out of descriptors (ulimit -n)", request.Method)
	}
	if len(fds) > 0 {
		s.server.borrowers.remove(s.in.socket) // It brings a terminal, so it may stay.
	}
	return fds, nil
}

// start answers a request beside the others.
func (s *session) start(connCtx context.Context, request frame, respond func(frame)) {
	fds, err := s.takeFDs(request)
	if err != nil {
		respond(errorFrame(request.ID, err))
		return
	}
	ctx, cancel := context.WithCancel(s.withPeer(connCtx, request, &fds))
	running := &runningCall{id: idKey(gjson.ParseBytes(request.ID)), size: len(request.Method) + len(request.Params), cancel: cancel}
	if err := s.load.add(running, s.out); err != nil {
		cancel()
		closeFDs(fds)
		respond(errorFrame(request.ID, err))
		return
	}
	call := callOf(request)
	s.calls.Go(func() {
		defer cancel()
		endTurn := func() {}
		defer func() { endTurn() }()
		call.AwaitTurn = func() { endTurn = s.turns.await(request.Method, s.out) }
		call.Item = func(value json.RawMessage) error {
			defer endTurn()
			return s.notify(methodItem, tagged{ID: request.ID, Value: value})
		}
		result, err := s.server.Calls.Invoke(ctx, call)
		closeFDs(fds) // A handler that took them has left none.
		s.load.remove(running)
		if connCtx.Err() != nil && errors.Is(err, context.Canceled) {
			// The server is shutting down, and the caller may try the next one.
			err = errDisconnected()
		}
		respond(response(request.ID, result, err))
	})
}
