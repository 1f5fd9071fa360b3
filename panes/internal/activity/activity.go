// Package activity is what a pane with no agent is doing: its command, its
// ports, and whether it has failed. It also paces the bells of any pane.
//
//	output ──► Listener ── marks, bells, verdict ──┐
//	processes ──► Look ── ports, who is in front ──┼─► Tracker ─► api.Activity, alerts, the next look
//	exit, report, restart ─────────────────────────┘
//
// The pane's loop owns the Tracker, which has no clock, no lock and no I/O.
//
//	activity.go  the Tracker, and what is stored of it
//	command.go   commands begin, end and are cut off
//	failure.go   what counts as a failure, and what an agent is told of one
//	alert.go     when a person is called
//	look.go      looking at the processes, and when to
//	listener.go  the part that runs with the output; mark.go reads a shell's marks,
//	             tail.go keeps the end of the output, and match.go searches it
//	words.go     command lines as text; secrets.go takes the secrets out of them, and out of output
package activity

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/clock"
)

// Record is what is stored in a pane's file. The json tags are its format.
type Record struct {
	// Secret is in each mark of the pane's shell, and Serial numbers the last that was taken.
	Secret string `json:"secret,omitempty"`
	Serial int    `json:"serial,omitempty"`
	// Marked is set while the shell marks its commands. Otherwise its processes tell.
	Marked bool `json:"marked,omitempty"`

	Command      Command `json:"command,omitzero"`
	Report       Report  `json:"report,omitzero"`
	Notification string  `json:"notification,omitempty"` // that nobody has seen
}

// Command is the one that runs, or else the last.
type Command struct {
	Text string `json:"text,omitempty"`
	Dir  string `json:"dir,omitempty"`
	// Exact is set if Text is all that was typed.
	Exact bool `json:"exact,omitempty"`
	// Private is set if it was kept out of the shell's history. Text is then only its program's name.
	Private bool `json:"private,omitempty"`
	// Group is its process group, if it was found by that.
	Group int `json:"group,omitempty"`

	Since    time.Time `json:"since,omitzero"`
	Running  bool      `json:"running,omitempty"`
	ExitCode *int      `json:"exitCode,omitempty"`
	Verdict  Verdict   `json:"verdict,omitzero"`
	// EndedBadly is set by an exit code that counts as a failure, and Watched if the person saw that happen.
	EndedBadly bool   `json:"endedBadly,omitempty"`
	Watched    bool   `json:"watched,omitempty"`
	Output     string `json:"output,omitempty"` // of a failure that has ended
	SentTo     string `json:"sentTo,omitempty"`

	CutOff bool `json:"cutOff,omitempty"`
	// Drafted is set while the prompt at which it is offered may hold other text.
	Drafted bool `json:"drafted,omitempty"`
}

// Report is what a program has said of itself.
type Report struct {
	State api.State `json:"state,omitempty"`
	Text  string    `json:"text,omitempty"`
	Since time.Time `json:"since,omitzero"`
}

// result returns the report if it tells how something has ended, which stays true with no process.
func (r Report) result() Report {
	if r.State == api.StateDone || r.State == api.StateError {
		return r
	}
	return Report{}
}

// Tracker lasts as long as its pane.
type Tracker struct {
	Record

	isShell    bool
	hasHadKeys bool // since its command was cut off
	commands   int  // counts beginnings and ends, to tell a look that came before one
	ports      []int
	looks      schedule
	alerts     alerts
}

// Program is what runs in a pane that has no agent of its own.
type Program struct {
	Argv []string // nil for a shell
	Dir  string
	// Secret is for a shell's marks.
	Secret string
}

// Begin follows a new process. A shell goes on showing how its last command ended.
func (t *Tracker) Begin(p Program, now time.Time) {
	t.Record = Record{Secret: p.Secret, Command: t.Command, Report: t.Report.result()}
	if t.Command.Running {
		t.Command = Command{}
	}
	t.Command.Drafted = false
	t.Follow(p, now)
}

// Follow goes on with the process that the record is about.
func (t *Tracker) Follow(p Program, now time.Time) {
	t.isShell = p.Argv == nil
	if !t.isShell && !t.Command.Running {
		text, _ := shown(commandLine(p.Argv))
		t.start(Command{Text: text, Dir: p.Dir, Exact: true}, now)
	}
	t.looks.restart(now)
}

// Yield forgets the command, which has turned out to be an agent. Its line may hold a prompt.
func (t *Tracker) Yield() {
	t.Command = Command{}
	t.Report = Report{}
	t.stopLooking()
}

// SetReport takes a program's word for the pane's state.
func (t *Tracker) SetReport(state api.State, text string, now time.Time) {
	report := Report{State: state, Text: text, Since: now}
	isSameState := state == t.Report.State
	// Other words make another question, result or error, but the same work.
	isNews := !isSameState || state.WantsAttention() && text != t.Report.Text
	if !isNews {
		report.Since = t.Report.Since
	}
	// A change to done or error is announced as an agent's is.
	if isNews && (isSameState || state == api.StateQuestion) {
		t.alerts.raise(now)
	}
	if isNews && state == api.StateError {
		t.Command.SentTo = ""
	}
	t.Report = report
}

// Deadline is when a look or an alert is due, or zero.
func (t *Tracker) Deadline() time.Time { return clock.Earliest(t.looks.deadline(), t.alerts.dueAt) }

// Describe returns the activity as callers see it.
func (t *Tracker) Describe() *api.Activity {
	c := &t.Command
	a := &api.Activity{
		Command:   api.NullString(c.Text),
		Running:   c.Running,
		ExitCode:  c.ExitCode,
		Attention: api.NullString(cmp.Or(t.Report.Text, t.Notification)),
		Ports:     append([]int{}, t.ports...),
		Failed:    c.wantsAttention(),
		OK:        c.Verdict.isOK() && !c.EndedBadly,
		CanSend:   t.HasFailure(),
		SentTo:    api.NullString(c.SentTo),
		CutOff:    c.CutOff,
		Exact:     c.Exact,
		Reported:  api.NullString(t.Report.State),
	}
	if a.Reported != "" {
		a.ReportedAt = new(t.Report.Since)
	}
	if a.Failed {
		a.Attention = api.NullString(t.summary())
	}
	if !c.Since.IsZero() {
		a.Since = new(c.Since)
	}
	return a
}
