package panes

import (
	"testing"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func TestADialogThatInterruptsTypingGetsNoKeyUntilAPause(t *testing.T) {
	type press struct {
		ms       int
		state    api.State
		key      string
		admitted bool
	}
	const working, question = api.StateWorking, api.StateQuestion
	for name, presses := range map[string][]press{
		"the rest of the sentence": {{0, working, "a", true}, {500, question, "y", false}, {1000, question, "1", false}, {1500, question, "Enter", false}, {1900, question, "Enter", true}},
		"a prompt that asks":       {{0, working, "a", true}, {10, working, "Enter", true}, {20, question, "Enter", true}},
		"typing an answer":         {{0, question, "a", true}, {10, question, "b", true}, {20, question, "Enter", true}},
	} {
		var guard typingGuard
		for _, p := range presses {
			key, _ := engine.ParseKey(p.key)
			if got := guard.admit(&api.Pane{ID: "p1", State: p.state}, key, time.UnixMilli(int64(p.ms))); got != p.admitted {
				t.Errorf("%s: %+v was admitted: %v", name, p, got)
			}
		}
	}
}
