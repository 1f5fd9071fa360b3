package panes

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/brief"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

// A handoff is one conversation on its way to another agent.
//
// It happens at the moment that the new pane is stored, with its first prompt. Until then
// nothing has changed. What follows is [pane.Pane.Relieve], which the next server finishes if need be.
type handoff struct {
	api.HandoffParams
	// old is nil for a session that no pane holds.
	old     *pane.Pane
	session api.Session

	// These are set at a usage limit, where no caller has chosen or has an environment.
	isUnasked bool
	env       []string
	limits    []store.Limit
}

// handOff implements the call [api.Handoff].
func (m *Manager) handOff(ctx context.Context, params api.HandoffParams) (api.Opened, error) {
	if err := m.requirePerson(ctx, "hand a conversation off"); err != nil {
		return api.Opened{}, err
	}
	if params.Prompt != "" {
		if err := typing.CheckPrompt(params.Prompt); err != nil {
			return api.Opened{}, err
		}
	}
	m.handingOff.Lock()
	defer m.handingOff.Unlock()
	h := &handoff{HandoffParams: params}
	if err := m.findConversation(ctx, h); err != nil {
		return api.Opened{}, err
	}
	if h.old != nil {
		if _, err := m.mayDrive(ctx, h.old); err != nil {
			return api.Opened{}, err
		}
	}
	if successor := m.successor(h); successor != nil {
		return m.repeatHandoff(h, successor.Snapshot().Info)
	}
	return m.carryOut(ctx, h)
}

// canHandOff implements the call [api.CanHandOff].
func (m *Manager) canHandOff(ctx context.Context, params api.HandoffParams) (api.Nothing, error) {
	if err := m.requirePerson(ctx, "hand a conversation off"); err != nil {
		return api.Nothing{}, err
	}
	h := &handoff{HandoffParams: params}
	if err := m.findConversation(ctx, h); err != nil || h.old == nil || m.successor(h) != nil {
		return api.Nothing{}, err
	}
	if err := h.old.CanHandOff(); err != nil {
		return api.Nothing{}, err
	}
	_, err := m.sessionOf(ctx, h.old)
	return api.Nothing{}, err
}

// findConversation finds the pane that is named, or else the session and any pane that holds it.
func (m *Manager) findConversation(ctx context.Context, h *handoff) (err error) {
	if (h.Pane == "") == (h.ID == "") {
		return api.Errorf(api.CodeUsage, "%s needs either a pane or a session's id", api.Handoff.Name)
	}
	if h.Pane != "" {
		h.old, err = m.find(h.Pane)
		return err
	}
	var inUse bool
	if h.session, inUse, err = m.shared.History.Current(ctx, h.SessionRef, api.Pane{}); err != nil {
		return err
	}
	h.old = m.holding(h.session.Agent, h.session.ID)
	if inUse && (h.old == nil || h.old.Snapshot().Info.PID == nil) {
		return api.Errorf(api.CodeRefused, "the session is open outside hailmux, where it might go on; quit %s there", m.agents().Named(h.session.Agent).Label)
	}
	return nil
}

// successor returns the open pane that has taken over the conversation as it stands, or nil.
func (m *Manager) successor(h *handoff) *pane.Pane {
	if h.old != nil {
		return m.byID(h.old.Snapshot().Record.Handoff.To)
	}
	for _, p := range m.all() {
		if took := p.Snapshot().Record.Handoff; took.Session == h.session.ID && !h.session.UpdatedAt.After(took.At) {
			return p
		}
	}
	return nil
}

func (m *Manager) repeatHandoff(h *handoff, successor api.Pane) (api.Opened, error) {
	spec, err := m.target(h.Target, string(successor.Agent))
	if err != nil {
		return api.Opened{}, err
	}
	if spec.Agent != string(successor.Agent) || spec.Profile != string(successor.Profile) {
		return api.Opened{}, api.Errorf(api.CodeRefused, "the conversation has been handed off to %s; hand that pane off, or close it first", successor.Name)
	}
	warning := "The conversation had been handed off to " + successor.Name + " already, so nothing was sent now."
	return api.Opened{Pane: successor, Existing: true, Warnings: []string{warning}}, nil
}

// target returns the spec of a profile, or else of an agent. A profile that names no agent is for the same one as before.
func (m *Manager) target(name, before string) (api.Spec, error) {
	settings := m.shared.Settings(name)
	if profile, found := settings.ProfileName(name); found {
		return api.Spec{Profile: profile, Agent: cmp.Or(settings.Profiles[profile].Agent, before)}, nil
	}
	if a := settings.Agents.Named(name); a != nil {
		return api.Spec{Agent: a.Name}, nil
	}
	known := slices.Concat(settings.Agents.Names(), slices.Sorted(maps.Keys(settings.Profiles)))
	return api.Spec{}, api.Errorf(api.CodeUsage, "%q is no agent and no profile; use %s", name, strings.Join(known, ", "))
}

