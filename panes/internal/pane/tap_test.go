package pane

import (
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
)

func TestATapThatOverflowsGivesWhatItTookAndThenFails(t *testing.T) {
	for size, want := range map[int]int{1: tapFrames, 1 << 20: 4} {
		terminal := engine.New(10, 2, 0)
		output := newTap(terminal)
		for range want + 2 {
			terminal.Write(make([]byte, size))
		}
		taken := 0
		err := output.each(t.Context(), func([]byte) error {
			taken++
			return nil
		})
		if taken != want || api.CodeOf(err) != api.CodeOverflow {
			t.Errorf("frames of %d bytes: %d taken, then %v", size, taken, err)
		}
	}
}
