package e2e

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

func TestTheProtocolsPageAgreesWithTheCalls(t *testing.T) {
	t.Parallel()
	h := testkit.New(t)
	h.Run("server", "start")
	page := h.Read(filepath.Join(testkit.Checkout(), "docs/protocol.md"))
	served, err := testkit.Call(h, api.Calls, api.Nothing{})
	if err != nil {
		t.Fatal(err)
	}
	documented := map[string][]string{}
	_, table, _ := strings.Cut(page, "## Calls")
	table, _, _ = strings.Cut(table, "## A pane")
	for line := range strings.Lines(table) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			documented[quoted(cells[1])[0]] = quoted(cells[2])
		} else if len(cells) == 1 {
			served = slices.DeleteFunc(served, func(name string) bool { return slices.Contains(quoted(line), name) })
		}
	}

	// Their order counts too, since parameters may be given by position.
	declared := map[string][]string{}
	for _, call := range []any{
		api.Open, api.List, api.Get, api.Watch, api.Wait, api.Read, api.Keys, api.Write, api.Show, api.Seen, api.Follow,
		api.Output, api.Life, api.Explain, api.Rename, api.Restart, api.Close, api.Reopen, api.Worktree, api.Work, api.PaneChanges,
		api.PaneDiff, api.Send, api.Result, api.Messages, api.Queue, api.Interrupt, api.Answer, api.Events, api.HistorySearch, api.HistoryRead,
		api.HistoryFork, api.HistoryPlanFork,
		api.HistoryExport, api.HistoryResume, api.HistoryArchive, api.HistoryForget, api.HistoryDelete, api.HistoryScripted, api.HistoryChanges, api.Hosts,
		api.Inbox, api.MarkItem, api.Continue, api.WorktreeList, api.WorktreeRemove,
		api.ChangedTurns, api.Undo, api.Revert, api.Redo, api.Comments, api.SaveComment, api.SendComments, api.Viewed, api.Reviewed,
		api.Handoff,
		api.Up, api.SaveTabs, api.FollowSetup,
		api.Report, api.Rerun, api.GetFailure, api.SendFailure,
		api.Suspend, api.Wake,
		api.CanRestart, api.CanUndo, api.CanRevert, api.CanHandOff,
		api.SwitchModel, api.PromptLimits,
		api.Status, api.Calls, api.Usage, api.Upgrade, api.Stop,
		api.RunCheck, api.StartCheck, api.StopCheck, api.GetCheck, api.SendCheck, api.GetProject, api.ListBranches, api.TrustProject,
		api.PlanLanding, api.Commit, api.Sync, api.Merge, api.AskAgent, api.OpenPR, api.RefreshPR, api.SendPRCheck,
		api.GetLayout, api.FocusPane, api.MovePane, api.SwapPanes, api.ResizePane, api.Divide, api.TileTab, api.RenameTab, api.FitLayout,
		api.GoTo, api.OrderTab, api.ShapeTab,
	} {
		value := reflect.ValueOf(call)
		invoke := value.MethodByName("Call")
		if !invoke.IsValid() {
			invoke = value.MethodByName("Each")
		}
		declared[value.Field(0).String()] = api.FieldNames(invoke.Type().In(2))
	}
	for _, name := range served {
		if _, known := declared[name]; !known || !slices.Equal(declared[name], documented[name]) {
			t.Errorf("%s takes %v, and is documented with %v", name, declared[name], documented[name])
		}
	}
	if len(documented) != len(served) {
		t.Errorf("%d calls are documented and %d served", len(documented), len(served))
	}
	for _, field := range slices.Concat(api.FieldNames(reflect.TypeFor[api.Pane]()), api.FieldNames(reflect.TypeFor[api.Event]())) {
		if _, after, _ := strings.Cut(page, "## A pane"); !slices.Contains(quoted(after), field) {
			t.Errorf("the field %s is not documented", field)
		}
	}
}

func quoted(text string) (words []string) {
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(text, -1) {
		words = append(words, match[1])
	}
	return words
}
