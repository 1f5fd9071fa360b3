package api

import (
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
)

type handler func(ctx context.Context, params json.RawMessage, item func(json.RawMessage) error) (json.RawMessage, error)

// Mux is the table of calls. Handlers are added before the first call is made.
type Mux struct {
	// Route, if set, returns the caller that should get a call instead, or nil.
	Route func(name string, params json.RawMessage) Caller

	handlers map[string]handler
}

func (m *Mux) add(name string, h handler) {
	if m.handlers == nil {
		m.handlers = map[string]handler{}
	}
	if m.handlers[name] != nil {
		panic("api: two handlers for " + name)
	}
	m.handlers[name] = h
}

// Names lists the calls that have a handler.
func (m *Mux) Names() []string {
	return slices.Sorted(maps.Keys(m.handlers))
}

// Invoke runs a call's handler. A panic in it fails that call alone.
func (m *Mux) Invoke(ctx context.Context, name string, params json.RawMessage, item func(json.RawMessage) error) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a call", "call", name, "cause", cause, "stack", string(debug.Stack()))
			err = Errorf(CodeFailed, "%s hit a bug: %v; see `hailmux server logs`", name, cause)
		}
	}()
	if m.Route != nil {
		if other := m.Route(name, params); other != nil {
			return other.Invoke(ctx, name, params, item)
		}
	}
	h := m.handlers[name]
	if h == nil {
		return nil, Errorf(CodeUnknownCall, "unknown call %q", name)
	}
	return h(ctx, params, item)
}
