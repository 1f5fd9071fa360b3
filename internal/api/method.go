package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
)

// Caller makes calls.
type Caller interface {
	Invoke(ctx context.Context, request Request) (json.RawMessage, error)
}

// Request is one use of a call, with its types erased.
type Request struct {
	Call
	Params json.RawMessage
	// Item receives what a feed sends. It is nil for a method.
	Item func(json.RawMessage) error
	// AwaitTurn, if set, is called before this machine begins a bulky reply.
	AwaitTurn func()
}

// Method is a call that takes a P and returns an R.
type Method[P, R any] Call

// Call makes the call.
func (m Method[P, R]) Call(ctx context.Context, c Caller, params P) (R, error) {
	var result R
	raw, err := invoke(ctx, c, Call(m), params, nil)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(raw, &result)
	return result, err
}

// Handle makes fn the handler of the call.
func (m Method[P, R]) Handle(mux *Mux, fn func(context.Context, P) (R, error)) {
	mux.add(Call(m), reflect.TypeFor[P](), reflect.TypeFor[R](), func(ctx context.Context, request Request) (any, error) {
		params, err := decodeParams[P](request)
		if err != nil {
			return nil, err
		}
		return fn(ctx, params)
	})
}

// Feed is a call that takes a P and sends items of type T until it ends.
type Feed[P, T any] Call

// Each makes the call and passes each item to fn, until the feed or ctx ends
// or fn fails. While fn runs, other calls on the same connection may wait.
func (f Feed[P, T]) Each(ctx context.Context, c Caller, params P, fn func(T) error) error {
	_, err := invoke(ctx, c, Call(f), params, func(raw json.RawMessage) error {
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
	mux.add(Call(f), reflect.TypeFor[P](), reflect.TypeFor[T](), func(ctx context.Context, request Request) (any, error) {
		params, err := decodeParams[P](request)
		if err != nil {
			return nil, err
		}
		if request.Item == nil {
			return nil, Errorf(CodeUsage, "%s is a feed: call it with an id", f.Name)
		}
		return Nothing{}, fn(ctx, params, func(value T) error {
			raw, err := json.Marshal(value)
			if err != nil {
				return err
			}
			return request.Item(raw)
		})
	})
}

func invoke(ctx context.Context, c Caller, call Call, params any, item func(json.RawMessage) error) (json.RawMessage, error) {
	raw, err := Encode(params)
	if err != nil {
		return nil, err
	}
	return c.Invoke(ctx, Request{Call: call, Params: raw, Item: item})
}

// Encode is [json.Marshal] without the escapes for HTML, which would make a text
// up to six times as long, and so take it past the limit of a request.
func Encode(value any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

func decodeParams[P any](request Request) (P, error) {
	var params P
	if len(request.Params) == 0 {
		return params, nil
	}
	if err := json.Unmarshal(request.Params, &params); err != nil {
		return params, Errorf(CodeUsage, "bad parameters for %s: %v", request.Name, err)
	}
	return params, nil
}
