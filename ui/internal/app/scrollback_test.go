package app

import (
	"testing"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/ui/internal/display/copymode"
)

func TestScrollingBackOpensTheReaderWhereThereIsNoScrollback(t *testing.T) {
	for name, c := range map[string]struct {
		output      string
		wantsReader bool
	}{
		"the main screen":                      {"hello", false},
		"the alternate screen":                 {"\x1b[?1049hhello", true},
		"a host's screen that has not arrived": {"", true},
	} {
		panes := idle(1)
		r := newRig(t, 80, 24, panes...)
		r.server.screen = engine.New(80, 24, 0)
		_, _ = r.server.screen.Write([]byte(c.output))
		var how copymode.Opening
		r.scrollBack(panes[0], how)
		if got := r.stack.top() != nil; got != c.wantsReader {
			t.Errorf("on %s, the reader opens: %t", name, got)
		}
	}
}
