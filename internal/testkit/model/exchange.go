package model

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sim/dialect"
	"github.com/hailmux/hailmux/internal/sim/script"
)

var errorTypes = map[int]string{
	http.StatusBadRequest:      "invalid_request_error",
	http.StatusUnauthorized:    "authentication_error",
	http.StatusForbidden:       "permission_error",
	http.StatusTooManyRequests: "rate_limit_error",
}

// exchange is one request and its reply.
type exchange struct {
	w           http.ResponseWriter
	r           *http.Request
	account     *account
	request     gjson.Result
	prompt      string // that is being answered
	firstPrompt string // of the whole conversation
}

// beginReply sits out the waits that lead the steps, and returns the rest. If
// the reply is a failure, it sends that and returns false.
func (x *exchange) beginReply(steps []script.Step, sendLimit func(until time.Time)) (rest []script.Step, ok bool) {
	for len(steps) > 0 && steps[0].Verb == script.Wait {
		x.sleep(steps[0].Duration())
		steps = steps[1:]
	}
	if until, isLimited := x.account.meet(x.prompt, steps); isLimited {
		sendLimit(until)
		return nil, false
	}
	for _, step := range steps {
		if step.Verb == script.Fail {
			x.sendFailure(step.Status())
			return nil, false
		}
	}
	x.w.Header().Set("Content-Type", "text/event-stream")
	return steps, true
}

// speak calls start if the step says anything, and then send for each piece, at
// the step's pace. It returns the pieces.
func (x *exchange) speak(step script.Step, start func(), send func(piece string)) []string {
	if step.Verb == script.Wait {
		x.sleep(step.Duration())
	}
	pieces, pause := step.Speech(x.firstPrompt)
	for i, piece := range pieces {
		if i == 0 {
			start()
		} else {
			x.sleep(pause)
		}
		send(piece)
	}
	return pieces
}

// separateSpeeches returns what begins a speech where all that is said is one
// message: each after the first begins a new line.
func separateSpeeches(send func(text string)) func() {
	separator := ""
	return func() {
		send(separator)
		separator = "\n"
	}
}

// sleep ends early if the agent hangs up.
func (x *exchange) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-x.r.Context().Done():
	}
}

func (x *exchange) sendEvent(kind string, fields object) {
	fmt.Fprintf(x.w, "event: %s\n", kind)
	x.sendData(dialect.JSON(fields, object{"type": kind}))
}

func (x *exchange) sendData(text string) {
	fmt.Fprintf(x.w, "data: %s\n\n", text)
	_ = http.NewResponseController(x.w).Flush() // An interrupted agent has hung up.
}

func (x *exchange) sendJSON(status int, value object) {
	x.w.Header().Set("Content-Type", "application/json")
	x.w.WriteHeader(status)
	fmt.Fprint(x.w, dialect.JSON(value))
}

func (x *exchange) sendFailure(status int) {
	code := strconv.Itoa(status)
	failure := object{"type": cmp.Or(errorTypes[status], "api_error"), "code": code, "message": "scripted failure " + code}
	x.sendJSON(status, object{"type": "error", "error": failure})
}

func newID(prefix string) string {
	return prefix + "_" + strings.ReplaceAll(uuid.NewString(), "-", "")[:24]
}

// textOf returns content that is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, block := range content.Array() {
		texts = append(texts, block.Get("text").String()+block.Get("encrypted_content").String())
	}
	return strings.Join(texts, "\n")
}

// addedTags hold what agents add to a prompt.
const addedTags = `(?:system[-_]reminder|session_context|current_datetime|reminder|sql_tables)`

var reminder = regexp.MustCompile(`(?s)<` + addedTags + `.*?</` + addedTags + `>`)

func withoutReminders(text string) string {
	return strings.TrimSpace(reminder.ReplaceAllString(text, ""))
}

// lastMatch returns the first group of the pattern's last match, or "".
func lastMatch(pattern *regexp.Regexp, text string) string {
	matches := pattern.FindAllStringSubmatch(text, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}

var imageTag = regexp.MustCompile(`<image name=[^>]*>|</image>|\[Image #\d+\]`)

// withoutImageTags leaves what was typed of a prompt that has images.
func (x *exchange) withoutImageTags(text string) string {
	hasImage := strings.Contains(x.request.Raw, `"type":"image"`) || strings.Contains(x.request.Raw, `"type":"input_image"`)
	if !hasImage || !imageTag.MatchString(text) {
		return text
	}
	return strings.TrimSpace(imageTag.ReplaceAllString(text, ""))
}
