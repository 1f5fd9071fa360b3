package hookstore

import (
	"cmp"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// Signal is something that is learnt about an agent: one of this file's types.
type Signal interface{ apply(*Fold) }

type (
	// Hook is a hook that fired at a time, which may be long before it is heard.
	Hook struct {
		agent.Hook
		At time.Time
	}
	// Report is a status sequence.
	Report agent.Report
	// Title is a window title that reads differently from the one before.
	Title agent.Title
	// Sight is the screen.
	Sight agent.Sight
	// Usage is the size of the conversation in tokens, as the transcript has it.
	Usage int
	// Exit is the end of the process, with its exit code.
	Exit int
	// Interrupt says that a key that ends a turn is sent: Esc, or a denial.
	Interrupt struct{}
	// Gap says that output may have been lost, and the screen be out of date.
	Gap struct{}
	// Tick says only that time has passed.
	Tick struct{}
)

func (Tick) apply(*Fold) {}

func (u Usage) apply(f *Fold) { f.m.Status.Tokens = int(u) }

func (Interrupt) apply(f *Fold) {
	if t := f.m.Turn; t != nil {
		t.Cut = true
	}
}

func (Gap) apply(f *Fold) {
	m := &f.m
	m.GapAt, m.Status.Life = f.now, f.now
	m.Report, m.Title.Activity, m.Sight.Activity = agent.Report{}, "", ""
	if m.Turn != nil {
		m.Turn.Reported = false
	}
}

func (e Exit) apply(f *Fold) {
	code := int(e)
	if t := f.m.Turn; t != nil {
		if t.End == nil || t.End.Blocked {
			t.End = &ending{Outcome: Exited}
		}
		f.endTurn()
	}
	f.show(nil)
	f.m.Status.ExitCode, f.m.Status.Background = &code, 0
}

func (r Report) apply(f *Fold) {
	m := &f.m
	was := m.Report.State
	m.Report, m.ReportSpent, m.Status.Life = agent.Report(r), false, f.now
	if was == api.StateQuestion && r.State != was && !m.Posed.async() {
		f.answered()
	}
	switch r.State {
	case api.StateStarting:
		m.Report = agent.Report{}
	case api.StateWorking:
		f.reportedWork(was)
	case api.StateIdle, api.StateDone, api.StateError:
		f.reportedRest(was)
	}
}

func (f *Fold) reportedWork(was api.State) {
	t := f.m.Turn
	if t == nil {
		if !inTurn(was) {
			f.stir()
		}
		return
	}
	t.Reported = true
	if was == api.StateQuestion && f.m.Report.Firm {
		f.show(nil)
	}
	if t.End != nil && !t.End.Heard { // no hook ended the turn, so that report was an old one
		t.End = nil
	}
}

func (f *Fold) reportedRest(was api.State) {
	m, r := &f.m, f.m.Report
	if r.Jobs > 0 {
		m.Status.Background = r.Jobs
	}
	if r.Whole {
		m.Subagents = nil
	}
	switch {
	case m.Turn != nil && (inTurn(was) || was == "" || r.State != api.StateIdle && r.State != was):
		f.seenEnd(r)
	case m.Turn != nil: // a key turned the last turn's done into idle
	case r.State != api.StateIdle && r.State != was && r.State != m.Rest:
		f.rest(r.State, r.Failure)
	case m.Rest == "":
		f.rest(api.StateIdle, nil)
	}
}

func inTurn(s api.State) bool { return s == api.StateWorking || s == api.StateQuestion }

func active(a agent.Activity) bool { return a != "" && a != agent.Resting }

func (t Title) apply(f *Fold) {
	m := &f.m
	was := m.Title
	m.Title, m.TitleSpent, m.TitledAt = agent.Title(t), false, cmp.Or(m.TitledAt, f.now)
	if t.Fresh && m.Status.Title != "" && m.Turn == nil && m.Rest != "" {
		f.forgetConversation()
		f.rest(api.StateIdle, nil)
	}
	m.Status.Title = cmp.Or(t.Topic, m.Status.Title)

	stoppedAsking := was.Activity == agent.Asking && t.Activity != agent.Asking
	if stoppedAsking || was.Activity == agent.Resting && t.Activity == agent.Busy && m.Posed != nil && m.Posed.Dialog == nil {
		f.answered()
	}
	loading := t.Topic == "" && f.now.Sub(m.TitledAt) < patience || m.Rest == ""
	if active(t.Activity) && !active(was.Activity) && m.Report.State == "" && !loading {
		f.stir()
	}
}

func (s Sight) apply(f *Fold) {
	m := &f.m
	if m.Next == nil {
		m.NextAt = f.now
	}
	m.Next = (*agent.Sight)(&s)
}

// settleSight takes the newest screen as the true one, unless it may be left
// over from before a gap, or be half drawn.
func (f *Fold) settleSight() {
	m := &f.m
	if m.Next == nil || !f.waited(m.GapAt, repaint, "the screen is up to date again") {
		return
	}
	was, s := m.Sight, *m.Next
	if !readable(s) && readable(was) && !f.waited(m.NextAt, flicker, "the screen stayed without box or dialog") {
		return
	}
	m.Sight, m.Next = s, nil
	if s.Progress != was.Progress || s.Unread != was.Unread {
		m.SightAt, m.Status.Life = f.now, f.now
	}
	if s.Dialog == nil {
		m.Old = nil
		if m.Posed != nil && m.Posed.Dialog != nil && (s.Box != nil || m.Turn == nil) {
			f.answered()
		}
	}
	if s.Box != nil {
		f.sawBox(was)
	}
}

func (f *Fold) sawBox(was agent.Sight) {
	m, s := &f.m, f.m.Sight
	m.BoxAt = cmp.Or(m.BoxAt, f.now)
	if s.Box.Draft != "" {
		m.Command = s.Box.Draft[0] == '/'
	}
	if s.Mode != was.Mode {
		m.Status.Mode = cmp.Or(s.Mode, m.Status.Mode)
	}
	if s.Jobs != m.Jobs && (s.Jobs > 0 || s.Box.Draft == "" && s.Activity == agent.Resting) {
		m.Jobs, m.Status.Background = s.Jobs, s.Jobs
	}
	if m.Rest == api.StateError && m.Failure.Text == "" && s.Failure != nil {
		m.Failure = s.Failure
	}
	if active(s.Activity) && !active(was.Activity) && m.Report.State == "" && m.Title.Activity == "" && m.Rest != "" {
		f.stir()
	}
}

func readable(s agent.Sight) bool { return s.Box != nil || s.Dialog != nil }
