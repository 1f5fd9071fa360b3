package pane

import (
	"cmp"
	"os"
	"reflect"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const maxEarlierSessions = 20

// noteSession keeps track of what a later process should resume.
func (p *Pane) noteSession(info api.Pane) {
	held := &p.record.Session
	if id := string(info.SessionID); id != "" && id != held.ID {
		// A process that forks the same session again gives it a new id too.
		isSameFork := p.awaitsSession && !held.Written
		p.awaitsSession = false
		if held.Written {
			p.record.EarlierSessions = store.AppendLast(p.record.EarlierSessions, held.ID, maxEarlierSessions)
		}
		if held.ID != "" && !isSameFork {
			held.ForkOf = ""
			held.Cut = store.Cut{}
		}
		held.ID = id
		held.Written = false
	}
	if held.ID != "" && (info.State == api.StateWorking || info.State == api.StateDone) {
		if !held.Written && held.Cut.Of != "" {
			go p.shared.removeForkCopy(p.ID)
		}
		held.Written = true
		held.Fresh = false
	}
}

// noteSettings keeps the model and the mode that the agent reports, for a later process.
func (p *Pane) noteSettings(info api.Pane) {
	p.notePlanMode()
	a := p.agentOf(p.record)
	// Any other agent's reports are older than its transcript.
	if a == nil || !a.Program.Permissions.Reported {
		return
	}
	session := &p.record.Session
	if model := string(info.Model); model != "" && !a.KeepsModel(p.record.Model(), model) {
		session.Last.Model = model
	}
	mode := string(info.PermissionMode)
	if mode == "" {
		return
	}
	// With a turn under way, a person has taken the agent as it is.
	if !a.Program.Permissions.IsBypass(mode) || info.State == api.StateWorking {
		session.Restoring = false
	}
	if !session.Restoring {
		session.Last.Mode = mode
	}
}

// noteHook keeps what only a hook tells of the pane's session. Origin is the
// nearest agent above the hook, or zero for one in a container.
func (p *Pane) noteHook(hook agent.Hook, origin proc.ID) {
	record := p.Snapshot().Record
	if hook.Aside || hook.Subagent != "" || hook.Session != record.Session.ID {
		return
	}
	// An effort that nobody has chosen is the model's usual one, and is not kept.
	hasOtherEffort := hook.Effort != "" && record.Effort() != "" && hook.Effort != record.Effort()
	if hasOtherEffort && record.Session.Wanted.Effort == "" {
		p.do(func() { p.record.Session.Last.Effort = hook.Effort })
	}
	if hook.Chosen != "" || origin != record.Session.Process {
		p.do(func() {
			p.record.Session.Process = origin
			p.record.Session.Last.Model = cmp.Or(hook.Chosen, p.record.Session.Last.Model)
		})
	}
	if origin.PID != 0 {
		p.moveSession(hook.Folder)
	}
}

// CatchUp learns the settings that the agent has recorded but not reported, and
// returns once they are saved. It comes before anything that continues the session.
func (p *Pane) CatchUp() {
	p.FollowFolder()
	before := p.Snapshot()
	record := before.Record
	a := p.agentOf(record)
	if a == nil || record.Started.IsZero() {
		return
	}
	readAt := time.Now()
	recorded := p.recordedSettings(a, before)
	if a.Program.Permissions.Reported && record.Session.Last.Mode != "" {
		recorded = recorded.WithoutMode()
	}
	if record.Session.OwesPlanMode {
		recorded.WorkMode = ""
	}
	if recorded == (agent.SessionSettings{}) {
		return
	}
	p.moveSession(recorded.Cwd)
	p.do(func() {
		if session := &p.record.Session; session.ID == record.Session.ID {
			session.Last = recorded.Over(session.Last)
			session.ReadAt = readAt
		}
	})
	p.flush()
}

func (p *Pane) recordedSettings(a *agent.Agent, s *Snapshot) agent.SessionSettings {
	record := s.Record
	env := p.agentEnv(record)
	var transcript string
	// The process may have gone on to a session that no hook has named yet.
	if process := record.AgentProcess(); a.Signals.Session != nil && !a.Program.Permissions.Reported && process.Alive() {
		_, transcript = a.Signals.Session(a.Home(env), process.PID)
	}
	if transcript == "" {
		transcript = a.FindTranscript(env, record.Session.ID)
	}
	if transcript != "" {
		since := clock.Later(record.Started, record.Session.ReadAt)
		return a.SettingsSince(transcript, since)
	}
	// After a prompt, the screen holds the model's words too.
	if a.Resuming.Notices == nil || record.Session.Written || record.Session.Parent() != "" || s.Info.PID == nil {
		return agent.SessionSettings{}
	}
	return a.Resuming.Notices(p.Terminal.Text(engine.TextOptions{Join: true}))
}

// remember stores how the pane's session runs, for a resume, if that has changed.
// It is part of a save.
func (p *Pane) remember(record store.Pane) {
	if record.Ephemeral || !record.Session.Written || record.Agent() == "" {
		return
	}
	now := rememberedSession{id: record.Session.ID, how: record.Remembered()}
	if reflect.DeepEqual(now, p.saver.remembered) {
		return
	}
	err := launch.Remember(p.shared.Dirs, record.Agent(), now.id, now.how)
	p.shared.Set.Saving("sessions' settings")(err)
	if err == nil {
		p.saver.remembered = now
	}
}

// rememberNow dates what is remembered of a session that leaves the pane. A
// later word in its transcript then shows that it has gone on elsewhere.
func (p *Pane) rememberNow() {
	record := p.Snapshot().Record
	now := time.Now()
	_ = os.Chtimes(launch.RememberedPath(p.shared.Dirs, record.Agent(), record.Session.ID), now, now) // Not every session is remembered.
}

type rememberedSession struct {
	id  string
	how launch.Remembered
}