// carryOut opens the new pane with its brief, and then relieves the old one. It needs m.handingOff.
func (m *Manager) carryOut(ctx context.Context, h *handoff) (api.Opened, error) {
	told := brief.Brief{Task: h.Prompt}
	var lost string
	if h.old != nil {
		var release func()
		var err error
		if lost, release, err = h.old.BeginHandoff(); err != nil {
			return api.Opened{}, err
		}
		defer release()
		if h.session, err = m.sessionOf(ctx, h.old); err != nil {
			return api.Opened{}, err
		}
		for _, work := range h.old.Snapshot().Info.Subagents {
			told.Stopped = append(told.Stopped, plain.Line(fmt.Sprint(work.Kind, ": ", work.Name)))
		}
	}
	spec, last, err := m.successorSpec(ctx, h)
	if err != nil {
		return api.Opened{}, err
	}
	if err := m.fillIn(ctx, &told, h.session, spec); err != nil {
		return api.Opened{}, err
	}
	if lost != "" {
		told.AddPrompt(lost)
	}
	spec.Prompt = told.String()

	opened, err := m.openFrom(ctx, spec, origin{amend: func(record *store.Pane) {
		record.Session.Last = last
		record.Handoff = store.Handoff{Session: h.session.ID, At: time.Now(), Limits: h.limits}
		if h.old != nil {
			record.Handoff.Relieves = h.old.ID
			record.Handoff.Earlier = h.old.Snapshot().Record.Handoff.Quoted()
			record.Parent = h.old.Snapshot().Record.Parent
			record.Above = h.old.Snapshot().Record.Above
		}
	}})
	if err != nil {
		return api.Opened{}, err
	}
	if m.agents().Named(spec.Agent).Program.Permissions.Strict.Has(last.Mode) {
		opened.Warnings = append(opened.Warnings, fmt.Sprintf("%s starts in the mode %s, since the old agent changed no file unasked.", opened.Pane.Name, last.Mode))
	}
	if len(told.Stopped) > 0 {
		opened.Warnings = append(opened.Warnings, "This ended with the old agent: "+plain.Some(told.Stopped, 3)+".")
	}
	if successor := m.byID(opened.Pane.ID); successor != nil {
		err = successor.Relieve(h.old)
		opened.Pane = successor.Snapshot().Info
	}
	return opened, err
}

// sessionOf returns a pane's session, with the pane's folder.
func (m *Manager) sessionOf(ctx context.Context, p *pane.Pane) (api.Session, error) {
	now := p.Snapshot()
	session, _, err := m.shared.History.Current(ctx, api.SessionRef{Agent: now.Record.Agent(), ID: now.Record.Session.ID}, now.Info)
	if api.CodeOf(err) == api.CodeNotFound {
		return session, api.Errorf(api.CodeRefused, "%s has no conversation in history: it is new, or was cleared or forgotten", now.Info.Name)
	}
	session.Cwd = api.NullString(now.Record.NextLaunch().Cwd)
	return session, err
}

// successorSpec returns how the new agent starts, and the mode that it is held to, if any.
func (m *Manager) successorSpec(ctx context.Context, h *handoff) (spec api.Spec, last agent.SessionSettings, err error) {
	if spec, err = m.target(h.Target, h.session.Agent); err != nil {
		return spec, last, err
	}
	spec.Env = callerEnv(ctx, h.env)
	spec.Name = h.Name
	spec.Trust = h.Trust
	spec.SafeTools = h.SafeTools
	spec.ShownTab = h.Tab
	if h.old != nil {
		layout := m.Layout()
		if tab := layout.TabOf(h.old.ID); tab != nil && !tab.Manual {
			spec.Tab = tab.ID
		}
	}
	if spec.Cwd, err = h.folder(); err != nil {
		return spec, last, err
	}

	to, next, err := launch.Describe(m.shared.Config.Get(), spec)
	if err != nil {
		return spec, last, err
	}
	from := m.agents().Named(h.session.Agent)
	was, err := m.howItRan(h, from)
	if err != nil {
		return spec, last, err
	}
	how, err := launch.Succession{From: from, Was: was, To: to, Next: next, IsUnasked: h.isUnasked}.Limits()
	spec.Args = how.Args
	spec.SafeTools = how.SafeTools
	return spec, how.Last, err
}

func (h *handoff) folder() (string, error) {
	if h.Cwd != "" {
		return h.Cwd, nil
	}
	own := string(h.session.Cwd)
	if !filepath.IsAbs(own) {
		return "", api.Errorf(api.CodeFolderGone, "the conversation does not say which folder it ran in")
	}
	if info, err := os.Stat(own); err != nil || !info.IsDir() {
		return "", api.Errorf(api.CodeFolderGone, "the conversation's folder %s is gone", own)
	}
	return own, nil
}

// howItRan returns the limits that the conversation had last.
func (m *Manager) howItRan(h *handoff, from *agent.Agent) (was launch.Remembered, err error) {
	if h.old != nil {
		return h.old.Snapshot().Record.Remembered(), nil
	}
	known, err := m.recall(from.Name, h.session.ID)
	if known != nil {
		was = *known
	}
	was.Last = from.SettingsSince(h.session.Path, was.At).Over(was.Last)
	return was, err
}

// fillIn gives a brief what the transcript and the checkout say.
func (m *Manager) fillIn(ctx context.Context, told *brief.Brief, session api.Session, spec api.Spec) (err error) {
	told.From = m.agents().Named(session.Agent).Label
	told.Session = session
	told.Escape = m.agents().Named(spec.Agent).Keys.Escape
	told.Files = brief.Files(ctx, spec.Cwd)
	told.Story, err = brief.Read(func(w api.Window) (api.Excerpt, error) {
		return m.shared.History.Read(ctx, api.ExcerptParams{SessionRef: session.Ref(), Window: w})
	})
	if err == nil && session.Kept { // The new agent is told its path.
		err = m.shared.History.Restore(ctx, session.Agent, session.ID, nil)
	}
	return err
}

// FinishHandoffs does what a crash has left of any handoff, and lets those at
// usage limits begin. It comes once all calls have their handlers.
func (m *Manager) FinishHandoffs() {
	defer close(m.callsReady)
	for _, p := range m.all() {
		old := p.Snapshot().Record.Handoff.Relieves
		if old == "" {
			continue
		}
		if err := p.Relieve(m.byID(old)); err != nil {
			slog.Warn("a handoff was not finished", "pane", p.ID, "cause", err)
		}
	}
}
