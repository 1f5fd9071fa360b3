package hosts

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// What one host can make this server hold.
const (
	maxLine    = 64 << 20 // bytes of one message
	maxPanes   = 500
	maxItem    = 12 << 20 // bytes of one pane or event: more than a hook's payload
	maxOptions = 1000     // of a question
	maxID      = 64       // columns
	maxMessage = 2000
)

// These feeds are taken undecoded, since a short list of empty objects decodes into a great deal.
var (
	watchPanes   = api.Feed[api.Nothing, json.RawMessage]{Name: api.Watch.Name}
	followEvents = api.Feed[api.EventsParams, json.RawMessage]{Name: api.Events.Name}
)

// recode changes a host's answer as the value that its caller will decode.
func recode[T any](raw json.RawMessage, change func(*T)) (json.RawMessage, error) {
	var value T
	if err := json.Unmarshal(raw, &value); err != nil {
		return nil, err
	}
	change(&value)
	return json.Marshal(value)
}

func (l *link) qualify(id string) string { return l.name + ":" + plain.Fit(id, maxID) }

func (l *link) farRef(ref string) string { return strings.TrimPrefix(ref, l.name+":") }

// localise turns the host's description of a pane into ours, so that its id,
// its pid and its paths are never taken for this machine's.
func (l *link) localise(p *api.Pane) {
	p.ID, p.Host = l.qualify(p.ID), api.NullString(l.name)
	if !slices.Contains(api.States(), p.State) {
		p.State = api.StateIdle
	}
	trimOptions(p.Question)
}

func trimOptions(q *api.Question) {
	if q != nil && len(q.Options) > maxOptions {
		q.Options = slices.Clone(q.Options[:maxOptions])
	}
}

func (l *link) localiseUpdate(u *api.Update) {
	if u.Pane != nil {
		l.localise(u.Pane)
	}
}

// localisePanes picks the host's own panes from its list.
func (l *link) localisePanes(listed json.RawMessage) (own []api.Pane) {
	seen, count := map[string]bool{}, 0
	gjson.ParseBytes(listed).ForEach(func(_, item gjson.Result) bool {
		var p api.Pane
		if len(item.Raw) <= maxItem && json.Unmarshal([]byte(item.Raw), &p) == nil && !strings.Contains(p.ID, ":") {
			if l.localise(&p); !seen[p.ID] {
				seen[p.ID], own = true, append(own, p)
			}
		}
		count++
		return count < maxPanes // its own come first
	})
	return own
}

// readEvent gives a gap for an event that is too large or cannot be read, so
// that it is not asked for again. Of a snapshot, only the number is read.
func readEvent(raw json.RawMessage) api.Event {
	bare := api.Event{Seq: gjson.GetBytes(raw, "seq").Int(), Type: api.EventGap}
	if gjson.GetBytes(raw, "type").Str == string(api.EventSnapshot) {
		bare.Type = api.EventSnapshot
		return bare
	}
	var read struct {
		api.Event
		Panes json.RawMessage `json:"panes"`
	}
	if len(raw) > maxItem || json.Unmarshal(raw, &read) != nil {
		return bare
	}
	trimOptions(read.Question)
	return read.Event
}
