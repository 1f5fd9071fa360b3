package hookrelay

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Each hook is written as its time, its payload and whether it is wired or installed.
func TestEachEventIsNewsOnce(t *testing.T) {
	for hooks, want := range map[string]string{
		"1aw 1aw":             "1aw",
		"1aw 2ai 2ai 3bi 4bw": "1aw 3bi",
		"1aw 2aw 3ai 4ai 5ai": "1aw 2aw 5ai",
		"1ai 2ai":             "1ai 2ai",
		"1aw 2bw 3bi 4ai":     "1aw 2bw",
	} {
		var marks []int64
		var got []string
		for hook := range strings.FieldsSeq(hooks) {
			var news bool
			if marks, news = Note(marks, api.HookParams{Time: time.Unix(int64(hook[0]), 0), Payload: hook[1:2], Installed: hook[2] == 'i'}); news {
				got = append(got, hook)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("of %s, %s were news", hooks, got)
		}
	}
}
