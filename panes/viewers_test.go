package panes

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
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
