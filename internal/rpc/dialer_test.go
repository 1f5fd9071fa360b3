package rpc

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestOnlyACallThatDeclaresItIsRepeated(t *testing.T) {
	for name, c := range map[string]struct {
		retry api.Retry
		key   string
		want  int32
	}{
		"never":       {retry: api.Never, key: "k", want: 1},
		"safe":        {retry: api.Safe, want: 2},
		"waiting":     {retry: api.Waiting, want: 2},
		"with a key":  {retry: api.SafeWithKey, key: "k", want: 2},
		"with no key": {retry: api.SafeWithKey, want: 1},
	} {
		var calls atomic.Int32
		method := api.Method[api.SendParams, api.Nothing]{Name: "test", Retry: c.retry}
		mux := &api.Mux{}
		method.Handle(mux, func(context.Context, api.SendParams) (api.Nothing, error) {
			if calls.Add(1) == 1 {
				return api.Nothing{}, errDisconnected()
			}
			return api.Nothing{}, nil
		})
		dialer := Dialer(func() (*Conn, error) { return serve(t, mux), nil })

		_, err := method.Call(t.Context(), dialer, api.SendParams{Key: c.key})

		if repeated := c.want == 2; calls.Load() != c.want || (err == nil) != repeated {
			t.Errorf("%s: %d calls, and then %v", name, calls.Load(), err)
		}
	}
}

func TestEventsGoOnFromTheLastOneAfterALostConnection(t *testing.T) {
	mux := &api.Mux{}
	api.Events.Handle(mux, func(_ context.Context, params api.EventsParams, send func(api.Event) error) error {
		if params.Snapshot {
			_ = send(api.Event{Seq: 7})
			return errDisconnected()
		}
		return send(api.Event{Seq: *params.Since + 1})
	})
	dialer := Dialer(func() (*Conn, error) { return serve(t, mux), nil })
	var got []int64

	err := dialer.Events(t.Context(), api.EventsParams{Snapshot: true}, func(event api.Event) error {
		got = append(got, event.Seq)
		return nil
	})

	if err != nil || !slices.Equal(got, []int64{7, 8}) {
		t.Errorf("got %v, %v", got, err)
	}
}
