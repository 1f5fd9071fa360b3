package api

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
)

// Mux is the table of calls. It is safe for concurrent use, once Forward is set.
type Mux struct {
	// Forward, if set, returns the caller that should get a request instead, or
	// nil. Reply is the type of the call's result, or of a feed's items.
	Forward func(request Request, reply reflect.Type) Caller

	mu       sync.RWMutex
	handlers map[string]handler
}

type handler struct {
	call   Call
	params reflect.Type
	reply  reflect.Type
	run    func(context.Context, Request) (any, error)
}

func (m *Mux) add(call Call, params, reply reflect.Type, run func(context.Context, Request) (any, error)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.handlers == nil {
		m.handlers = map[string]handler{}
	}
	if _, taken := m.handlers[call.Name]; taken {
		panic("api: two handlers for " + call.Name)
	}
	m.handlers[call.Name] = handler{call: call, params: params, reply: reply, run: run}
}

// Names lists the calls that have a handler.
func (m *Mux) Names() []string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Sorted(maps.Keys(m.handlers))
}

func (m *Mux) handlerOf(name string) (h handler, found bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	h, found = m.handlers[name]
	return h, found
}

// Invoke runs the handler of the call with the request's name. A panic in it
// fails that call alone.
func (m *Mux) Invoke(ctx context.Context, request Request) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a call", "call", request.Name, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s %w: %v; see `hailmux server logs`", request.Name, ErrBug, cause)
		}
	}()
	h, found := m.handlerOf(request.Name)
	if !found {
		return nil, Errorf(CodeUnknownCall, "unknown call %.100q", request.Name)
	}
	request.Call = h.call // Only the name travels over a connection.
	request.Params, err = h.byName(request.Params)
	if err != nil {
		return nil, err
	}
	if m.Forward != nil {
		if other := m.Forward(request, h.reply); other != nil {
			return other.Invoke(ctx, request)
		}
	}
	if request.Bulky && request.AwaitTurn != nil && !request.Waits() {
		request.AwaitTurn()
	}
	value, err := h.run(ctx, request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}
