package agent_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
)

func describeLimit(limit *agent.UsageLimit) string {
	switch {
	case limit == nil:
		return "none"
	case limit.Until.IsZero():
		return "unknown"
	}
	return limit.Until.UTC().Format(time.DateTime)
}

func TestAUsageLimitIsReadFromItsWords(t *testing.T) {
	said := time.Date(2026, 12, 31, 14, 30, 20, 0, time.FixedZone("", 2*60*60))
	for text, want := range map[string]string{
		"You've hit your 5-hour limit · resets 6:01pm (Asia/Kolkata)":              "2026-12-31 12:31:00",
		"You've hit your 5-hour limit · resets 6pm (Asia/Kolkata)":                 "2026-12-31 12:30:00",
		"You've hit your limit · resets 12am (UTC)":                                "2027-01-01 00:00:00",
		"You've hit your weekly limit · resets Jan 3, 2027, 1:34am (Asia/Kolkata)": "2027-01-02 20:04:00",
		"You've hit your Opus limit · resets Jan 3 at 9am (America/New_York)":      "2027-01-03 14:00:00",
		"You're out of extra usage · resets 3pm (No/Such_Place)":                   "unknown",
		"You've hit your monthly spend limit · /usage-credits to raise it":         "unknown",
		"You’ve hit your usage limit. Upgrade or try again at 6:01 PM.":            "2026-12-31 16:01:00",
		"You’ve hit your usage limit. Try again at Jan 3rd,\n2027 1:34 AM.":        "2027-01-02 23:34:00",
		"You’ve hit your usage limit. Try again at 27:99 PM.":                      "unknown",
		"You’ve hit your usage limit. Try again later.":                            "unknown",

		"API Error: Request rejected (429) · This request would exceed your account's rate limit.": "none",
		"API Error: Server is temporarily limiting requests (not your usage limit)":                "none",
		"exceeded retry limit, last status: 429 Too Many Requests":                                 "none",
		"Rate limit reached for tokens per min. Please try again in 2s.":                           "none",
	} {
		if got := describeLimit(agent.ReadUsageLimit(text, said)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAUsageLimitIsReadFromTheTranscript(t *testing.T) {
	const (
		stamp        = `{"timestamp":"2026-12-31T12:30:00Z",`
		claudeTurn   = stamp + `"type":"user","promptSource":"typed","message":{"content":"hi"}}` + "\n" + stamp + `"type":"assistant","isApiErrorMessage":true,"error":"rate_limit"`
		codexEvent   = stamp + `"type":"event_msg","payload":`
		codexStart   = codexEvent + `{"type":"task_started","turn_id":"a"}}` + "\n"
		codexWindows = codexEvent + `{"type":"token_count","rate_limits":{"primary":{"used_percent":100,"resets_at":1798720267},"secondary":`
		codexEnd     = codexEvent + `{"type":"task_complete","turn_id":"a","error":{"message":"no","codex_error_info":"usage_limit_exceeded"}}}`
		buddyTurn    = `{"timestamp":1798720200000,"type":"message","role":"user"}` + "\n" + `{"timestamp":1798720201000,"type":"message","role":"assistant","providerData":{"error":{"message":"no","code":`
	)
	for _, c := range []struct{ agent, transcript, want string }{
		{"claude", claudeTurn + `,"quotaLimits":{"status":"rejected","resetsAt":1798720265,"rateLimitType":"five_hour"}}`, "2026-12-31 12:31:05"},
		{"claude", claudeTurn + `,"quotaLimits":{"status":"rejected","resetsAt":1e18,"rateLimitType":"five_hour"}}`, "unknown"},
		{"claude", claudeTurn + `}`, "none"},
		{"codex", codexStart + codexWindows + `{"used_percent":40,"resets_at":1798920267}}}}` + "\n" + codexEnd, "2026-12-31 12:31:07"},
		{"codex", codexStart + codexWindows + `{"used_percent":100,"resets_at":1798920267}}}}` + "\n" + codexEnd, "2027-01-02 20:04:27"},
		{"codex", codexStart + codexEnd, "unknown"},
		{"codebuddy", buddyTurn + `14001}}}`, "unknown"},
		{"codebuddy", buddyTurn + `14003}}}`, "none"},
	} {
		path := filepath.Join(t.TempDir(), "transcript.jsonl")
		if err := os.WriteFile(path, []byte(c.transcript+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		exchanges, err := builtin.Agents().Named(c.agent).ReadExchanges(path, time.Time{})
		if err != nil || len(exchanges) != 1 {
			t.Fatalf("%s has the exchanges %+v (%v)", c.transcript, exchanges, err)
		}
		if got := describeLimit(exchanges[0].Limit); got != c.want {
			t.Errorf("%s gives %s, want %s", c.transcript, got, c.want)
		}
	}
}
