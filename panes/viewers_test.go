package panes

import (
	"reflect"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
)

func TestNobodyLooksAtATerminalThatHasBeenLeft(t *testing.T) {
	var m Manager
	m.viewers.shown.Store(&map[string]api.ShowParams{"p1": {Focused: true}})
	for unused, want := range map[time.Duration]bool{time.Minute: true, 11 * time.Minute: false} {
		m.viewers.usedAt.Store(time.Now().Add(-unused).Unix())
		if got := m.Looking("p1"); got != want {
			t.Errorf("after %v, looking is %v", unused, got)
		}
	}
}

func TestAPaneHasTheEnvironmentOfATerminalThatShowsIt(t *testing.T) {
	all := viewers{list: []*Viewer{
		{env: []string{"AT=desk"}, sizes: map[string]layout.Size{"p1": {}, "p2": {}}},
		{env: []string{"AT=phone"}, sizes: map[string]layout.Size{"p2": {}}},
	}}
	want := map[string][]string{"p1": {"AT=desk"}, "p2": {"AT=phone"}}
	if _, got := all.onShow(); !reflect.DeepEqual(got, want) {
		t.Errorf("the environments are %v", got)
	}
}
