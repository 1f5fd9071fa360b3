package vault

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
)

func TestAQueryAskedAgainHasTheAnswerOfAFirstOne(t *testing.T) {
	s := newStore(t)
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"red heron", "a heron", "red" + filler(20) + "heron", "egret"}
	var sessions []*transcript
	for i := range 8 {
		sessions = append(sessions, s.claude(fmt.Sprint("s", i)).prompt("tidy the docs").answer(texts[i%len(texts)]))
	}
	for step := range 60 {
		w, text := sessions[random.IntN(len(sessions))], texts[random.IntN(len(texts))]
		if random.IntN(3) == 0 {
			w.output(text)
		} else { // A new title can lower a score too.
			w.add(object{"type": "custom-title", "customTitle": text})
		}
		for _, query := range []api.Query{{Text: "red heron ", Limit: 2}, {Text: "heron ", Limit: 1}, {Text: "egret ", Limit: 9}} {
			first := s.page(query)
			query.Typing = true
			if again := s.page(query); !reflect.DeepEqual(again, first) {
				t.Fatalf("at step %d, %q finds %q, want %q", step, query.Text, ids(again), ids(first))
			}
		}
	}
}

func TestANewLineHasOnlyTheLeadersAndItsSessionScored(t *testing.T) {
	s := newStore(t)
	live := s.claude("live").prompt("a heron")
	for i := range 20 {
		s.claude(fmt.Sprint("s", i)).prompt("a heron")
	}
	query := api.Query{Text: "heron", Typing: true, Limit: 2}
	s.page(query)
	live.answer("it flies")
	s.sync()
	c, _, err := s.lookup(t.Context())
	s.must(err)
	parsed := search.Parse(query)
	if scored := s.takeStanding(&parsed, c).contenders(c).sessions; len(scored) != 4 {
		t.Errorf("%d sessions are scored, want the page, the one after it, and the live one", len(scored))
	}
}
