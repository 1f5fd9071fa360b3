package api

import (
	"context"
	"encoding/json"
	"fmt"
)

// Caller makes calls. Item receives what a feed sends, and is nil for a method.
type Caller interface {
	Invoke(ctx context.Context, name string, params json.RawMessage, item func(json.RawMessage) error) (json.RawMessage, error)
}

// Method is a call that takes a P and returns an R.
type Method[P, R any] struct{ Name string }

// Call makes the call.
func (m Method[P, R]) Call(ctx context.Context, c Caller, params P) (R, error) {
	var result R
	raw, err := invoke(ctx, c, m.Name, params, nil)
	if err == nil {
		err = json.Unmarshal(raw, &result)
	}
	return result, err
}

// Handle makes fn the handler of the call.
func (m Method[P, R]) Handle(mux *Mux, fn func(context.Context, P) (R, error)) {
	handle(mux, m.Name, func(ctx context.Context, params P, _ func(json.RawMessage) error) (any, error) {
		return fn(ctx, params)
	})
}

// Feed is a call that takes a P and sends items of type T until it ends.
type Feed[P, T any] struct{ Name string }

// Each makes the call and passes each item to fn, until the feed or ctx ends
// or fn fails. While fn runs, other calls on the same connection may wait.
func (f Feed[P, T]) Each(ctx context.Context, c Caller, params P, fn func(T) error) error {
	_, err := invoke(ctx, c, f.Name, params, func(raw json.RawMessage) error {
		var item T
		if err := json.Unmarshal(raw, &item); err != nil {
			return fmt.Errorf("%s sent a bad item: %w", f.Name, err)
		}
		return fn(item)
	})
	return err
}

// Handle makes fn the handler of the feed. Send blocks while the subscriber is slow.
func (f Feed[P, T]) Handle(mux *Mux, fn func(ctx context.Context, params P, send func(T) error) error) {
	handle(mux, f.Name, func(ctx context.Context, params P, item func(json.RawMessage) error) (any, error) {
		if item == nil {
			return nil, Errorf(CodeUsage, "%s is a feed: call it with an id", f.Name)
		}
		return Nothing{}, fn(ctx, params, func(value T) error {
			raw, err := json.Marshal(value)
			if err != nil {
				return err
			}
			return item(raw)
		})
	})
}

func invoke(ctx context.Context, c Caller, name string, params any, item func(json.RawMessage) error) (json.RawMessage, error) {
	raw, err := json.Marshal(params)
	if err != nil {
		return nil, err
	}
	return c.Invoke(ctx, name, raw, item)
}

func handle[P any](mux *Mux, name string, fn func(context.Context, P, func(json.RawMessage) error) (any, error)) {
	mux.add(name, func(ctx context.Context, raw json.RawMessage, item func(json.RawMessage) error) (json.RawMessage, error) {
		var params P
		if len(raw) > 0 {
			if err := json.Unmarshal(raw, &params); err != nil {
				return nil, Errorf(CodeUsage, "bad parameters for %s: %v", name, err)
			}
		}
		result, err := fn(ctx, params, item)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
}
