// Package pane is one pane, owned by one goroutine.
//
//	hook ─────┐
//	screen ───┤                                      ┌─► publish one immutable Snapshot, and events
//	key ──────┼─► the pane's loop: apply one message ┼─► keys to press
//	exit ─────┤                                      └─► slow work: save, read a transcript, ask git
//	call ─────┤                                              │
//	timer ────┘◄──────────────── its result ─────────────────┘
//
// Only the loop changes the record and the conversation, and it never waits for
// a disk, a process or git. Output goes from the PTY straight to the terminal.
//
// The loop and what it stores:
//
//	loop.go          messages, waiting for a condition, and the timer
//	alarm.go         the timer that goes by the wall clock
//	publish.go       the snapshot and the events
//	inbox.go         what in the pane waits for a person
//	save.go          the record and the journal
//	mend.go          writing its files again after they were deleted
//	history.go       kept transcripts, and ephemeral sessions
//	erase.go         dropping a session's text
//
// Its terminal:
//
//	output.go        what follows from output
//	checkpoint.go    storing the screen
//	tap.go           the exact output, for one reader
//	input.go         other people's keys
//	size.go          its size, on show and hidden
//
// Its processes:
//
//	launch.go        the command to run
//	environment.go   restoring its environment, or waiting for a person
//	process.go       starting a process, and its exit
//	restart.go       starting the next
//	setup.go         a worktree's set-up, which comes first
//	setup_output.go  passing on what the set-up prints
//	suspend.go       ending a resting agent's process, and waking it
//	restore.go       taking up a pane from an earlier server
//	close.go         closing it, or leaving it to the next server
//	activity.go      what it does without an agent, and bells
//	commands.go      the calls on a shell or a command
//
// Its agent:
//
//	hooks.go         hooks
//	shellagent.go    an agent that was started from a shell
//	wrapper.go       how such an agent was started
//	definition.go    an agent that a file defines: noticing it, and following edits
//	session.go       its session, with the model and the mode that it had last
//	transcript.go    finding and reading its transcript
//	fork.go          a session that is forked from before a prompt
//	model.go         switching the model or the effort
//	usage.go         how full its context is, and what its session has cost
//	mode.go          holding prompts while it skips checks that it was to keep
//	planmode.go      holding them until it is back in plan mode
//
// Its prompts:
//
//	calls.go         prompts, answers and waits
//	images.go        the files of a prompt's images
//	later.go         sending a prompt at its time
//	slot.go          its part in the cap on working agents
//	continue.go      going on with an unfinished turn, now or when its usage limit ends
//	handoff.go       leaving its work to another pane, and taking over from one
//
// Its files:
//
//	folder.go        its folder, and the checkout that holds it
//	moved.go         following a folder that moves
//	timeline.go      snapshots around its turns
//	changes.go       the calls on what it has changed
//	comments.go      the comments of a review
//	check.go         the project's check
//	autocheck.go     running the check after a turn
//	attempt.go       which panes began with the same prompt
//	land.go          what a landing needs to know of it
package pane

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/panes/internal/activity"
	"github.com/hailmux/hailmux/panes/internal/checkout"
	"github.com/hailmux/hailmux/panes/internal/comments"
	"github.com/hailmux/hailmux/panes/internal/conversation"
	"github.com/hailmux/hailmux/panes/internal/slots"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/turns"
)

// Shared is what all the panes of a server use.
type Shared struct {
	Dirs      home.Dirs
	Config    *config.Live
	Keeper    *keeper.Link
	Store     *store.Store
	Screens   *store.Screens
	Events    *hookstore.Log
	Checkouts checkout.Set
	Slots     slots.Set
	Set       Set
	History   History
	Logins    *launch.Logins
	// OldFormatUntil is when the binary that this one has replaced can no longer
	// come back. Until then, panes are stored in a way that it can read.
	OldFormatUntil time.Time
}

func (s *Shared) agents() agent.Registry { return s.Config.Get().Agents }

// JournalDir is the folder of the panes' journals, which are named by their ids.
func (s *Shared) JournalDir() string { return filepath.Join(s.Dirs.State, "turns") }

// JournalOf is the path of one pane's journal.
func (s *Shared) JournalOf(pane string) string { return filepath.Join(s.JournalDir(), pane) }

// Set is the set that a pane belongs to.
type Set interface {
	// Changed says that a snapshot is new. Like Looking it is called on the
	// pane's loop, so it must not wait or call the pane.
	Changed()
	// Looking reports whether the pane has the focus in some terminal.
	Looking(id string) bool

	// Saving returns what to tell the outcome of each attempt to store something.
	Saving(what string) func(error)
	// Caller returns the id of the pane in which a call's process runs, or "".
	Caller(ctx context.Context) string
	// DrainHooks delivers the hooks that wait in the spool.
	DrainHooks()
	// Remember keeps a launch for a later resume of its session, and for reopening a pane that was closed.
	Remember(record store.Pane, closed bool)
	// NoteExit keeps a shell for a while after it or its agent has exited.
	NoteExit(record store.Pane)
	// HandOffAtLimit does what on_limit asks for with a profile. It reports whether every such profile is limited too.
	HandOffAtLimit(p *Pane) (isNobodyFree bool, err error)
	// Remove takes a pane out of the set and the layout, and stores that.
	Remove(p *Pane)
}

