package conversation_test

import (
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func TestKeysThatComeTogetherApproveOneThingAtMost(t *testing.T) {
	enterKey := engine.Key{Code: uv.KeyEnter}
	for _, keys := range [][]engine.Input{{enterKey, enterKey}, {engine.Text("yy")}} {
		s := newStory(t, onCodex)
		s.send("twins")
		s.question()
		var err error
		s.server.step(func() { err = s.server.talk.Admit(keys, false, s.now) })
		want(t, "the code", api.CodeOf(err), api.CodeRefused)
	}
}
