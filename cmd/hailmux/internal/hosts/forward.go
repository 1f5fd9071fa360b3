package hosts

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// listingTimeout is how long a call that opened a pane waits for the host to list it.
const listingTimeout = time.Second

// localParams are the parameters that only mean something on this machine. Our
// environment, above all, must not leave it.
var localParams = []string{"host", "env", "owner", "tab", "newTab", "beside", "below", "tabName", "split", "size", "shownTab"}

// forward returns the host that a request's route leads to, or nil for this machine.
func (s *Set) forward(request api.Request, reply reflect.Type) api.Caller {
	if request.Route != api.Here {
		if l := s.owner(gjson.GetBytes(request.Params, "pane").Str); l != nil {
			return forwarder{link: l, reply: reply}
		}
	}
	name := gjson.GetBytes(request.Params, "host").Str
	if name == "" {
		return nil
	}
	if s.named(name) == nil {
		// The host may have been added to the config a moment ago.
		s.config.Reload()
		s.applyConfig(nil)
	}
	l := s.named(name)
	if l == nil {
		return refusal{s.unknownHost(name)}
	}
	return forwarder{link: l, reply: reply}
}

func (s *Set) unknownHost(name string) error {
	known := strings.Join(slices.Sorted(maps.Keys(s.config.Get().Hosts)), ", ")
	if known != "" {
		known = " (there are " + known + ")"
	}
	return api.Errorf(api.CodeUsage, "no host %q%s; add it with `hailmux hosts add`", name, known)
}

// refusal fails every call.
type refusal struct{ err error }

func (r refusal) Invoke(context.Context, api.Request) (json.RawMessage, error) {
	return nil, r.err
}

// forwarder makes one call on a host, in its terms, and gives the reply in ours.
type forwarder struct {
	link  *link
	reply reflect.Type
}

func (f forwarder) Invoke(ctx context.Context, request api.Request) (json.RawMessage, error) {
	// A pane can be described while its host is out of reach, as it last was.
	if request.Name == api.Get.Name {
		if stale, found := f.link.stalePane(gjson.GetBytes(request.Params, "pane").Str); found {
			return json.Marshal(stale)
		}
	}
	conn, err := f.connection(ctx, request.Route)
	if err != nil {
		return nil, err
	}
	result, err := f.send(ctx, conn, request)
	for api.CodeOf(err) == api.CodeDisconnected && request.Waits() {
		conn, err = f.link.connectionAfter(ctx, conn)
		if err != nil {
			break
		}
		result, err = f.send(ctx, conn, request)
	}
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, f.link.localiseError(err)
	}
	return f.localiseResult(ctx, request, result)
}

func (f forwarder) connection(ctx context.Context, route api.Route) (*rpc.Conn, error) {
	if route == api.InputToPane {
		return f.link.connection()
	}
	return f.link.reach(ctx)
}

func (f forwarder) send(ctx context.Context, conn *rpc.Conn, request api.Request) (json.RawMessage, error) {
	params, err := f.link.remoteParams(request.Params)
	if err != nil {
		return nil, err
	}
	request.Params = params
	if request.Item == nil {
		return checked{conn}.Invoke(ctx, request)
	}
	if request.Route == api.StreamFromPane {
		own, err := Dial(ctx, f.link.set.dirs, f.link.name, f.link.host)
		if err != nil {
			return nil, err
		}
		defer own.Disconnect()
		conn = own.Conn
	}
	deliver := request.Item
	request.Item = func(item json.RawMessage) error {
		item, err := f.localiseItem(item)
		if err != nil {
			return err
		}
		return deliver(item)
	}
	return checked{conn}.Invoke(ctx, request)
}

// localiseItem puts any pane that an item of a feed describes into our terms.
func (f forwarder) localiseItem(item json.RawMessage) (json.RawMessage, error) {
	if f.reply == reflect.TypeFor[api.Update]() {
		return recode(item, f.link.localiseUpdate)
	}
	return item, nil
}

