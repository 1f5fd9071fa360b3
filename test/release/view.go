package release

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// settleTime is longer than a new server waits before it believes a screen. A
// state that it has lost would show by then.
const settleTime = 1500 * time.Millisecond

// viewPanes returns, by name, all that the server shows of each pane: its
// description, its queue, and its turns by their ids.
func (h home) viewPanes() object {
	h.t.Helper()
	panes := object{}
	for _, pane := range h.call("pane.list", object{}).Array() {
		id := pane.Get("id").Str
		description := pane.Value().(object)
		if description["agent"] == nil {
			delete(description, "since") // The release counts this from each server's start.
		}
		panes[pane.Get("name").Str] = object{
			"pane":  description,
			"queue": h.call("turn.queue", object{"pane": id}).Get("#.turn").Value(),
			"turns": h.viewTurns(id),
		}
	}
	return panes
}

func (h home) viewTurns(pane string) []any {
	turns := []any{}
	for {
		turn, err := h.tryCall("turn.result", object{"pane": pane, "turn": fmt.Sprint("t", len(turns)+1)})
		if err != nil {
			return turns
		}
		turns = append(turns, turn.Value())
	}
}

// events returns the whole event log.
func (h home) events() []gjson.Result {
	h.t.Helper()
	var events []gjson.Result
	for line := range strings.Lines(h.Run("events", "--since", "0")) {
		events = append(events, gjson.Parse(line))
	}
	return events
}

// checkEvents fails the test unless the log counts from 1 without a break,
// tells nothing twice, and tells of the start and the end of every turn.
func (h home) checkEvents() {
	h.t.Helper()
	told := map[string]bool{}
	for i, event := range h.events() {
		h.equal("the seq of "+event.Raw, event.Get("seq"), i+1)
		subject := event.Get("turn").Str + event.Get("question.id").Str
		news := fmt.Sprint(event.Get("pane").Str, " ", event.Get("type").Str, " ", subject)
		if subject != "" && told[news] {
			h.t.Errorf("the event log has %s twice", news)
		}
		told[news] = true
	}
	for _, pane := range h.call("pane.list", object{}).Get("#.id").Array() {
		for _, turn := range h.viewTurns(pane.Str) {
			turn := turn.(object)
			for field, kind := range map[string]string{"startedAt": "turn.started", "endedAt": "turn.ended"} {
				news := fmt.Sprint(pane.Str, " ", kind, " ", turn["turn"])
				h.equal("whether the event log has "+news, told[news], turn[field] != nil)
			}
		}
	}
}

// differences lists where got departs from want, two decoded JSON values. Got
// may have more fields, since a later hailmux may add some.
func differences(path string, want, got any) []string {
	var found []string
	switch want := want.(type) {
	case object:
		got, isObject := got.(object)
		if !isObject {
			return []string{path + " is missing"}
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			found = append(found, differences(path+"."+key, want[key], got[key])...)
		}
	case []any:
		got, _ := got.([]any)
		if len(got) != len(want) {
			return []string{fmt.Sprintf("%s has %d items, want %d: %.300s", path, len(got), len(want), asJSON(got))}
		}
		for i := range want {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), want[i], got[i])...)
		}
	default:
		// Counts are git's and the transcript's, and a later hailmux may know one that the release did not.
		_, field, _ := strings.Cut(path, ".pane.")
		isNewCount := want == nil && (field == "added" || field == "removed" || field == "tokens")
		if want != got && !isNewCount {
			return []string{fmt.Sprintf("%s is %s, want %s", path, asJSON(got), asJSON(want))}
		}
	}
	return found
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // It was decoded from JSON.
	return string(data)
}

// awaitView fails the test unless look comes to give what want holds. Some
// fields, such as the lines that git counts, follow a moment after a start.
func (h home) awaitView(want object, look func() object) {
	h.t.Helper()
	deadline := time.Now().Add(10 * time.Second)
	for {
		found := differences("", want, look())
		if len(found) == 0 {
			return
		}
		if time.Now().After(deadline) {
			h.t.Fatalf("it differs from what the release showed:\n%s", strings.Join(found, "\n"))
		}
		time.Sleep(250 * time.Millisecond)
	}
}
