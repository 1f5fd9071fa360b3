package reader

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// open reads messages, each a record whose position is its index.
func open(t *testing.T, messages *[]api.Message, at api.Position, query string) (*viewtest.Rig, *reader) {
	r := viewtest.New(t)
	position := func(i int) api.Position { return api.Position(strconv.Itoa(i)) }
	api.HistoryRead.Handle(&r.Mux, func(_ context.Context, p api.ExcerptParams) (api.Excerpt, error) {
		all := *messages
		at, _ := strconv.Atoi(string(p.At))
		if p.At == "" {
			at = len(all)
		}
		if step := 1; p.Find != "" {
			if p.Backward {
				step, at = -1, at-1
			}
			for ; at >= 0 && at < len(all) && !strings.Contains(all[at].Text, p.Find); at += step {
			}
			if at < 0 || at == len(all) {
				return api.Excerpt{}, nil
			}
		}
		first, end := max(at-p.Before, 0), min(at+p.After, len(all))
		page := slices.Clone(all[first:end])
		for i := range page {
			page[i].At = position(first + i)
		}
		return api.Excerpt{
			Messages: page, Focus: at - first, Found: true, First: position(first), End: position(end), MoreBefore: first > 0, MoreAfter: end < len(all),
		}, nil
	})
	v := newReader(r.Context, api.Session{ID: "s", At: at}, query)
	r.Open(v)
	return r, v
}

func numbered(n int) (messages []api.Message) {
	for i := range n {
		messages = append(messages, api.Message{Kind: api.MessagePrompt, Text: fmt.Sprintf("<%d>", i)})
	}
	return messages
}

func TestPagingPassesEveryMessageInOrderAndHoldsFew(t *testing.T) {
	messages := numbered(3 * maxMessages)
	r, v := open(t, &messages, "", "")
	reach := func(i int, key string) {
		if !strings.Contains(r.Text(), messages[i].Text) {
			r.Press(key)
			r.Shows(messages[i].Text)
		}
		if len(v.entries) > maxMessages+pageMessages {
			t.Fatalf("%d messages are held", len(v.entries))
		}
	}
	for i := range slices.Backward(messages) {
		reach(i, "b")
	}
	for i := range messages {
		reach(i, "space")
	}
}

func TestSearchVisitsEachMatchAndUnfoldsIt(t *testing.T) {
	messages := numbered(500)
	messages[20] = api.Message{Kind: api.MessageToolResult, Text: "first\nneedle one\nneedle two"}
	messages[300].Text = "needle three"
	r, _ := open(t, &messages, "20", "needle")
	for _, step := range [][2]string{{"", "needle one"}, {"n", "needle two"}, {"n", "needle three"}, {"n", "needle three"}, {"N", "needle two"}, {"N", "needle one"}} {
		r.Type(step[0] + "vy")
		if r.Copied != step[1] {
			t.Fatalf("after %q the cursor is on %q, want %q", step[0], r.Copied, step[1])
		}
	}
}

func TestALiveConversationIsFollowedOnlyAtItsEnd(t *testing.T) {
	messages := numbered(50)
	r, v := open(t, &messages, "", "")
	grow := func(n int) {
		messages, v.mayHaveGrown = numbered(n), true
		r.SetPanes()
	}
	grow(70)
	r.Shows("<69>")
	r.Press("up")
	before := r.Text()
	if grow(90); r.Text() != before {
		t.Errorf("the page moved:\n%s", r.Text())
	}
}

func TestTheReaderFitsAnySize(t *testing.T) {
	var messages []api.Message
	for _, kind := range []api.MessageKind{api.MessagePrompt, api.MessageAnswer, api.MessageThinking, api.MessageToolCall, api.MessageToolResult, api.MessageNotice} {
		messages = append(messages, api.Message{Kind: kind, Tool: viewtest.Hostile, Text: strings.Repeat(viewtest.Hostile, 4), Cut: 9})
	}
	r, _ := open(t, &messages, "", "end")
	for _, key := range []string{"tab", "g", "v", "/"} {
		r.Press(key)
		r.FitsAnySize()
	}
	messages = slices.Repeat(messages, 30)
	r.Mash()
}
