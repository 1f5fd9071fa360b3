package hosts

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/inbox"
	"github.com/hailmux/hailmux/internal/text/jsonshape"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// What one host can make this server hold.
const (
	maxLine    = 64 << 20 // bytes of one message
	maxPanes   = 500
	maxItem    = 12 << 20 // bytes of one pane or event: more than a hook's payload
	maxOptions = 1000     // of a question
	maxInbox   = 16       // items of a pane
	maxID      = 64       // columns
	maxMessage = 2000
	maxOutput  = 32 << 10 // bytes of the lines that follow an error's first
)

// These feeds are taken undecoded, since a short list of empty objects decodes into a great deal.
var (
	watchPanes   = api.Feed[api.Nothing, json.RawMessage]{Name: api.Watch.Name}
	followEvents = api.Feed[api.EventsParams, json.RawMessage]{Name: api.Events.Name}
)

func isWithinLimits(item []byte) bool { return len(item) <= maxItem && jsonshape.Check(item) == nil }

// checked is a host whose results and items are safe to decode.
type checked struct{ host api.Caller }

func (c checked) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if deliver := request.Item; deliver != nil {
		request.Item = func(item json.RawMessage) error {
			if err := checkReply(item); err != nil {
				return err
			}
			return deliver(item)
		}
	}
	result, err := c.host.Invoke(ctx, request)
	if err != nil {
		return nil, err
	}
	return result, checkReply(result)
}

func checkReply(reply json.RawMessage) error {
	if err := jsonshape.Check(reply); err != nil {
		return api.Errorf(api.CodeFailed, "its reply is %v", err)
	}
	return nil
}

// recode changes a host's answer as the value that its caller will decode.
func recode[T any](raw json.RawMessage, change func(*T)) (json.RawMessage, error) {
	var value T
	if err := json.Unmarshal(raw, &value); err != nil {
		return nil, err
	}
	change(&value)
	return json.Marshal(value)
}

// qualify turns the host's id of a pane into ours.
func (l *link) qualify(id string) string { return l.name + ":" + plain.Fit(id, maxID) }

func (l *link) qualifyAll(ids []string) {
	for i, id := range ids {
		ids[i] = l.qualify(id)
	}
}

// remoteRef turns our id or name of a pane into the host's.
func (l *link) remoteRef(ref string) string { return strings.TrimPrefix(ref, l.name+":") }

// localise turns the host's description of a pane into ours, so that its id,
// its pid and its paths are never taken for this machine's.
func (l *link) localise(p *api.Pane) {
	if p.Inbox == nil { // Its host has an older hailmux.
		p.Inbox = inbox.Of(p)
	}
	p.ID = l.qualify(p.ID)
	p.Inbox = slices.Clone(p.Inbox[:min(len(p.Inbox), maxInbox)])
	for i, item := range p.Inbox {
		p.Inbox[i].ID = l.qualify(item.ID)
		p.Inbox[i].Pane = p.ID
	}
	p.Host = api.NullString(l.name)
	if !slices.Contains(api.States(), p.State) {
		p.State = api.StateIdle
	}
	if p.Parent != "" {
		p.Parent = api.NullString(l.qualify(string(p.Parent)))
	}
	if p.HandedTo != "" {
		p.HandedTo = api.NullString(l.qualify(string(p.HandedTo)))
	}
	trimOptions(p.Question)
	if p.Work != nil {
		for i, overlap := range p.Work.Overlaps {
			p.Work.Overlaps[i].Pane = l.qualify(overlap.Pane)
		}
	}
}

func (l *link) localiseWorktrees(worktrees *[]api.WorktreeEntry) {
	for _, worktree := range *worktrees {
		l.qualifyAll(worktree.Panes)
	}
}

func (l *link) localiseMerged(merged *api.Merged) { l.qualifyAll(merged.Closed) }

func (l *link) localiseChanges(changes *api.Changes) {
	if changes.Turn != nil {
		l.qualifyAll(changes.Turn.SharedWith)
	}
}

func (l *link) localiseTurns(turns *[]api.ChangedTurn) {
	for _, turn := range *turns {
		l.qualifyAll(turn.SharedWith)
	}
}

// localiseError names the host. Lines after the first are what git or a hook said, and stay lines.
func (l *link) localiseError(err error) error {
	cause, said, hasOutput := strings.Cut(err.Error(), "\n")
	message := l.name + ": " + plain.Fit(cause, maxMessage)
	if hasOutput {
		message += "\n" + plain.Text(said[:min(len(said), maxOutput)])
	}
	return &api.Error{Code: api.CodeOf(err), Message: message, Files: api.FilesOf(err)}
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

// localisePanes picks the host's own panes from its list, in which they come first.
func (l *link) localisePanes(listed json.RawMessage) []api.Pane {
	var own []api.Pane
	seen := map[string]bool{}
	count := 0
	gjson.ParseBytes(listed).ForEach(func(_, item gjson.Result) bool {
		if p, ok := l.readOwnPane(item.Raw); ok && !seen[p.ID] {
			seen[p.ID] = true
			own = append(own, p)
		}
		count++
		return count < maxPanes
	})
	return own
}

// readOwnPane returns false for a pane that is too large, cannot be read, or is on a host of the host.
func (l *link) readOwnPane(raw string) (api.Pane, bool) {
	var p api.Pane
	if !isWithinLimits([]byte(raw)) {
		return p, false
	}
	if err := json.Unmarshal([]byte(raw), &p); err != nil || strings.Contains(p.ID, ":") {
		return p, false
	}
	l.localise(&p)
	return p, true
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
		Panes json.RawMessage `json:"panes"` // This keeps them from being decoded.
	}
	if !isWithinLimits(raw) {
		return bare
	}
	if err := json.Unmarshal(raw, &read); err != nil {
		return bare
	}
	trimOptions(read.Question)
	return read.Event
}
