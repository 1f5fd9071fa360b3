package panes

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

const earlierSessions = 20

// pane is a place on the desk. Its terminal and conversation last as long as it
// does; processes come and go.
//
// Its locks are taken in the order of their fields.
type pane struct {
	id    string
	m     *Manager
	term  *engine.Terminal
	talk  *conversation.Conversation
	life  context.Context // ends when the pane is closed
	close context.CancelFunc
	info  atomic.Pointer[api.Pane] // nil until it has opened

	screen       checkpointer
	tap          *tap   // nil unless its exact output was asked for
	endRecording func() // needs renewing
	left         bool   // the server has stored it for the next; needs renewing

	renewing   sync.Mutex // one start or end of a process at a time
	occupancy  sync.Mutex // hooks wait while the program in the pane changes
	resizing   sync.Mutex // the terminal and the PTY change size together
	publishing sync.Mutex // events go out in order

	mu     sync.Mutex
	rec    record
	run    *process // nil while there is none
	env    []string // of the client that last started it; never stored
	folder folder
}

func (m *Manager) newPane(rec record) *pane {
	p := &pane{id: rec.ID, m: m, rec: rec, term: engine.New(rec.Cols, rec.Rows, m.config.Get().Scrollback)}
	p.rec.Talk, p.endRecording = nil, func() {}
	p.rec.Cols, p.rec.Rows = p.term.Size()
	p.life, p.close = context.WithCancel(context.Background())
	p.talk = conversation.New(conversation.Config{
		Pane: rec.ID, Saved: rec.Talk, Settings: m.config.Get, Emit: m.events.Append, Changed: p.publish,
		Persist: func() error {
			p.save()
			return m.store.Flush()
		},
		Wake: func(ctx context.Context) error { return p.wake(rpc.PeerOf(ctx).Env) },
	})
	if colors := m.viewers.colors.Load(); colors != nil {
		p.term.SetColors(*colors)
	}
	p.term.Listen(p.heard)
	p.term.Tap(func(u engine.Update) {
		if len(u.Data) > 0 && !u.Snapshot {
			p.sawOutput()
		}
	})
	return p
}

func (p *pane) heard(event engine.Event) {
	switch event.Kind {
	case engine.EventModes:
		modes := p.term.ModesSnapshot()
		p.update(func(rec *record) { rec.Modes = modes })
		p.saveSoon()
	case engine.EventCrash:
		slog.Error("panic in a pane's emulator", "pane", p.id, "cause", event.Text)
	default:
	}
}

func (p *pane) record() record {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.rec
}

func (p *pane) update(change func(*record)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.rec)
}

func (p *pane) process() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.run
}

func (p *pane) save() {
	if p.info.Load() != nil {
		p.m.store.Save(p.id, p.saved)
	}
}

// publish tells everyone how the pane stands now, and saves it.
func (p *pane) publish() {
	p.publishing.Lock()
	defer p.publishing.Unlock()
	if p.info.Load() != nil && p.life.Err() == nil {
		p.announce()
	}
}

// announce is publish for a caller that holds p.publishing.
func (p *pane) announce() {
	before := p.info.Load()
	looking := p.m.Looking(p.id)
	p.mu.Lock()
	info := p.describe()
	newState := info.State != p.rec.State
	newQuestion := before != nil && before.Question != nil && info.Question != nil && before.Question.ID != info.Question.ID
	if newState || newQuestion {
		p.rec.State, p.rec.Unseen = info.State, info.State.WantsAttention() && !looking
	}
	info.Unseen = p.rec.Unseen
	p.noteSession(info)
	p.mu.Unlock()

	p.info.Store(&info)
	if newState {
		p.m.events.Append(api.Event{Pane: api.NullString(p.id), Type: api.EventState, State: info.State})
	}
	if before == nil || !reflect.DeepEqual(*before, info) {
		p.m.changes.Notify()
	}
	if info.Agent != "" && (before == nil || newState || before.Tool != info.Tool) {
		p.countChanges()
	}
	p.save()
}

// describe needs p.mu.
func (p *pane) describe() api.Pane {
	rec := &p.rec
	info := api.Pane{
		ID: p.id, Name: rec.Name, Agent: api.NullString(rec.agent()), Cols: rec.Cols, Rows: rec.Rows,
		SessionID: api.NullString(rec.Session.ID), Model: api.NullString(rec.Recipe.Model), Effort: api.NullString(rec.Recipe.Effort),
		Profile: api.NullString(rec.Recipe.Profile), Command: rec.Recipe.Command, Worktree: api.NullString(rec.Recipe.Worktree),
		Cwd: rec.Recipe.Cwd, Project: cmp.Or(p.folder.project, rec.Recipe.Cwd), Branch: api.NullString(p.folder.branch),
		Added: p.folder.added, Removed: p.folder.removed,
	}
	if p.run != nil {
		info.PID = new(rec.Process.PID)
	}
	p.talk.Describe(&info)
	if info.ExitCode != nil && *info.ExitCode == unknownExit {
		info.ExitCode = nil
	}
	if info.Agent == "" {
		info.SessionID = ""
	}
	return info
}

// noteSession keeps track of what a later process should resume. It needs p.mu.
func (p *pane) noteSession(info api.Pane) {
	held := &p.rec.Session
	if id := string(info.SessionID); id != "" && id != held.ID {
		if held.Written {
			p.rec.Earlier = lastN(p.rec.Earlier, held.ID, earlierSessions)
		}
		if held.ID != "" {
			held.ForkOf = ""
		}
		held.ID, held.Written = id, false
	}
	if held.ID != "" && (info.State == api.StateWorking || info.State == api.StateDone) {
		held.Written = true
	}
}

// current is the description, brought up to date for a caller that is waiting.
func (p *pane) current() api.Pane {
	p.followFolder()
	return *p.info.Load()
}

func (p *pane) markSeen() {
	if p.record().Unseen {
		p.update(func(rec *record) { rec.Unseen = false })
		p.publish()
	}
}

func (p *pane) resize(cols, rows int) {
	p.resizing.Lock()
	defer p.resizing.Unlock()
	if rec := p.record(); cols < 1 || rows < 1 || rec.Cols == cols && rec.Rows == rows {
		return
	}
	if run := p.process(); run == nil || run.pty.Resize(cols, rows) != nil {
		p.term.Resize(cols, rows)
	}
	cols, rows = p.term.Size()
	p.update(func(rec *record) { rec.Cols, rec.Rows = cols, rows })
	p.publish()
}
