package activity

import (
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// neverOffered are the commands that end a shell.
var neverOffered = []string{"exit", "logout", "exec"}

// Ending is how a command ended.
type Ending struct {
	Code        *int // nil if it is not known
	Interrupted bool // somebody has just pressed Ctrl+C
	Watched     bool // a person has the pane in front of them
	// Output is called only for a failure.
	Output func(Command) string
}

// Mark takes a mark of the pane's shell. One that has been taken before changes nothing.
func (t *Tracker) Mark(m Mark, now time.Time) {
	if m.Serial <= t.Serial {
		return
	}
	t.Serial = m.Serial
	t.Marked = true
	c := &t.Command
	switch {
	case m.End == nil:
		t.start(m.command(), now)
	case c.Running && c.Group != 0: // a program of the shell's start-up files, whose exit code this is not
		t.end(Ending{}, now)
	case c.Running:
		t.end(*m.End, now)
	}
}

// Exit says that the pane's process has ended.
func (t *Tracker) Exit(e Ending, now time.Time) {
	if t.isShell {
		t.Command = Command{}
	} else if t.Command.Running {
		t.end(e, now)
	}
	t.Report = t.Report.result()
	t.stopLooking()
}

func (t *Tracker) start(c Command, now time.Time) {
	c.Running = true
	c.Since = now
	t.Command = c
	if c.Group == 0 { // A look finds a command late, and it may have reported by then.
		t.Report = Report{}
	}
	t.commands++
	t.looks.restart(now)
}

func (t *Tracker) end(e Ending, now time.Time) {
	c := &t.Command
	c.Running = false
	c.ExitCode = e.Code
	c.Since = now
	c.EndedBadly = isFailure(e)
	c.Watched = e.Watched
	if isInterruption(e) {
		c.Verdict = Verdict{}
	}
	if t.HasFailure() && e.Output != nil {
		c.Output = e.Output(*c)
	}
	if c.EndedBadly {
		c.SentTo = ""
	}
	if c.EndedBadly && !c.Watched && t.Report.State != api.StateError { // or else the report has called the person
		t.raiseFailure(now)
	}
	isUnfinished := t.Report.State == api.StateWorking || t.Report.State == api.StateQuestion
	if isUnfinished && (c.EndedBadly || isInterruption(e)) {
		t.Report = Report{}
	}
	t.commands++
	t.looks.restart(now)
}

// Suspend says that a stop or a reboot has ended the pane's process. With
// startsAgain, the pane runs one command, and will offer that whatever became of it.
func (t *Tracker) Suspend(startsAgain bool, now time.Time) {
	t.Report = t.Report.result()
	t.hasHadKeys = false
	c := t.Command
	// A shutdown ends a shell's command a moment before the shell and the server.
	wasEnded := c.Running || isTermination(c.ExitCode) || startsAgain
	if c.CutOff || !wasEnded {
		return
	}
	t.Command = Command{}
	program, _, _ := strings.Cut(c.Text, " ")
	if c.Text != "" && !c.Private && !slices.Contains(neverOffered, program) {
		t.Command = Command{Text: c.Text, Dir: c.Dir, Exact: c.Exact, CutOff: true, Since: now}
		t.Report = Report{}
	}
}

// NoteKey takes a key at the prompt where a command is offered. Enter does
// not end a draft, since the shell may want another line of it.
func (t *Tracker) NoteKey(isEnter, isInterrupt bool) {
	t.hasHadKeys = true
	if !isEnter {
		t.Command.Drafted = t.Command.CutOff && !isInterrupt
	}
}

// Line is what to type in order to run the command where it ran, with the shell in that folder or another.
func (c *Command) Line(isInItsFolder bool) string {
	if isInItsFolder {
		return c.Text
	}
	return "cd " + quote(c.Dir) + " && " + c.Text
}
