package panes

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// The store's documents, beside one for each pane under the pane's id.
const (
	deskDocument   = "desk"
	closedDocument = "closed"
)

// recipe is how to start a pane's process again.
type recipe struct {
	Agent     string   `json:"agent,omitempty"`
	Args      []string `json:"args,omitempty"` // without a first prompt
	Command   []string `json:"command,omitempty"`
	Model     string   `json:"model,omitempty"`
	Effort    string   `json:"effort,omitempty"`
	Profile   string   `json:"profile,omitempty"`
	SafeTools bool     `json:"safeTools,omitempty"`
	Cwd       string   `json:"cwd"`
	Env       []string `json:"env"` // only what launch.SavedEnv picks
	Worktree  string   `json:"worktree,omitempty"`
	// ThenShell is set for an agent that was typed into a shell, and gives way to one again.
	ThenShell bool `json:"thenShell,omitempty"`
}

func (r recipe) isShell() bool { return r.Agent == "" && len(r.Command) == 0 }

// session is the conversation that a pane's agent holds.
type session struct {
	ID string `json:"id,omitempty"`
	// Written is set once the agent has a transcript of it. Before, it cannot be resumed.
	Written bool `json:"written,omitempty"`
	// ForkOf is what to fork again while this one is not written.
	ForkOf string `json:"forkOf,omitempty"`
}

// record is what is stored of a pane. Its slices are replaced, never changed in place.
type record struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	Recipe    recipe   `json:"recipe"`
	Session   session  `json:"session,omitzero"`
	Earlier   []string `json:"earlier,omitempty"` // sessions that it held before
	Cols      int      `json:"cols"`
	Rows      int      `json:"rows"`
	Ephemeral bool     `json:"ephemeral,omitempty"`
	Owner     proc.ID  `json:"owner,omitzero"`

	Process proc.ID   `json:"process,omitzero"`
	Started time.Time `json:"started,omitzero"`
	Guest   *guest    `json:"guest,omitempty"`
	// Settled is set once an exit is known not to be part of the machine shutting down.
	Settled bool `json:"settled,omitempty"`

	State  api.State       `json:"state,omitempty"` // as last announced
	Unseen bool            `json:"unseen,omitempty"`
	Modes  []byte          `json:"modes,omitempty"`
	Hooks  []int64         `json:"hooks,omitempty"` // the marks of hookrelay.Note, to know one that comes twice
	Talk   json.RawMessage `json:"talk,omitempty"`
}

// agent names the agent in the pane, launched or typed, or is "".
func (r *record) agent() string {
	if r.Guest != nil {
		return r.Guest.Agent
	}
	return r.Recipe.Agent
}

// lasting returns what of a record outlives its process and its id.
func (r *record) lasting() record {
	return record{Name: r.Name, Recipe: r.recipeWithGuest(), Session: r.Session, Earlier: r.Earlier, Cols: r.Cols, Rows: r.Rows}
}

// recipeWithGuest is the recipe that brings back an agent that was typed into the pane's shell.
func (r *record) recipeWithGuest() recipe {
	again := r.Recipe
	if g := r.Guest; g != nil && again.isShell() {
		again.Agent, again.Args, again.Cwd, again.ThenShell = g.Agent, g.Args, g.Cwd, true
	}
	return again
}

func (r *record) held(sessionID string) bool {
	return r.Session.ID == sessionID || slices.Contains(r.Earlier, sessionID)
}

// deskRecord is what is stored of all panes together.
type deskRecord struct {
	Layout layout.Layout `json:"layout"`
	LastID int         `json:"lastId"`
	// Remote are other hosts' panes, so that they keep their places until the link is back.
	Remote []api.Pane `json:"remote,omitempty"`
	// HandedOver is set while every screen's checkpoint is complete.
	HandedOver bool  `json:"handedOver,omitempty"`
	Wave       *wave `json:"wave,omitempty"`
}

// wave is shells that have just exited, with the layout from before. If the
// server goes next, the machine was shutting down, and they come back.
type wave struct {
	Layout layout.Layout `json:"layout"`
	Shells []record    `json:"shells"`
}

func (w *wave) has(id string) bool {
	return slices.ContainsFunc(w.Shells, func(shell record) bool { return shell.ID == id })
}

func (m *Manager) savedDesk() any {
	m.mu.Lock()
	defer m.mu.Unlock()
	saved := m.desk
	saved.Layout, saved.Remote = saved.Layout.Clone(), nil
	for _, p := range m.desk.Remote {
		saved.Remote = append(saved.Remote, api.Pane{
			ID: p.ID, Name: p.Name, Host: p.Host, Agent: p.Agent, State: p.State, Since: p.Since,
			Cwd: p.Cwd, Project: p.Project, Cols: p.Cols, Rows: p.Rows,
		})
	}
	return saved
}

func (m *Manager) savedClosed() any {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]record{}, m.closed...)
}

// saved is the pane's document, or nil once it is closed.
func (p *pane) saved() any {
	if p.life.Err() != nil {
		return nil
	}
	rec := p.record()
	rec.Talk = p.talk.Save()
	return rec
}

// lastN returns a copy of list with item added and at most n left.
func lastN[T any](list []T, item T, n int) []T {
	return slices.Concat(list[max(0, len(list)-n+1):], []T{item})
}
