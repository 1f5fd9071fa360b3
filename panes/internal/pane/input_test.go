package pane

import (
	"errors"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func TestEveryKindOfEnterWakesASuspendedAgent(t *testing.T) {
	p := load(t, newShared(t), "")
	p.do(func() { p.record.Suspended = true })
	if state := p.Snapshot().Info.State; state != api.StateSuspended {
		t.Fatalf("the pane is %s", state)
	}
	p.lifecycle.Lock() // No start gets further than this.
	if err := p.Input(engine.Key{Code: 'a', Text: "a"}); !errors.Is(err, errSuspended) {
		t.Errorf("a letter gives %v", err)
	}
	for _, key := range []engine.Key{{Code: uv.KeyEnter}, {Code: uv.KeyKpEnter}, {Code: 'm', Mod: uv.ModCtrl}} {
		if err := p.Input(key); err != nil {
			t.Errorf("%v gives %v", key, err)
		}
	}
}
