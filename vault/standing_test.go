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
	for i := range likelyLive { // These are newer, so the first line that one of the others gains is unexpected.
		s.claude(fmt.Sprint("newer", i)).prompt("stork")
	}
	for step := range 60 {
		w, text := sessions[random.IntN(len(sessions))], texts[random.IntN(len(texts))]
		if random.IntN(3) == 0 {
			w.output(text)
		} else if random.IntN(4) == 0 {
			w.answer(text)
		} else { // A new title can lower a score too.
			w.add(object{"type": "custom-title", "customTitle": text})
		}
		for _, query := range []api.Query{{Text: "red heron ", Limit: 2}, {Text: "heron ", Limit: 1}, {Text: "egret ", Limit: 9}, {Limit: 3}} {
			first := s.page(query)
			query.Typing = true
			if again := s.page(query); !reflect.DeepEqual(again, first) {
				t.Fatalf("at step %d, %q finds %q, want %q", step, query.Text, ids(again), ids(first))
			}
		}
	}
}

func TestANewLineHasOnlyTheLeadersAndItsSessionLookedUpAndScored(t *testing.T) {
	s := newStore(t)
	for i := range 3 * likelyLive {
		s.claude(fmt.Sprint("s", i)).prompt("a heron")
	}
	live := s.claude("live").prompt("tidy up")
	query := api.Query{Text: "heron", Typing: true, Limit: 2}
	s.page(query)
	live.answer("it flies")
	s.sync()
	parsed := search.Parse(query)
	contest, err := s.openContest(t.Context(), s.takeStanding(&parsed, forMatches), parsed.Terms)
	s.must(err)
	if scored := len(contest.contenders.sessions); scored != 4 {
		t.Errorf("%d sessions are scored, want the page, the one after it, and the live one", scored)
	}
	if spots := len(contest.spots[0]); spots > likelyLive {
		t.Errorf("%d spots are looked at", spots)
	}
}

func TestTheClosestSessionsFollowNewLinesWithoutALookAtAll(t *testing.T) {
	s := newStore(t)
	for i := range 3 * likelyLive {
		s.claude(fmt.Sprint("s", i)).prompt("tidy up").answer("a heron")
	}
	live := s.claude("live").prompt("tidy up")
	query := api.Query{Text: "herron zebra ", Typing: true, Limit: 2}
	s.page(query)
	live.prompt("the heron")
	if closest := s.page(query).Closest; len(closest) != 2 || closest[0].ID != "live" {
		t.Errorf("the closest are %+v", closest)
	}
	live.answer("it flies")
	s.sync()
	contest, err := s.openClosestContest(t.Context(), new(search.Parse(query)))
	s.must(err)
	if scored := len(contest.contenders.sessions); scored != 3 {
		t.Errorf("%d sessions are scored, want those on show and the one after them", scored)
	}
}
