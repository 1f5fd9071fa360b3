package codex

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// replyTag begins the message that carries the answer to a question.
const replyTag = "<send_user_message_question_reply>"

// readMark reads what a line of a rollout says of its turn.
func readMark(text string) agent.Mark {
	payload := gjson.Get(text, "payload")
	switch gjson.Get(text, "type").Str {
	case "event_msg":
		return eventMark(payload)
	case "compacted":
		return agent.Mark{Compacted: true, Summary: payload.Get("message").Str}
	case "response_item":
		if payload.Get("role").Str == "user" {
			return agent.Mark{Skip: !strings.HasPrefix(jsonl.Text(payload.Get("content")), shellTag)}
		}
		return agent.Mark{}
	}
	return agent.Mark{Skip: true}
}

func eventMark(event gjson.Result) agent.Mark {
	switch event.Get("type").Str {
	case "task_started":
		return agent.Mark{ID: event.Get("turn_id").Str, Begins: true}
	case "turn_aborted":
		return agent.Mark{ID: event.Get("turn_id").Str, Outcome: api.TurnInterrupted}
	case "task_complete":
		mark := agent.Mark{ID: event.Get("turn_id").Str, Outcome: api.TurnDone}
		if failure := event.Get("error.message"); failure.Exists() {
			mark.Outcome = api.TurnFailed
			mark.Failure = agent.NewFailure(failure.Str)
		}
		if event.Get("error.codex_error_info").Str == "usage_limit_exceeded" {
			mark.Limit = &agent.UsageLimit{}
		}
		return mark
	case "token_count":
		return agent.Mark{Resets: new(lastReset(event.Get("rate_limits")))}
	case "item_completed":
		return itemMark(event.Get("item"))
	}
	return agent.Mark{}
}

// lastReset is when every window of usage that is full has begun anew, or zero if none is full.
func lastReset(windows gjson.Result) time.Time {
	var seconds int64
	for _, name := range []string{"primary", "secondary"} {
		if window := windows.Get(name); window.Get("used_percent").Float() >= 100 {
			seconds = max(seconds, window.Get("resets_at").Int())
		}
	}
	return agent.ResetTime(seconds)
}

func itemMark(item gjson.Result) agent.Mark {
	switch item.Get("type").Str {
	case "UserMessage":
		prompt := jsonl.Text(item.Get("content"))
		if withoutEditorContext(prompt) != prompt { // A turn is matched by all that was sent.
			return agent.Mark{Prompts: []string{prompt}}
		}
		return agent.Mark{Skip: strings.HasPrefix(prompt, replyTag)}
	case "SubAgentActivity":
		switch item.Get("kind").Str {
		case "started":
			return agent.Mark{Spawned: item.Get("agent_thread_id").Str}
		case "completed", "interrupted":
			return agent.Mark{Returned: item.Get("agent_thread_id").Str}
		}
	}
	return agent.Mark{}
}
