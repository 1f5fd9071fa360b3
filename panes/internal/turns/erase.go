package turns

import (
	"time"

	"github.com/hailmux/hailmux/hookstore"
)

// EraseText drops the prompts and answers of a session's ended turns, and reports
// whether it has any. With unnamed, turns that never reached a session count too.
// The journal must then be written anew.
func (q *Queue) EraseText(session string, unnamed bool) (found bool) {
	for _, t := range q.ended {
		isOwn := string(t.SessionID) == session || unnamed && t.SessionID == ""
		if !isOwn {
			continue
		}
		found = true
		t.Prompt = ""
		t.dropPrompt()
		t.Response = ""
		t.Question = nil
		t.Error = hookstore.WithoutCause(t.Error)
	}
	return found
}

// EraseFirstPrompt drops the text of the pane's first prompt, and cancels it if
// it still waits. Its answer stays. The journal must then be written anew.
func (q *Queue) EraseFirstPrompt(now time.Time) {
	const first = "t1"
	q.Withdraw(first, now)
	for _, t := range q.ended {
		if t.ID == first || t.Continues == first {
			t.Prompt = ""
			t.dropPrompt()
		}
	}
}
