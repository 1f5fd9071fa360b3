package vault

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

// turns checks the tokens of a page's turns, each after the text of its last message.
func (s *store) turns(id string, w api.Window, want string) {
	s.t.Helper()
	w.Tokens = true
	var got []string
	for _, turn := range s.read(id, w).Turns {
		last := s.read(id, api.Window{At: turn.Last, After: 1}).Messages[0].Text
		got = append(got, fmt.Sprintf("%s:%d/%d/%d", last, turn.Input, turn.Cached, turn.Output))
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("turns %q, want %q", got, want)
	}
}

func TestATurnsTokensAreWholeWhereverThePageEnds(t *testing.T) {
	s := newStore(t)
	w := s.claude("a")
	respond := func(id, text string, output int) {
		usage := object{"input_tokens": 10, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 1, "output_tokens": output}
		w.chain(object{"type": "assistant", "message": object{"id": id, "content": []object{{"type": "text", "text": text}}, "usage": usage}})
	}
	w.prompt("one")
	respond("r1", "a", 1)
	respond("r1", "b", 5) // The same response, with its final count.
	w.add(object{"type": "assistant", "isSidechain": true, "message": object{"id": "sub", "usage": object{"output_tokens": 1000}}})
	respond("r2", "c", 7)
	w.prompt("unanswered").prompt("two")
	respond("r3", "d", 2)

	s.turns("a", api.Window{Before: 100}, "c:222/200/12 d:111/100/2")
	s.turns("a", api.Window{At: api.PositionStart, After: 1}, "c:222/200/12")
	s.turns("a", api.Window{}, "d:111/100/2")
}

func TestARunningTotalThatIsRepeatedCountsOnce(t *testing.T) {
	s := newStore(t)
	w := s.codex("b", nil)
	count := func(last, total int) {
		info := object{"last_token_usage": object{"output_tokens": last}, "total_token_usage": object{"output_tokens": total}}
		w.add(object{"type": "event_msg", "payload": object{"type": "token_count", "info": info}})
	}
	w.prompt("one")
	count(30, 30)
	w.prompt("two")
	count(30, 30)
	count(4, 34)
	count(5, 39)
	s.turns("b", api.Window{}, "two:0/0/9")
	s.turns("b", api.Window{Before: 100}, "one:0/0/30 two:0/0/9")
}
