package model

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/sim/script"
)

// shortWindow is the shorter of the two spans over which plans count usage. The other is a week.
const shortWindow = 5 * time.Hour

// account is the one plan that all requests to a server count against.
type account struct {
	mu sync.Mutex
	script.Account
}

func (a *account) meet(prompt string, steps []script.Step) (until time.Time, isLimited bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Meet(prompt, steps, time.Now())
}

// LiftLimit ends a usage limit before its time, as a better plan would.
func (s *Server) LiftLimit() {
	s.account.mu.Lock()
	defer s.account.mu.Unlock()
	s.account.Lift()
}

func isWeekly(until time.Time) bool { return time.Until(until) > shortWindow }

func unixText(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }

// sendMessagesLimit differs from a passing rate limit only in its headers,
// which Claude Code reads if it is signed in to a subscription.
func (x *exchange) sendMessagesLimit(until time.Time) {
	claim := "five_hour"
	if isWeekly(until) {
		claim = "seven_day"
	}
	const prefix = "Anthropic-Ratelimit-Unified-"
	header := x.w.Header()
	header.Set(prefix+"Status", "rejected")
	header.Set(prefix+"Reset", unixText(until))
	header.Set(prefix+"Representative-Claim", claim)
	header.Set(prefix+"Overage-Status", "rejected")
	header.Set(prefix+"Overage-Disabled-Reason", "org_level_disabled")
	failure := object{"type": "rate_limit_error", "message": "This request would exceed your account's rate limit. Please try again later."}
	x.sendJSON(http.StatusTooManyRequests, object{"type": "error", "error": failure})
}

func (x *exchange) sendResponsesLimit(until time.Time) {
	prefix, window := "X-Codex-Primary-", shortWindow
	if isWeekly(until) {
		prefix, window = "X-Codex-Secondary-", 7*24*time.Hour
	}
	header := x.w.Header()
	header.Set(prefix+"Used-Percent", "100")
	header.Set(prefix+"Window-Minutes", strconv.Itoa(int(window.Minutes())))
	header.Set(prefix+"Reset-At", unixText(until))
	failure := object{"type": "usage_limit_reached", "message": "The usage limit has been reached", "plan_type": "plus", "resets_at": until.Unix()}
	x.sendJSON(http.StatusTooManyRequests, object{"error": failure})
}

// sendChatLimit has the code that CodeBuddy knows as a used-up quota. Its code reads no time from the reply.
func (x *exchange) sendChatLimit(time.Time) {
	x.sendJSON(http.StatusTooManyRequests, object{"error": object{"code": 14001, "message": "scripted failure"}})
}
