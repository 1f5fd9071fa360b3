package hosts

import (
	"context"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestACallGoesWhereItsRouteSays(t *testing.T) {
	type params struct {
		Pane string `json:"pane,omitempty"`
		Host string `json:"host,omitempty"`
	}
	set := &Set{links: map[string]*link{"far": answering(t, `"there"`)}}
	for _, c := range []struct {
		route  api.Route
		params params
		want   string
	}{
		{api.ToPane, params{Pane: "far:p1"}, "there"},
		{api.InputToPane, params{Pane: "far:p1"}, "there"},
		{api.ToPane, params{Pane: "p1"}, "here"},
		{api.Here, params{Pane: "far:p1"}, "here"},
		{api.Here, params{Host: "far"}, "there"},
	} {
		mux := &api.Mux{Forward: set.forward}
		where := api.Method[params, string]{Name: "where", Route: c.route}
		where.Handle(mux, func(context.Context, params) (string, error) { return "here", nil })
		if got, err := where.Call(t.Context(), mux, c.params); err != nil || got != c.want {
			t.Errorf("route %d with %+v went %s, %v", c.route, c.params, got, err)
		}
	}
}