// Pane is a place in the layout. Its terminal and conversation last as long as
// it does; processes come and go. It is safe for concurrent use.
type Pane struct {
	ID       string
	Terminal *engine.Terminal

	shared   *Shared
	messages chan message
	ended    chan struct{} // closed when the loop has returned
	snapshot atomic.Pointer[Snapshot]
	output   outputWatch
	listener *activity.Listener
	comments *comments.File
	tap      *tap // nil unless its exact output was asked for
	folder   atomic.Pointer[knownFolder]

	// active ends when the pane is closed, or left to the next server.
	active context.Context
	cancel context.CancelCauseFunc

	// lifecycle is held through the slow steps of starting or ending a process,
	// which run outside the loop. The loop never takes it.
	lifecycle sync.Mutex
	// checks counts the waits for a check. Each ends with active, once a run that only it wanted has ended.
	checks sync.WaitGroup

	state
}

// state is what only the loop may touch.
type state struct {
	now      time.Time
	record   store.Pane
	talk     *conversation.Conversation
	process  *process // nil while there is none
	spawning bool     // the keeper is starting one, whose first hooks must wait
	// awaitsSession is set from the start of a process until it names a session other than the last.
	awaitsSession bool
	// viewerEnv is the environment of the terminal that last showed it. It is never stored.
	viewerEnv []string
	// waitsFor says why it cannot start as it was, and what a person can do.
	waitsFor string
	// planTurn is the command that was queued to enter plan mode, or nil.
	planTurn *turns.Turn
	opened   bool // others know of the pane
	stopped  bool // the loop is to return

	// isHandingOffUnasked is set while a handoff at a usage limit is under way.
	isHandingOffUnasked bool

	// setupOutput is that of the last set-up, or nil.
	setupOutput *setupOutput

	activity activity.Tracker
	// hasAlert is set until the alert is announced, which follows the description that explains it.
	hasAlert bool
	// unwatchPorts ends the waits for the processes that listen. It may be nil.
	unwatchPorts context.CancelFunc

	waiters  []*waiter
	saver    saver
	switcher switcher
	count    contextCount
	// checkout is nil outside a repository.
	checkout         *checkout.Checkout
	folderFollowedAt time.Time
	watched          watchedTurn
	alarm            alarm
	suspension       suspension

	// These are deadlines, and zero while nothing is due.
	talkAt       time.Time
	checkpointAt time.Time
	settleAt     time.Time

	// checkpointsPauseUntil keeps checkpoints from taking much of a flood's time.
	checkpointsPauseUntil time.Time
	// floodLap is the lap of the log that puts the planned checkpoint off. With 0, none does.
	floodLap uint64
}

// Snapshot is a pane at one moment. Nobody changes it.
type Snapshot struct {
	Info   api.Pane
	Record store.Pane
	// Opened is false until the pane has started and been announced.
	Opened bool
	InTurn bool
}

// Snapshot returns the pane as it stands. It never waits.
func (p *Pane) Snapshot() *Snapshot { return p.snapshot.Load() }

// Active ends when the pane is closed, or left to the next server. Its cause says which.
func (p *Pane) Active() context.Context { return p.active }

// isInService reports whether the pane has opened, and has been neither closed nor left. It is for the loop.
func (p *Pane) isInService() bool { return p.opened && p.active.Err() == nil }

// New returns a pane that has not opened yet. With tapped, it keeps its exact output.
func New(shared *Shared, record store.Pane, tapped bool) *Pane {
	p := newPane(shared, record)
	p.talk = conversation.New(p.ID, p.now)
	if tapped {
		p.tap = newTap(p.Terminal)
	}
	p.startLoop()
	return p
}

// Load returns a stored pane, which has no process until [Pane.Adopt] or
// [Pane.BringBack]. It changes no file, unless to set aside a damaged one.
func Load(shared *Shared, record store.Pane) (p *Pane, notice string, err error) {
	p = newPane(shared, record)
	p.saver.images = shared.storedImages(p.ID)
	journal := p.saver.journal
	p.talk, err = conversation.Restore(p.ID, record.Conversation, journal.Load, p.now)
	if err != nil && !errors.Is(err, versioned.ErrDamaged) {
		return nil, "", err
	}
	if err != nil {
		_ = os.Rename(journal.Path(), journal.Path()+".damaged")
		notice = err.Error() + ", and was set aside"
	}
	p.startLoop()
	return p, notice, nil
}

func newPane(shared *Shared, record store.Pane) *Pane {
	p := &Pane{
		ID:       record.ID,
		Terminal: engine.New(record.Cols, record.Rows, shared.Config.Get().Scrollback),
		shared:   shared,
		messages: make(chan message),
		ended:    make(chan struct{}),
		comments: shared.commentsOf(record.ID),
	}
	p.active, p.cancel = context.WithCancelCause(context.Background())
	p.now = time.Now()
	p.record = record
	p.record.Conversation = nil
	p.activity.Record = record.Activity
	p.listener = activity.Listen(p.Terminal)
	p.record.Cols, p.record.Rows = p.Terminal.Size()
	p.saver.journal = turns.NewJournal(shared.JournalOf(p.ID))
	return p
}
