// Package turns keeps a pane's prompts and turns: which wait, which runs, and
// what came of each. It is plain data, and has no clock and no lock.
//
// A turn's start is matched by its text, and its answer is read from the agent's
// transcript. Hooks and the screen only say when to look.
//
//	queue.go       the turns, and which of them wait or are held
//	progress.go    how one moves from the queue to its outcome
//	edges.go       which turn a start or an end belongs to
//	result.go      a turn's answer and outcome, from the transcript
//	steer.go       a prompt that joins the running turn
//	later.go       a prompt that waits for its time
//	unfinished.go  a turn that was cut short, and the one that goes on with it
//	handoff.go     prompts that move to another pane
//	journal.go     the file that all of this is stored in
//	erase.go       dropping the text of a session
//	restore.go     the queue from a journal, or from a pane stored as version 1
package turns

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// What a pane keeps. The newest result is kept whatever its size.
const (
	maxQueued       = 100
	maxQueuedBytes  = 16 << 20
	maxQueuedImages = 50
	KeptTurns       = 100
	keptBytes       = 1 << 20
	previewBytes    = 500
)

// Turn is a turn as the journal stores it.
type Turn struct {
	api.Turn
	// Text is the whole prompt. It is dropped when the turn ends, unless it may be continued.
	Text    string `json:"text,omitempty"`
	Command bool   `json:"command,omitempty"`
	Key     string `json:"key,omitempty"`
	// ImageFiles are the names of its images in the pane's folder for them. They are kept as long as Text is.
	ImageFiles []string `json:"imageFiles,omitempty"`
	// MidTurn is set for a steer that is typed during a turn, and Into once it has joined that turn.
	MidTurn bool   `json:"midTurn,omitempty"`
	Into    string `json:"into,omitempty"`
	// SteeredAt has the start of each exchange that the agent began for a steer of this turn.
	SteeredAt []time.Time `json:"steeredAt,omitempty"`
	// Ours is set if hailmux sent the prompt.
	Ours bool `json:"ours,omitempty"`
	// Follows is the turn that was denied with this prompt as the reason. Such
	// a prompt goes first, and the end of that turn does not hold it.
	Follows string `json:"follows,omitempty"`
	// Continues is the first turn of the unfinished work that this one goes on with.
	Continues string `json:"continues,omitempty"`
	// Behind is the first turn of the work whose end held this prompt. It goes on after that work does.
	Behind string `json:"behind,omitempty"`
	// Limit is set if a usage limit ended it.
	Limit *agent.UsageLimit `json:"limit,omitempty"`
	// Submitted is set just before the submit key. From then on it is never typed again.
	Submitted bool `json:"submitted,omitempty"`
	// PendingHold is a hold that came while it was being sent. It counts if the prompt is taken back.
	PendingHold api.NullString `json:"pendingHold,omitempty"`
	// From is the earliest time at which the transcript can have it.
	From time.Time `json:"from,omitzero"`
	// AgentTurn is the agent's id for it, as the hook of its prompt gave it.
	AgentTurn string `json:"agentTurn,omitempty"`
	// HadStopped is set if it was seen to be done, and then work went on.
	HadStopped bool `json:"hadStopped,omitempty"`
	// End is set from when the agent seems to have stopped until the answer is read.
	End *Ending `json:"end,omitempty"`

	steers     []string  // the prompts that have joined it
	claimed    bool      // the agent has begun on it, though the turn before may still be open
	named      bool      // a hook has given its prompt
	showedWork bool      // work has followed its submit key, if too briefly to count as a turn
	waitsFrom  time.Time // since when nothing has explained why it is not confirmed, or not closed
}

// Queue holds a pane's turns. Each is in exactly one of waiting, running and ended.
type Queue struct {
	count   int
	waiting []*Turn
	running *Turn
	ended   []*Turn

	// following holds turns that the agent began before the running one's answer was read.
	following []*Turn
	reading   Reading
	// readUntil is the start of the last exchange that belongs to an ended turn.
	readUntil time.Time
	// askedAt is since when the agent has been at a question, or zero.
	askedAt time.Time

	news     News
	recorded int
}