// localiseResult puts any pane that a result describes into our terms.
func (f forwarder) localiseResult(ctx context.Context, request api.Request, result json.RawMessage) (json.RawMessage, error) {
	switch f.reply {
	case reflect.TypeFor[api.Pane]():
		return recode(result, f.link.localise)
	case reflect.TypeFor[[]api.WorktreeEntry]():
		return recode(result, f.link.localiseWorktrees)
	case reflect.TypeFor[api.Workspace]():
		return recode(result, func(workspace *api.Workspace) { f.link.localiseWorkspace(ctx, workspace) })
	case reflect.TypeFor[api.Merged]():
		return recode(result, f.link.localiseMerged)
	case reflect.TypeFor[api.Changes]():
		return recode(result, f.link.localiseChanges)
	case reflect.TypeFor[[]api.ChangedTurn]():
		return recode(result, f.link.localiseTurns)
	case reflect.TypeFor[api.Opened]():
		return recode(result, func(opened *api.Opened) {
			f.link.localise(&opened.Pane)
			f.link.awaitListed(ctx, opened.Pane.ID)
			if !opened.Existing {
				f.link.place(ctx, opened.Pane.ID, specIn(request.Params))
			}
		})
	}
	return result, nil
}

// localiseWorkspace also gives each new pane a place, in a tab of the name that the host's file has.
func (l *link) localiseWorkspace(ctx context.Context, workspace *api.Workspace) {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	for i := range workspace.Panes {
		p := &workspace.Panes[i]
		if p.Pane == "" {
			continue
		}
		p.Pane = api.NullString(l.qualify(string(p.Pane)))
		l.awaitListed(ctx, string(p.Pane))
		if p.Result != api.UpOpened {
			continue
		}
		var spec api.Spec
		if p.Tab != "" {
			spec.TabName = l.qualify(plain.Fit(string(p.Tab), api.MaxTabName/2))
		}
		l.place(ctx, string(p.Pane), spec)
	}
}

// awaitListed returns once the host lists a pane, so that an `ls` or an attach that follows `new` finds it.
func (l *link) awaitListed(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	_ = notice.Until(ctx, l.changes.Add, func() bool {
		_, listed := l.describePane(id)
		return listed
	})
}

// place gives a host's new pane the place in our layout that was asked for.
func (l *link) place(ctx context.Context, id string, asked api.Spec) {
	if rpc.ByAgent(ctx) { // An agent's panes stay in the background.
		asked = api.Spec{NewTab: true}
	}
	l.set.opened(id, asked)
}

// specIn returns the spec that a call's parameters are, or have.
func specIn(params json.RawMessage) api.Spec {
	if nested := gjson.GetBytes(params, "spec"); nested.IsObject() {
		params = json.RawMessage(nested.Raw)
	}
	var spec api.Spec
	_ = json.Unmarshal(params, &spec) // The pane is open, so a field of the wrong type is only left out.
	return spec
}

// stalePane returns what was last known of a pane, while the link is down.
func (l *link) stalePane(ref string) (api.Pane, bool) {
	for _, p := range l.describePanes() {
		named := p.ID == ref || p.Name == l.remoteRef(ref)
		if named && p.StaleSince != nil {
			return p, true
		}
	}
	return api.Pane{}, false
}

// remoteParams puts parameters into the host's terms.
func (l *link) remoteParams(params json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(params, &fields); err != nil {
		return nil, api.Errorf(api.CodeUsage, "parameters must be an object: %v", err)
	}
	for _, name := range localParams {
		delete(fields, name)
	}
	// Neither can fail: one is a string, and the other is known to be an object.
	for _, name := range []string{"pane", "for", "item"} {
		if ref := gjson.GetBytes(params, name); ref.Type == gjson.String { // A wait is "for" a list of states.
			fields[name], _ = json.Marshal(l.remoteRef(ref.Str))
		}
	}
	if ref := gjson.GetBytes(params, "to"); ref.Str != "" {
		// On that host, an id of ours would name another pane.
		if !strings.HasPrefix(ref.Str, l.name+":") {
			return nil, api.Errorf(api.CodeUsage, "both panes must be on the same host, and %q is not", ref.Str)
		}
		fields["to"], _ = json.Marshal(l.remoteRef(ref.Str))
	}
	if gjson.GetBytes(params, "spec").IsObject() {
		fields["spec"], _ = l.remoteParams(fields["spec"])
	}
	return json.Marshal(fields)
}
