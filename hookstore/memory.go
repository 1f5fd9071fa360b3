package hookstore

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const formatVersion = 1

// memory is all that a fold knows. It is stored as it is, so the json tags in
// this file are a file format. The Go names are free to change.
type memory struct {
	Version int    `json:"Version"`
	Status  Status `json:"Status"`

	// RestState is the state between turns. It is empty until StartedAt.
	RestState   api.State    `json:"Rest"`
	StartedAt   time.Time    `json:"RestSince"`
	RestFailure *api.Failure `json:"Failure"`

	outputMemory
	hookMemory
	turnMemory
	questionMemory
	taskMemory
}

// outputMemory is what the agent's terminal output last said.
type outputMemory struct {
	Report agent.Report `json:"Report"`
	// RestedAt is when a report of rest last followed one of a turn.
	RestedAt     time.Time   `json:"RestedAt,omitzero"`
	Title        agent.Title `json:"Title"`
	FirstTitleAt time.Time   `json:"TitledAt"`
	Sight        agent.Sight `json:"Sight"`
	// ProgressAt is when the screen's text last changed, spinners and clocks aside.
	ProgressAt time.Time `json:"SightAt"`
	FirstBoxAt time.Time `json:"BoxAt"`
	// PendingSight is a newer screen than Sight, which is not believed yet.
	PendingSight *agent.Sight `json:"Next"`
	PendingSince time.Time    `json:"NextAt"`
	// ScreenJobs is the number of background jobs that the screen last showed.
	ScreenJobs int `json:"Jobs"`
	// GapAt is when output was last lost.
	GapAt time.Time `json:"GapAt"`
}

// hookMemory is what hooks have said beyond any one turn.
type hookMemory struct {
	FirstHookAt  time.Time `json:"HookedAt"`
	SessionEnded bool      `json:"SessionOver"`
	// Subagents holds those that run, by id. The time is zero unless the
	// subagent's last request failed, and then says when.
	Subagents map[string]time.Time `json:"Subagents"`
	// SubagentEndedAt is when the hook of a subagent's end last fired.
	SubagentEndedAt time.Time `json:"SubagentEndedAt,omitzero"`
	// RetiredIDs names ended turns, ended subagents and the sessions of nested
	// agents, whose hooks may still arrive.
	RetiredIDs []string `json:"Past"`
}

// turnMemory is what is known of the running turn and of the one before it.
type turnMemory struct {
	// Turn is nil between turns.
	Turn *turn `json:"Turn"`
	// UnconfirmedWorkAt is when the output began to show work that is no turn yet.
	UnconfirmedWorkAt time.Time `json:"Stirred"`
	// DraftWasCommand is true if the last draft was a /command.
	DraftWasCommand bool `json:"Command"`
	// HadDraft is true once anything has been typed into the box.
	HadDraft bool `json:"HadDraft,omitempty"`

	LastEndAt time.Time `json:"EndedAt"`
	// LastEndUnconfirmed is true until a hook says for sure how that turn ended.
	LastEndUnconfirmed bool    `json:"Unheard"`
	LastOutcome        Outcome `json:"Outcome"`
	// UnsureStopAt is the time of a stop whose verdict has not come.
	UnsureStopAt time.Time `json:"DoubtedAt"`
	// LastTurnLeftJobs is true if Status.Background counts calls that the last
	// turn left running.
	LastTurnLeftJobs bool `json:"LeftJobs"`
}

// turn is the work from a prompt to its answer.
type turn struct {
	// ID is the agent's own id for the turn, if it gives one.
	ID        string    `json:"ID"`
	StartedAt time.Time `json:"At"`

	// Whatever has witnessed the turn is expected to witness its end too.
	SeenByHook          bool `json:"Hooked"`
	SeenInReport        bool `json:"Reported"`
	SeenInTitle         bool `json:"Titled"`
	SeenInTitleOrScreen bool `json:"Shown"`

	HasPrompt bool `json:"Prompted"`
	// PromptStart is enough of the prompt to know it again in the input box.
	PromptStart string `json:"Opening"`
	// InterruptSent is true once a key was sent that should end the turn.
	InterruptSent bool `json:"Cut"`
	// Compacting is true of a turn that is a command to summarise the conversation.
	Compacting bool `json:"Compacting,omitempty"`
	// Queue holds the prompts that the agent took during the turn.
	Queue []string `json:"Queue"`
	// Jobs holds the calls that have not ended and can outlive the turn.
	Jobs []agent.Tool `json:"Jobs"`
	// RequestFailure is set if the last request to the model failed.
	RequestFailure *api.Failure `json:"Trouble"`
	// RestingSince is when the title or the screen ceased to show work.
	RestingSince time.Time `json:"Calm"`
	// End is set once a witness has said that the turn is over.
	End *ending `json:"End"`
}

