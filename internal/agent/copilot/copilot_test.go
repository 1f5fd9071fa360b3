package copilot

import (
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestOnlyANoticeOfACommandIsARequest(t *testing.T) {
	const notice = `{"hook_event_name":"Notification","notification_type":`
	for payload, want := range map[string]string{
		notice + `"permission_prompt","message":"Run command: a\nb"}`: "a\nb",
		notice + `"permission_prompt","message":"Edit file: /a"}`:     "",
		notice + `"shell_completed","message":"Run command: a"}`:      "",
	} {
		h, err := New().Whole().ReadHook([]byte(payload))
		var got string
		if h.Event == agent.HookAsk {
			got = h.Asks[0].Text
		}
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v", payload, got, err)
		}
	}
}

func TestAnEscapedMentionNamesNoFile(t *testing.T) {
	if got := New().Whole().Keys.Escape("see @.env"); got != "see @\u2060.env" {
		t.Errorf("got %q", got)
	}
}
