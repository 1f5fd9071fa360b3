package definition

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// rule gives an event its meaning.
type rule struct {
	event
	means agent.HookEvent
	asks  api.QuestionKind
}

// rules lists those with the most conditions first.
func (t eventsTable) rules() (rules []rule) {
	add := func(list events, means agent.HookEvent, asks api.QuestionKind) {
		for _, e := range list {
			rules = append(rules, rule{event: e, means: means, asks: asks})
		}
	}
	add(t.Session, agent.HookSession, "")
	add(t.SessionEnded, agent.HookSessionEnded, "")
	add(t.Prompt, agent.HookPrompt, "")
	add(t.Tool, agent.HookTool, "")
	add(t.ToolEnded, agent.HookToolEnded, "")
	add(t.Permission, agent.HookAsk, api.KindPermission)
	add(t.Question, agent.HookAsk, api.KindQuestion)
	add(t.Done, agent.HookStop, "")
	add(t.Interrupted, agent.HookInterrupted, "")
	add(t.Error, agent.HookFailed, "")
	add(t.Retryable, agent.HookResponse, "")
	slices.SortStableFunc(rules, func(a, b rule) int { return len(b.where) - len(a.where) })
	return rules
}

func (r rule) covers(name string, payload gjson.Result) bool {
	for path, wanted := range r.where {
		if payload.Get(path).String() != wanted {
			return false
		}
	}
	return r.name == name
}

type hookReader struct {
	fields fieldsTable
	rules  []rule
	amend  func(*agent.Hook, gjson.Result)
}

func (r hookReader) read(data []byte) (agent.Hook, error) {
	payload := gjson.ParseBytes(data)
	field := func(paths words) string { return firstOf(payload, paths).Str }
	h := agent.Hook{
		Name:       field(r.fields.Event),
		Event:      agent.HookAlive,
		Session:    field(r.fields.Session),
		Subagent:   field(r.fields.Subagent),
		Transcript: field(r.fields.Transcript),
		Model:      field(r.fields.Model),
	}
	if h.Name == "" || !gjson.Valid(payload.Raw) {
		return agent.Hook{}, errors.New("the payload is not a JSON object with " + strings.Join(r.fields.Event, " or "))
	}
	if i := slices.IndexFunc(r.rules, func(rule rule) bool { return rule.covers(h.Name, payload) }); i >= 0 {
		r.follow(r.rules[i], &h, payload)
	}
	if r.amend != nil {
		r.amend(&h, payload)
	}
	return h, nil
}

// follow gives a hook the meaning that a rule has for it.
func (r hookReader) follow(rule rule, h *agent.Hook, payload gjson.Result) {
	field := func(paths words) string { return firstOf(payload, paths).Str }
	h.Event = rule.means
	input := firstOf(payload, r.fields.ToolInput)
	h.Tool = agent.NewTool(field(r.fields.ToolID), field(r.fields.Tool), input)
	switch h.Event {
	case agent.HookSession:
		h.Own = true // Only its own agent has these hooks, so the session replaces the one before.
		h.Recount = true
	case agent.HookPrompt:
		h.Text = field(r.fields.Prompt)
	case agent.HookAsk:
		h.Asks = agent.ReadAsks(input)
		h.Asks[0].Kind = rule.asks
	case agent.HookStop:
		h.Text = field(r.fields.Answer)
	case agent.HookFailed, agent.HookResponse:
		h.Failure = agent.NewFailure(field(r.fields.Error))
	default:
	}
}

func firstOf(payload gjson.Result, paths words) gjson.Result {
	for _, path := range paths {
		if found := payload.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}