// ending is the end of a turn while it is not yet certain.
type ending struct {
	Outcome Outcome      `json:"Outcome"`
	Text    string       `json:"Text"`
	Failure *api.Failure `json:"Failure"`
	// Jobs counts the background jobs that its hook listed.
	Jobs int `json:"Jobs"`
	// At is when it happened, and WaitingSince when the wait for certainty began.
	At           time.Time `json:"At"`
	WaitingSince time.Time `json:"Since"`

	SeenByHook   bool `json:"Heard"`
	SeenInReport bool `json:"Seen"`
	// Unsure is true of a stop that a failure or a dialog may still follow.
	Unsure bool `json:"Unsure"`
	// Presumed is true if the turn may have finished, and the outcome be that of later work.
	Presumed bool `json:"Presumed,omitempty"`
	// OnHold is true while work goes on in spite of the stop.
	OnHold bool `json:"Blocked"`
	// HeldBySubagents is true if subagents have at any time kept it on hold.
	HeldBySubagents bool `json:"Delayed"`
}

// questionMemory is what is known of the open question and of the one before it.
type questionMemory struct {
	// Requests holds those that have no answer yet, oldest first.
	Requests []request `json:"Asks"`
	// OpenCalls holds the calls that have been announced, and have neither
	// asked nor ended. The request of one may be on its way.
	OpenCalls []agent.Tool `json:"OpenCalls,omitempty"`
	// SideCall is the start of what a side chat asks permission for, until that chat's next hook.
	SideCall string `json:"SideCall,omitempty"`
	// AnsweredCalls holds the calls whose request has had its answer, until they end.
	AnsweredCalls []agent.Tool `json:"AnsweredCalls,omitempty"`
	// LastBatch is the number of the newest batch of requests.
	LastBatch int `json:"Calls"`
	// EvidenceSince is when something began to say that a person is needed.
	EvidenceSince time.Time `json:"AskedAt"`
	// Open is the evidence for the open question. It is nil from the answer on,
	// though Status.Question may stay a moment longer.
	Open           *evidence `json:"Posed"`
	LastQuestionID int64     `json:"LastID"`

	// Some witnesses learn of an answer later than others. The rest of these
	// fields keep the slow ones from opening the question again.
	AnsweredAt time.Time `json:"AnsweredAt"`
	// UnnamedAnswerAt is when a report last showed the end of a dialog that had no request.
	UnnamedAnswerAt time.Time `json:"UnnamedAnswerAt,omitzero"`
	// AnsweredDialog is a dialog that is still drawn after its answer.
	AnsweredDialog *agent.Dialog `json:"Old"`
	// ReportIsStale and TitleIsStale are true until one comes after the answer.
	ReportIsStale bool `json:"ReportSpent"`
	TitleIsStale  bool `json:"TitleSpent"`
	// AllowedCallID is the last call that was announced again after its request.
	AllowedCallID string `json:"Allowed"`
}

// request is a hook's word that a person is asked something.
type request struct {
	agent.Ask
	// The requests of one hook are a batch, such as the questions of a form.
	// Index is the place in it.
	Batch    int        `json:"Call"`
	Index    int        `json:"Index"`
	Tool     agent.Tool `json:"Tool"`
	Subagent string     `json:"Subagent"`
	// At is when its hook fired, which tells that hook from any other.
	At time.Time `json:"At,omitzero"`
	// Unsure is true if the agent may never put it to a person.
	Unsure bool `json:"Unsure"`
	// Waiting is true once a notice has said that its dialog waits.
	Waiting bool `json:"Waiting"`
	// NoticeOnly is true if it comes from such a notice, which does not describe the call.
	NoticeOnly bool `json:"Bare"`
}

// evidence is what a question is made from. Either part may be missing, or both.
type evidence struct {
	Request *request      `json:"Ask"`
	Dialog  *agent.Dialog `json:"Dialog"`
}

// taskMemory is what is known of the work behind the agent.
type taskMemory struct {
	Tasks []task `json:"Tasks,omitempty"`
	// ListedAt is when the hook fired that last listed them.
	ListedAt time.Time `json:"ListedAt,omitzero"`
	// SpawnNames holds the names of subagents that are called for and have not begun.
	SpawnNames []string `json:"SpawnNames,omitempty"`
	// NamesJobs is true of an agent that tells its jobs apart. For any other,
	// LeftCalls holds the calls that its jobs may be.
	NamesJobs bool         `json:"NamesJobs,omitempty"`
	LeftCalls []agent.Tool `json:"LeftCalls,omitempty"`
}

// task is a subagent, a workflow, a job or a scheduled prompt.
type task struct {
	agent.Task
	Since time.Time `json:"Since"`
	// Tool is the call that a subagent is making.
	Tool agent.Tool `json:"Tool,omitzero"`
	// Reported is true if a status sequence has told of it, so another will tell its end.
	Reported bool `json:"Reported,omitempty"`
}

// MarshalJSON stores the fold.
func (f *Fold) MarshalJSON() ([]byte, error) {
	stored := f.known
	stored.Version = formatVersion
	return json.Marshal(stored)
}

// UnmarshalJSON restores a fold. Apply a [Gap] next.
func (f *Fold) UnmarshalJSON(data []byte) error {
	if gjson.GetBytes(data, "Version").Int() > formatVersion {
		return fmt.Errorf("the saved state %w", versioned.ErrNewer)
	}
	var stored memory
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if stored.Version != formatVersion {
		return fmt.Errorf("the saved state has version %d, and this hailmux reads %d", stored.Version, formatVersion)
	}
	f.known = stored
	return nil
}
