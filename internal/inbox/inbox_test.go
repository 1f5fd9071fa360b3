package inbox

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// story follows one pane, and stores its ledger after every step.
type story struct {
	*testing.T
	Facts
	ledger    Ledger
	reminders []string
}

func newStory(t *testing.T) *story {
	return &story{T: t, Facts: Facts{Pane: &api.Pane{}, Now: time.Unix(1_800_000_000, 0)}}
}

func (s *story) become(p api.Pane) {
	p.ID = "p1"
	s.Before = s.Pane
	s.Pane = &p
	s.InTurn = p.State == api.StateWorking || p.State == api.StateQuestion
	s.follow()
}

func (s *story) follow() {
	next, reminders := s.ledger.Follow(s.Facts)
	s.reminders = append(s.reminders, reminders...)
	stored, _ := json.Marshal(next)
	s.ledger = Ledger{}
	if err := json.Unmarshal(stored, &s.ledger); err != nil {
		s.Fatal(err)
	}
}

func agentIn(state api.State) api.Pane { return api.Pane{Agent: "agent", State: state} }

// turn runs a turn that leaves the pane as given.
func (s *story) turn(after api.Pane) {
	s.Turn = api.Turn{ID: s.Turn.ID + "t"}
	s.become(agentIn(api.StateWorking))
	s.Turn.Error = after.Error
	s.Turn.EndedAt = new(s.Now)
	s.become(after)
}

func (s *story) reboot() {
	for _, state := range []api.State{api.StateSuspended, api.StateStarting, api.StateIdle} {
		p := agentIn(state)
		p.Branch = s.Pane.Branch
		s.become(p)
	}
}

func (s *story) has(kinds ...api.ItemKind) []api.Item {
	s.Helper()
	items := s.ledger.Items(s.Facts)
	if !slices.EqualFunc(items, kinds, func(item api.Item, kind api.ItemKind) bool { return item.Kind == kind }) {
		s.Fatalf("the items are %+v, want %v", items, kinds)
	}
	return items
}

func (s *story) mark(item api.Item, mark api.Mark, seconds float64) (err error) {
	s.ledger, err = s.ledger.Mark("p1", api.MarkParams{Item: item.ID, Mark: mark, Seconds: seconds}, s.Now)
	s.follow()
	return err
}

func onBranch(ahead int, merged bool) api.Pane {
	p := agentIn(api.StateDone)
	p.Branch = "fix"
	p.Work = &api.WorkStatus{Base: "main", Ahead: &ahead, Merged: &merged}
	return p
}

