package reader

import (
	"context"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

func TestATurnsTokensStayBelowItsLastMessageAsItGrows(t *testing.T) {
	r := viewtest.New(t)
	next := api.Excerpt{
		Found: true, Focus: 2,
		Messages: []api.Message{{At: "0", Kind: api.MessagePrompt, Text: "go"}, {At: "1", Kind: api.MessageAnswer, Text: "looking"}},
		Turns:    []api.TurnTokens{{First: "0", Last: "1", Input: 950, Output: 3}},
	}
	api.HistoryRead.Handle(&r.Mux, func(_ context.Context, p api.ExcerptParams) (api.Excerpt, error) {
		if !p.Tokens {
			t.Error("the tokens were not asked for")
		}
		return next, nil
	})
	v := newReader(r.Context, api.Session{ID: "s"}, "")
	r.Open(v)
	r.Shows("950 tokens in, 3 out")

	next.Messages = []api.Message{{At: "2", Kind: api.MessageAnswer, Text: "found"}}
	next.Turns = []api.TurnTokens{{First: "0", Last: "2", Input: 2_450_000, Cached: 14_200, Output: 1234}}
	v.mayHaveGrown = true
	r.Run(v.readAhead())
	_, below, _ := strings.Cut(r.Text(), "found")
	if !strings.Contains(below, "2.5M tokens in (14k cached), 1.2k out") || strings.Count(r.Text(), "tokens in") != 1 {
		t.Errorf("it shows\n%s", r.Text())
	}
	if v.cursor != v.last() {
		t.Errorf("the cursor is at %v, and no longer at the end", v.cursor)
	}
}
