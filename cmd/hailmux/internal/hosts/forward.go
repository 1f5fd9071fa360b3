package hosts

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// route returns the host that a call's "pane" or "host" parameter names, or nil.
func (s *Set) route(_ string, params json.RawMessage) api.Caller {
	if l := s.owner(gjson.GetBytes(params, "pane").Str); l != nil {
		return l
	}
	name := gjson.GetBytes(params, "host").Str
	if name == "" {
		return nil
	}
	if s.named(name) == nil { // it may have been added a moment ago
		s.config.Reload()
		s.follow(s.config.Get().Hosts, nil)
	}
	if l := s.named(name); l != nil {
		return l
	}
	known := strings.Join(slices.Sorted(maps.Keys(s.config.Get().Hosts)), ", ")
	if known != "" {
		known = " (there are " + known + ")"
	}
	return refusal{api.Errorf(api.CodeUsage, "no host %q%s; add it with `hailmux hosts add`", name, known)}
}

type refusal struct{ err error }

func (r refusal) Invoke(context.Context, string, json.RawMessage, func(json.RawMessage) error) (json.RawMessage, error) {
	return nil, r.err
}

// Invoke makes a call on the host, in its terms, and gives the answer in ours.
func (l *link) Invoke(ctx context.Context, name string, params json.RawMessage, item func(json.RawMessage) error) (json.RawMessage, error) {
	if stale, found := l.stalePane(gjson.GetBytes(params, "pane").Str); found && name == api.Get.Name {
		return json.Marshal(stale)
	}
	conn, err := l.connectionFor(ctx, name)
	if err != nil {
		return nil, err
	}
	result, err := l.pass(ctx, conn, name, params, item)
	for api.CodeOf(err) == api.CodeDisconnected && isWait(name, params) { // the agent goes on, and so does the wait
		if conn, err = l.connectionAfter(ctx, conn); err == nil {
			result, err = l.pass(ctx, conn, name, params, item)
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, api.Errorf(api.CodeOf(err), "%s: %s", l.name, plain.Fit(err.Error(), maxMessage))
	case name == api.Get.Name, name == api.Restart.Name:
		return recode(result, l.localise)
	case name == api.Open.Name:
		return l.opened(ctx, result, params)
	}
	if spec := gjson.GetBytes(params, "spec"); spec.IsObject() {
		return l.opened(ctx, result, []byte(spec.Raw))
	}
	return result, nil
}

func isWait(name string, params json.RawMessage) bool {
	return name == api.Wait.Name || name == api.Result.Name && gjson.GetBytes(params, "wait").Bool()
}

func (l *link) pass(ctx context.Context, conn *rpc.Conn, name string, params json.RawMessage, item func(json.RawMessage) error) (json.RawMessage, error) {
	params, err := l.farParams(params)
	if err != nil {
		return nil, err
	}
	if item != nil && (name == api.Follow.Name || name == api.Output.Name) {
		// Output has an ssh of its own, so that a stalled reader holds up nobody else.
		far, err := Dial(ctx, l.set.dirs, l.name, l.host)
		if err != nil {
			return nil, err
		}
		defer func() { _ = far.Finish(nil) }()
		conn = far.Conn
	}
	return conn.Invoke(ctx, name, params, func(raw json.RawMessage) (err error) {
		if name == api.Follow.Name {
			raw, err = recode(raw, l.localiseUpdate)
		}
		if item == nil || err != nil {
			return err
		}
		return item(raw)
	})
}

// opened returns once the pane is listed and placed, so that `new` is followed
// by an `ls` or an attach that has it.
func (l *link) opened(ctx context.Context, result, asked json.RawMessage) (json.RawMessage, error) {
	return recode(result, func(opened *api.Opened) {
		l.localise(&opened.Pane)
		listed, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = notice.Until(listed, l.changes.Add, func() bool { _, found := l.describePane(opened.Pane.ID); return found })
		var spec api.Spec
		if !opened.Existing && json.Unmarshal(asked, &spec) == nil {
			l.set.opened(opened.Pane.ID, spec)
		}
	})
}

// stalePane returns what was last known of a pane, while the link is down.
func (l *link) stalePane(ref string) (api.Pane, bool) {
	for _, p := range l.describePanes() {
		if p.StaleSince != nil && (p.ID == ref || p.Name == l.farRef(ref)) {
			return p, true
		}
	}
	return api.Pane{}, false
}

// connectionFor never waits on behalf of input: it would arrive when nobody expects it.
func (l *link) connectionFor(ctx context.Context, name string) (*rpc.Conn, error) {
	if slices.Contains([]string{api.Keys.Name, api.Write.Name, api.Answer.Name, api.Interrupt.Name}, name) {
		return l.connection()
	}
	return l.reach(ctx)
}

// farParams takes out what only means something on this machine, our environment above all.
func (l *link) farParams(params json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(params, &fields); err != nil {
		return nil, api.Errorf(api.CodeUsage, "parameters must be an object: %v", err)
	}
	for _, local := range []string{"host", "env", "owner", "tab", "newTab", "beside", "below"} {
		delete(fields, local)
	}
	if ref := gjson.GetBytes(params, "pane"); ref.Exists() {
		fields["pane"], _ = json.Marshal(l.farRef(ref.Str))
	}
	if spec := gjson.GetBytes(params, "spec"); spec.IsObject() {
		fields["spec"], _ = l.farParams(fields["spec"])
	}
	return json.Marshal(fields)
}