func TestEachKindHasItsWords(t *testing.T) {
	for want, p := range map[string]api.Pane{
		"question: npm install":                        {Agent: "a", State: api.StateQuestion, Queued: 1, HeldBy: api.HeldByQuestion, Question: &api.Question{Text: "npm\ninstall"}},
		"error: 500 ␛[2J":                              {Agent: "a", State: api.StateError, Error: &api.Failure{Text: "500 \x1b[2J"}},
		"error: The agent exited with code 3":          {Agent: "a", State: api.StateExited, ExitCode: new(3)},
		"limited: Usage limit":                         {Agent: "a", State: api.StateSuspended, Limited: true},
		"error: 429":                                   {Agent: "a", State: api.StateError, Error: &api.Failure{Kind: api.FailureRateLimit, Text: "429"}},
		"done: Rang the bell":                          {Notification: "Rang the bell", Activity: &api.Activity{Attention: "Rang the bell"}},
		"interrupted: Interrupted by restart":          {Agent: "a", State: api.StateSuspended, CutOff: true},
		"interrupted: make was interrupted by restart": {Activity: &api.Activity{Command: "make", CutOff: true}},
		"held: 2 prompts waiting after an interrupt":   {Agent: "a", State: api.StateIdle, Queued: 2, HeldBy: api.HeldByInterrupt},
		"failed: make failed with exit code 2":         {Activity: &api.Activity{Command: "make", Failed: true, ExitCode: new(2)}},
		"done: All pass.":                              {Agent: "a", State: api.StateDone, LastMessage: "All pass."},
		"unmerged: 2 commits not in main":              {Agent: "a", Work: &api.WorkStatus{Base: "main", Ahead: new(2)}},
		"unmerged: Changes not committed":              {Agent: "a", Worktree: "/w", Added: new(1), Work: &api.WorkStatus{Base: "main"}},
		"":                                             {Agent: "a", Work: &api.WorkStatus{Base: "main", Ahead: new(2), PR: &api.PullRequest{State: api.PROpen}}},
	} {
		var got []string
		for _, item := range Of(&p) {
			got = append(got, string(item.Kind)+": "+item.Text)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnOutcomeOutlastsALookAndARebootButNotTheNextTurn(t *testing.T) {
	failed := agentIn(api.StateError)
	failed.Error = &api.Failure{Text: "overloaded"}
	for kind, after := range map[api.ItemKind]api.Pane{api.ItemDone: agentIn(api.StateDone), api.ItemError: failed} {
		s := newStory(t)
		s.turn(after)
		first := s.has(kind)[0]
		s.Looking = true
		s.reboot()
		if now := s.has(kind)[0]; now.ID != first.ID || now.Text != first.Text || !first.Unread || now.Unread {
			t.Errorf("%+v has become %+v", first, now)
		}
		s.turn(agentIn(api.StateIdle))
		s.has()
	}
}

func TestClearingOrQuittingDealsWithATurnButAShutdownDoesNot(t *testing.T) {
	s := newStory(t)
	s.turn(agentIn(api.StateDone))
	s.become(agentIn(api.StateIdle))
	s.has()

	s.turn(agentIn(api.StateDone))
	exited := agentIn(api.StateExited)
	exited.ExitCode = new(143)
	s.become(exited)
	s.reboot()
	s.has(api.ItemDone)

	exited.ExitCode = new(0)
	s.become(exited)
	s.has(api.ItemDone)
	s.ExitSettled = true
	s.follow()
	s.has()
}

func TestAResumedAgentsItemGoesWithItsSessionOrWhenItIsQuit(t *testing.T) {
	resumed := api.Pane{Agent: "agent", State: api.StateIdle, SessionID: "first", CutOff: true}
	cleared := api.Pane{Agent: "agent", State: api.StateIdle, SessionID: "second"}
	quit := api.Pane{Agent: "agent", State: api.StateExited, SessionID: "first", CutOff: true, ExitCode: new(0)}
	for _, after := range []api.Pane{cleared, quit} {
		s := newStory(t)
		s.ExitSettled = true
		s.turn(resumed)
		s.has(api.ItemInterrupted)
		s.become(after)
		s.has()
	}
}

func TestTheTurnThatAnAgentDiedInOutlastsItsResume(t *testing.T) {
	s := newStory(t)
	s.turn(api.Pane{Agent: "agent", State: api.StateExited, ExitCode: new(137)})
	s.Turn.State = api.TurnExited
	s.has(api.ItemError)
	s.become(api.Pane{Agent: "agent", State: api.StateIdle, Unfinished: true})
	if got := s.has(api.ItemError)[0].Text; !strings.Contains(got, "middle of a turn") {
		t.Errorf("it says %q", got)
	}
}

func TestALimitsMenuIsAnItemOnlyWhileItHoldsAPrompt(t *testing.T) {
	s := newStory(t)
	s.AtLimitMenu = true
	p := api.Pane{Agent: "agent", State: api.StateQuestion, Question: &api.Question{ID: "q1"}, Limited: true}
	s.become(p)
	s.has(api.ItemLimited)
	p.Queued = 1
	p.HeldBy = api.HeldByQuestion
	s.become(p)
	s.has(api.ItemLimited, api.ItemQuestion)
}

func TestAnAnswerIsStillToldAfterAReboot(t *testing.T) {
	s := newStory(t)
	s.turn(agentIn(api.StateDone))
	s.Turn.Response = "All pass."
	s.reboot()
	if got := s.has(api.ItemDone)[0].Text; got != "All pass." {
		t.Errorf("it says %q", got)
	}
}

func TestADismissalNeverHidesALaterItem(t *testing.T) {
	s := newStory(t) // Its clock stands still.
	s.turn(agentIn(api.StateDone))
	first := s.has(api.ItemDone)[0]
	_ = s.mark(first, api.MarkDismissed, 0)
	s.reboot()
	s.has()
	s.turn(agentIn(api.StateDone))
	if err := s.mark(first, api.MarkDismissed, 0); api.CodeOf(err) != api.CodeNotFound {
		t.Errorf("an old id gave %v", err)
	}
	s.has(api.ItemDone)
}

func TestASnoozeEndsUnreadWithOneReminder(t *testing.T) {
	s := newStory(t)
	s.turn(agentIn(api.StateDone))
	item := s.has(api.ItemDone)[0]
	for _, seconds := range []float64{0, -1, 1e300} {
		if err := s.mark(item, api.MarkSnoozed, seconds); api.CodeOf(err) != api.CodeUsage {
			t.Errorf("%v seconds gave %v", seconds, err)
		}
	}
	_ = s.mark(item, api.MarkSnoozed, 60)
	s.reboot()
	if snoozed := s.has(api.ItemDone)[0]; !snoozed.IsSnoozed(s.Now) || !s.ledger.Deadline().Equal(s.Now.Add(time.Minute)) {
		t.Errorf("it is %+v", snoozed)
	}
	s.Now = s.ledger.Deadline()
	s.follow()
	s.follow()
	if back := s.has(api.ItemDone)[0]; !back.Unread || !slices.Equal(s.reminders, []string{item.ID}) || !s.ledger.Deadline().IsZero() {
		t.Errorf("it is %+v, after the reminders %v", back, s.reminders)
	}
}

func TestAnItemThatWasMarkedUnreadStaysSoInSightOfItsPane(t *testing.T) {
	s := newStory(t)
	s.Looking = true
	s.turn(agentIn(api.StateDone))
	item := s.has(api.ItemDone)[0]
	_ = s.mark(item, api.MarkDismissed, 0)
	_ = s.mark(item, api.MarkUnread, 0)
	if !s.has(api.ItemDone)[0].Unread {
		t.Error("a look has read it")
	}
}

func TestUnmergedWorkStaysDismissedUntilItChanges(t *testing.T) {
	s := newStory(t)
	s.turn(onBranch(1, false))
	_ = s.mark(s.has(api.ItemDone, api.ItemUnmerged)[1], api.MarkDismissed, 0)
	s.reboot()
	s.become(onBranch(1, false))
	s.has(api.ItemDone)
	s.become(onBranch(2, false))
	s.has(api.ItemDone, api.ItemUnmerged)
}

func TestOnlyAPersonsMergeDealsWithAFinishedTurn(t *testing.T) {
	s := newStory(t)
	s.turn(onBranch(1, false))
	s.become(onBranch(0, true)) // Git reports late what the agent did.
	s.has(api.ItemDone)

	s.turn(onBranch(1, false))
	s.Now = s.Now.Add(time.Minute)
	s.become(onBranch(0, true))
	s.has()
}

func TestAnAbsenceIsSummedUp(t *testing.T) {
	now := time.Now()
	if _, wasAway := Between(now.Add(-time.Minute), now); wasAway {
		t.Error("a minute counts as an absence")
	}
	absence, _ := Between(now.Add(-47*time.Minute), now)
	items := []api.Item{{Kind: api.ItemDone}, {Kind: api.ItemLimited}, {Kind: api.ItemQuestion}, {Kind: api.ItemFailed}}
	if got := absence.String() + ": " + Sum(items); got != "Away 47 min: 1 question, 2 failures, 1 finished" {
		t.Errorf("it says %q", got)
	}
}

func TestACommandThatFailsAgainIsANewItem(t *testing.T) {
	s := newStory(t)
	s.become(api.Pane{Activity: &api.Activity{Failed: true, Since: new(s.Now)}})
	s.ledger.Entries[0].dismiss()
	s.become(api.Pane{Activity: &api.Activity{Failed: true, Since: new(s.Now.Add(time.Second))}})
	if items := s.ledger.Items(s.Facts); len(items) != 1 || !items[0].Unread {
		t.Errorf("got %+v", items)
	}
}
