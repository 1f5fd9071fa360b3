package panes

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestATapThatOverflowsGivesWhatItTookAndThenFails(t *testing.T) {
	for size, want := range map[int]int{1: tapFrames, 1 << 20: 4} {
		var output tap
		data := make([]byte, size)
		for range 2 * tapFrames {
			output.add(data)
		}
		taken := 0
		frame, err := output.take()
		for ; frame != nil; frame, err = output.take() {
			taken++
		}
		if taken != want || api.CodeOf(err) != api.CodeOverflow {
			t.Errorf("frames of %d bytes: %d taken, then %v", size, taken, err)
		}
	}
}