// News is what has happened to a queue.
type News struct {
	Events []api.Event
	// Entries are for the journal.
	Entries []Turn
	// Ended are the turns that got their outcome.
	Ended []Outcome
	// Absorbed are the steers that went into an exchange which was under way, and so begin none.
	Absorbed []string
}

// Outcome is a turn that has ended, with what only its last moment knows.
type Outcome struct {
	*Turn
	// AgentTurns are the agent's own ids for it.
	AgentTurns []string
	// LastMessage is set for a turn that is done, if no hook gave its last message.
	LastMessage string
	// Tokens is the size of the conversation after it, and Window the most that its model takes. Either may be 0.
	Tokens int
	Window int
}

// TakeNews returns what has happened since it was last called.
func (q *Queue) TakeNews() News {
	news := q.news
	q.news = News{}
	return news
}

// record notes a turn's present state for the journal, which has its text already.
func (q *Queue) record(t *Turn) {
	entry := *t
	entry.Text = ""
	q.addEntry(entry)
}

func (q *Queue) addEntry(entry Turn) {
	q.news.Entries = append(q.news.Entries, entry)
	q.recorded++
}

// Recorded counts the journal entries that the queue has made.
func (q *Queue) Recorded() int { return q.recorded }

func (q *Queue) nextID() string {
	q.count++
	return "t" + strconv.Itoa(q.count)
}

func (t *Turn) setText(text string) {
	t.Text = text
	preview := strings.ToValidUTF8(text[:min(len(text), previewBytes)], "")
	t.Prompt = api.NullString(strings.Clone(preview)) // so that it does not keep the whole text alive
}

func (t *Turn) setImages(files []string) {
	t.ImageFiles = files
	t.Images = len(files)
}

// dropPrompt forgets what it would take to type the prompt again.
func (t *Turn) dropPrompt() {
	t.Text = ""
	t.ImageFiles = nil
	t.steers = nil
}

// ImageFiles returns the names of the images that a prompt may still need.
func (q *Queue) ImageFiles() (names []string) {
	for _, t := range slices.Concat(q.waiting, q.ended) {
		names = append(names, t.ImageFiles...)
	}
	if q.running != nil {
		names = append(names, q.running.ImageFiles...)
	}
	return names
}

// Add queues a prompt, with the files that its images are in. One that follows a denial goes first.
func (q *Queue) Add(p api.SendParams, follows string, imageFiles ...string) (*Turn, error) {
	size, images := len(p.Text), len(imageFiles)
	for _, t := range q.waiting {
		size += len(t.Text)
		images += t.Images
	}
	if len(q.waiting) >= maxQueued || size > maxQueuedBytes {
		return nil, api.Errorf(api.CodeRefused, "a queue holds at most %d prompts and %d MiB; wait, or see `hailmux queue`", maxQueued, maxQueuedBytes>>20)
	}
	if images > maxQueuedImages {
		return nil, api.Errorf(api.CodeRefused, "a queue holds at most %d images; wait, or cancel a prompt", maxQueuedImages)
	}
	t := &Turn{Turn: api.Turn{ID: q.nextID(), State: api.TurnQueued, Steer: p.Steer}, Command: p.Command, Key: p.Key, Ours: true, Follows: follows}
	t.setText(p.Text)
	t.setImages(imageFiles)
	if !p.At.IsZero() {
		t.SendAt = new(p.At.Round(0)) // by the wall clock, which goes on while the machine sleeps
		t.HeldBy = api.HeldByTime
	}
	q.enqueue(t)
	q.addEntry(*t)
	return t, nil
}

func (q *Queue) enqueue(t *Turn) {
	place := len(q.waiting)
	switch {
	case t.Follows != "":
		place = 0
	case t.Continues != "":
		place = q.placeOfContinuation(t)
	}
	q.waiting = slices.Insert(q.waiting, place, t)
}

// Waiting returns the prompts that have not started, in order. The caller must not change them.
func (q *Queue) Waiting() []*Turn { return q.waiting }

