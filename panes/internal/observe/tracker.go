package observe

import (
	"encoding/base64"
	"reflect"
	"strings"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const (
	// The screen is read once output has paused, and under steady output at
	// least this often. With no output it is never read.
	scanPause = 3 * time.Millisecond
	scanLimit = 50 * time.Millisecond

	maxReasons = 200
)

// tracker feeds a fold from a terminal and from hooks. It has no clock and no
// lock of its own, so the live observer and replay run the same code.
type tracker struct {
	signals  *agent.Agent
	terminal *engine.Terminal
	fold     hookstore.Fold
	// applied is called after each signal.
	applied func(now time.Time, edges []hookstore.Edge)

	title    agent.Title
	sight    agent.Sight
	seen     string // the sight in words, as last explained
	reasons  []api.Reason
	damaged  time.Time // the first output since the last scan
	scanTime time.Time
}

func (t *tracker) apply(s hookstore.Signal, now time.Time) {
	source, text := describeSignal(&t.fold, s)
	before := t.fold.Status()
	edges := t.fold.Apply(s, now)
	after := t.fold.Status()

	routine := false
	switch s.(type) {
	case hookstore.Sight:
		routine, t.seen = text == t.seen, text
	case hookstore.Tick:
		routine = len(edges) == 0 && questionID(after) == questionID(before)
	}
	if text != "" && (!routine || after.State != before.State) {
		reason := api.Reason{Time: now, Source: source, Text: text, State: after.State}
		t.reasons = append(t.reasons[max(0, len(t.reasons)+1-maxReasons):], reason)
	}
	t.applied(now, edges)
}

// questionID is empty if no question is open.
func questionID(status hookstore.Status) string {
	if status.Question == nil {
		return ""
	}
	return status.Question.ID
}

func (t *tracker) hook(payload []byte, at, now time.Time) error {
	h, err := t.signals.ReadHook(payload)
	if err == nil {
		t.apply(hookstore.Hook{Hook: h, At: at}, now)
	}
	return err
}

func (t *tracker) event(e engine.Event, now time.Time) {
	switch e.Kind {
	case engine.EventTitle:
		if title := t.signals.ReadTitle(e.Text); title != t.title {
			t.title = title
			t.apply(hookstore.Title(title), now)
		}
	case engine.EventStatus:
		if report, ok := t.signals.ReadReport(parseSequence(e.Text)); ok {
			t.scan(now) // a dialog may have come with it
			t.apply(hookstore.Report(report), now)
		}
	}
}

// damage notes output, which arms a scan.
func (t *tracker) damage(now time.Time) {
	if t.damaged.IsZero() {
		t.damaged = now
	}
	t.scanTime = earlier(now.Add(scanPause), t.damaged.Add(scanLimit))
}

func (t *tracker) scan(now time.Time) {
	t.damaged, t.scanTime = time.Time{}, time.Time{}
	if sight := t.signals.ReadScreen(readScreen(t.terminal)); !reflect.DeepEqual(sight, t.sight) {
		t.sight = sight
		t.apply(hookstore.Sight(sight), now)
	}
}

// deadline is when wake must be called next, or zero.
func (t *tracker) deadline() time.Time {
	due, _ := t.fold.Deadline()
	return earlier(due, t.scanTime)
}

// wake does what is due. The fold never acts on a screen that has changed unread.
func (t *tracker) wake(now time.Time) {
	if !t.scanTime.IsZero() {
		t.scan(now)
	}
	if due, _ := t.fold.Deadline(); !due.IsZero() && !now.Before(due) {
		t.apply(hookstore.Tick{}, now)
	}
}

// earlier is the earlier of two times, where zero is never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// parseSequence reads the body of OSC 7501, such as "state=idle:app=x".
func parseSequence(body string) (s agent.Sequence) {
	for field := range strings.SplitSeq(body, ":") {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "state":
			s.State = value
		case "app":
			s.App = value
		case "kind":
			s.Kind = value
		case "id":
			s.ID = value
		case "msg":
			message, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
			s.Message = strings.ToValidUTF8(string(message), "")
		}
	}
	return s
}
