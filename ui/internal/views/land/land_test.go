package land

import (
	"context"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// rig is the dialog in the room that 80x24 leaves it, with a server that notes each call.
type rig struct {
	*viewtest.Rig
	t       *testing.T
	pane    api.Pane
	plan    api.LandingPlan
	failure error
	calls   []any
	// askedTurn is the turn that a request to the agent gives.
	askedTurn api.Turn
}

func note[P, R any](r *rig, method api.Method[P, R]) {
	method.Handle(&r.Mux, func(_ context.Context, params P) (result R, _ error) {
		r.calls = append(r.calls, params)
		return result, r.failure
	})
}

func open(t *testing.T, plan api.LandingPlan, unsent ...api.Comment) *rig {
	pane := api.Pane{ID: "p1", Name: "cache", Agent: "claude", Worktree: "/trees/cache", Work: &api.WorkStatus{
		Overlaps: []api.Overlap{{Pane: "p2", Files: []string{"cache.go"}}},
	}}
	plan.Base = "main"
	r := &rig{Rig: viewtest.New(t, pane, api.Pane{ID: "p2", Name: "retries"}), t: t, pane: pane, plan: plan}
	r.Width = 78
	r.Height = 20
	api.PlanLanding.Handle(&r.Mux, func(context.Context, api.PaneRef) (api.LandingPlan, error) { return r.plan, nil })
	api.Comments.Handle(&r.Mux, func(context.Context, api.PaneRef) ([]api.Comment, error) { return unsent, nil })
	note(r, api.Merge)
	note(r, api.Commit)
	note(r, api.Sync)
	api.AskAgent.Handle(&r.Mux, func(_ context.Context, params api.AskParams) (api.Turn, error) {
		r.calls = append(r.calls, params)
		return r.askedTurn, r.failure
	})
	r.Open(New(r.Context, pane))
	return r
}

func (r *rig) click(text string) {
	r.Shows(text)
	y := slices.IndexFunc(strings.Split(r.Text(), "\n"), func(line string) bool { return strings.Contains(line, text) })
	r.Send(tea.MouseClickMsg{X: 4, Y: y, Button: tea.MouseLeft})
}

func (r *rig) called(want ...any) {
	r.t.Helper()
	if !slices.Equal(r.calls, want) {
		r.t.Fatalf("the calls were %+v, want %+v", r.calls, want)
	}
}

func TestAllIsStatedAndChosenByMouse(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 2, Behind: 1, Uncommitted: 1, HasCheck: true, Remote: "origin", Message: "Evict\n\n- more"})
	r.Shows("2 commits, 1 file not committed", "main has 1 new commit", "not checked yet", "no conflicts", "retries also changes cache.go", "Discard")
	if len(r.Page.Lines) > r.Height {
		t.Errorf("it has %d lines", len(r.Page.Lines))
	}
	r.click("[x] after a merge")
	r.click("[x] merge only if")
	r.click("Message")
	r.Type(" on write")
	r.click("Squash")
	r.called(api.MergeParams{Pane: "p1", Squash: true, Message: "Evict on write", NoCheck: true})
}

func TestFilesAreNotCommittedWithoutAMessage(t *testing.T) {
	r := open(t, api.LandingPlan{Uncommitted: 1})
	r.Press("enter")
	r.called()
	r.Type("ax")
	r.Press("enter", "enter")
	r.called(api.MergeParams{Pane: "p1", Message: "ax", Close: true})
}

func TestAConflictOffersTheAgentOrAnUpdate(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, Behind: 1, Uncommitted: 1, Conflicts: []string{"a.go"}, Message: "Evict"})
	r.Shows("It conflicts with main in a.go")
	if strings.Contains(r.Text(), "Squash") {
		t.Error("it offers a merge")
	}
	r.Press("a", "down", "enter")
	r.called(api.AskParams{Pane: "p1", Code: api.CodeConflict}, api.CommitParams{Pane: "p1", Message: "Evict"}, api.SyncParams{Pane: "p1", KeepConflicts: true})
}