// EndedInARow counts the ended turns that match, back from the last until one does not.
func (q *Queue) EndedInARow(match func(*Turn) bool) (count int) {
	for _, t := range slices.Backward(q.ended) {
		if !match(t) {
			break
		}
		count++
	}
	return count
}

// HasTurns reports whether there has ever been a turn.
func (q *Queue) HasTurns() bool { return q.count > 0 }

// Running returns the turn that has started and has no outcome yet, or nil.
func (q *Queue) Running() *Turn { return q.running }

// Sending returns the prompt that is being typed or awaits its confirmation, or nil.
func (q *Queue) Sending() *Turn {
	return first(q.waiting, func(t *Turn) bool { return t.State == api.TurnSending })
}

// Next returns the prompt that is being sent, or else the first that is not held.
func (q *Queue) Next() *Turn {
	return cmp.Or(q.Sending(), first(q.waiting, isFree))
}

func isFree(t *Turn) bool { return t.HeldBy == "" }

// ByID returns the turn with that id, or nil.
func (q *Queue) ByID(id string) *Turn {
	return q.Find(func(t *Turn) bool { return t.ID == id })
}

// Find returns a turn that matches, or nil.
func (q *Queue) Find(match func(*Turn) bool) *Turn {
	if q.running != nil && match(q.running) {
		return q.running
	}
	return cmp.Or(first(q.waiting, match), first(q.ended, match))
}

// Latest returns the last turn that is on its way, runs or has run.
func (q *Queue) Latest() *Turn {
	return cmp.Or(last(q.waiting, isFree), q.running, last(q.ended, (*Turn).wasTurn))
}

// wasTurn is false for a prompt that was cancelled, or that joined another turn.
func (t *Turn) wasTurn() bool { return t.State != api.TurnCancelled && t.Into == "" }

// LastWork returns the turn that runs, or else the last that has ended. A command
// counts only if it went wrong, since most leave the agent's answer as it was.
func (q *Queue) LastWork() *Turn {
	isWork := func(t *Turn) bool {
		isPlainCommand := t.Command && (t.State == api.TurnDone || t.State == api.TurnRunning)
		return t.wasTurn() && !isPlainCommand
	}
	if q.running != nil && isWork(q.running) {
		return q.running
	}
	return last(q.ended, isWork)
}

// Hold keeps back the prompts that wait now. An empty reason releases them.
func (q *Queue) Hold(why api.NullString) {
	for _, t := range q.waiting {
		if t.Behind != "" { // A person has decided, and no continuation overrules that.
			t.Behind = ""
			q.record(t)
		}
		q.hold(t, why)
	}
}

// holdBehind holds the prompts behind a turn if that outcome calls for it, and reports whether it does.
func (q *Queue) holdBehind(ended *Turn, outcome api.TurnState) bool {
	var why api.NullString
	switch outcome {
	case api.TurnInterrupted:
		why = api.HeldByInterrupt
	case api.TurnFailed, api.TurnExited:
		why = api.HeldByError
	default:
		return false
	}
	for _, t := range q.waiting {
		if t.Follows != "" && t.Follows == ended.ID {
			continue
		}
		if isFree(t) && t.PendingHold == "" {
			t.Behind = ended.Origin()
		}
		q.hold(t, why)
	}
	return true
}

// hold keeps back one prompt. One that is being sent goes on, unless it is taken back.
func (q *Queue) hold(t *Turn, why api.NullString) {
	if t.IsScheduled() {
		return
	}
	reason := &t.HeldBy
	if t.State == api.TurnSending {
		reason = &t.PendingHold
	}
	if *reason != why {
		*reason = why
		q.record(t)
	}
}

// Append adds a paragraph to a prompt that has not been typed. Its preview stays the sender's own words.
func (q *Queue) Append(t *Turn, paragraph string) {
	t.Text += "\n\n" + paragraph
	q.addEntry(*t)
}

func first(turns []*Turn, match func(*Turn) bool) *Turn {
	if i := slices.IndexFunc(turns, match); i >= 0 {
		return turns[i]
	}
	return nil
}

func last(turns []*Turn, match func(*Turn) bool) *Turn {
	for _, t := range slices.Backward(turns) {
		if match(t) {
			return t
		}
	}
	return nil
}