func TestLeftoverMarkersGoToTheAgent(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, Obstacles: []api.Error{{Code: api.CodeMarkers, Message: "conflict markers are left in a.go"}}})
	r.Shows("Conflict markers are left in a.go.")
	r.Press("a")
	r.called(api.AskParams{Pane: "p1", Code: api.CodeMarkers})
}

func TestAHooksOutputScrollsAndGoesToTheAgentByOneKey(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, Kept: "it is locked"})
	r.failure = api.Errorf(api.CodeHookFailed, "the pre-commit hook failed:\n%sthe end", strings.Repeat("a line\n", 12))
	r.Press("enter")
	r.Shows("The pre-commit hook failed.", "more lines", "Discard")
	r.Press("space")
	r.Shows("the end", "The worktree will stay: it is locked.")
	r.Press("a")
	r.called(api.MergeParams{Pane: "p1"}, api.AskParams{Pane: "p1", Code: api.CodeHookFailed})
}

func TestAHookThatRefusesAResolvedMergeGoesToTheAgent(t *testing.T) {
	r := open(t, api.LandingPlan{Obstacles: []api.Error{{Code: api.CodeUnfinished}}})
	r.pane.Work = &api.WorkStatus{Base: "main", InProgress: "merge"}
	r.SetPanes(r.pane)
	r.failure = api.Errorf(api.CodeHookFailed, "the pre-commit hook failed")
	r.click("Commit the resolved merge")
	r.Press("a")
	r.called(api.CommitParams{Pane: "p1", Message: "Merge main"}, api.AskParams{Pane: "p1", Code: api.CodeHookFailed})
}

func TestAFailedChecksOutputIsOneKeyAwayAndGoesToTheAgentOnce(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, HasCheck: true})
	failed := api.CheckResult{Output: "FAIL TestEvict"}
	failed.State = api.CheckFailed
	api.GetCheck.Handle(&r.Mux, func(context.Context, api.PaneRef) (*api.CheckResult, error) { return &failed, nil })
	r.pane.Work = &api.WorkStatus{Check: &failed.CheckStatus}
	r.SetPanes(r.pane)
	r.Press("o")
	r.Shows("FAIL TestEvict")
	r.Press("esc")

	r.askedTurn = api.Turn{State: api.TurnDone}
	if r.Press("a"); r.Toasted != "cache has had this failure already." {
		t.Errorf("it said %q", r.Toasted)
	}
}

func TestEnterNeverTakesAChoiceThatCameInPlaceOfAnother(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, Behind: 1, Conflicts: []string{"a.go"}})
	r.plan.Conflicts = nil
	r.pane.Added = new(3)
	r.SetPanes(r.pane)
	r.Shows("Merge")
	r.Press("enter")
	r.called()
}

func TestCommentsThatAreNotSentAreStatedAndKeepThePane(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1}, api.Comment{Text: "Why?"})
	r.Shows("1 comment that you have not sent")
	r.Press("enter")
	r.called(api.MergeParams{Pane: "p1"})
}

func TestAGuessedKeySkipsNoCheck(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, HasCheck: true})
	r.Press("с", "enter") // in the place of c
	r.Shows("[x] merge only if")
	r.Press("с", "up", "enter")
	r.Shows("[ ] merge only if")
	r.called()
}

func TestItOutlastsAnyTextAndAnyInput(t *testing.T) {
	r := open(t, api.LandingPlan{Ahead: 1, Uncommitted: 1, Message: viewtest.Hostile, Kept: viewtest.Hostile})
	r.failure = api.Errorf(api.CodeHookFailed, "%s", viewtest.Hostile)
	r.Press("enter")
	r.FitsAnySize()
	r.plan = api.LandingPlan{Base: viewtest.Hostile, Behind: 1, Conflicts: []string{viewtest.Hostile}, Obstacles: []api.Error{{Message: viewtest.Hostile}}}
	r.Mash()
}
