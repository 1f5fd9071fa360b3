package app

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
)

// sidebarLines returns the sidebar's lines, with each run of spaces inside them as one.
func (r *rig) sidebarLines() (lines []string) {
	for _, line := range strings.Split(r.text(), "\n")[1 : r.size.Rows-1] {
		line = strings.ReplaceAll(ansi.Truncate(line, r.drawn.sidebar.W, ""), "▌", " ")
		if words := strings.Fields(line); len(words) > 0 {
			indent := len(line) - len(strings.TrimLeft(line, " ")) - 1
			lines = append(lines, strings.Repeat(" ", indent)+strings.Join(words, " "))
		}
	}
	return lines
}

func (r *rig) sidebarIs(t *testing.T, want ...string) {
	t.Helper()
	if got := r.sidebarLines(); !slices.Equal(got, want) {
		t.Errorf("the sidebar is\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func helpers(n int) (list []api.Subagent) {
	for i := range n {
		list = append(list, api.Subagent{Name: fmt.Sprint("helper ", i+1), Kind: api.SubagentAgent, State: working})
	}
	return list
}

func TestTheSecondLineSaysWhatMattersNow(t *testing.T) {
	soon := time.Now().Add(time.Hour)
	at := soon.Format("15:04")
	shell := func(a api.Activity) func(*api.Pane) {
		return func(p *api.Pane) { p.Agent, p.Activity = "", &a }
	}
	limit := func(until, continuesAt *time.Time) func(*api.Pane) {
		return func(p *api.Pane) { p.Limited, p.LimitedUntil, p.ContinuesAt = true, until, continuesAt }
	}
	for _, c := range []struct {
		state  api.State
		change func(*api.Pane)
		want   []string
	}{
		{question, func(*api.Pane) {}, []string{"? a waiting 3h", "  Run npm test?"}},
		{question, func(p *api.Pane) { p.Question.Tool = "ExitPlanMode" }, []string{"? a waiting 3h", "  Approve the plan?"}},
		{question, func(p *api.Pane) { p.Question.Tool, p.Question.Text = "apply_patch", "retry.py" }, []string{"? a waiting 3h", "  Edit retry.py?"}},
		{working, func(p *api.Pane) { p.Queued = 2 }, []string{"◐ a working 3h", "  Edit upload.go 2 queued"}},
		{working, func(p *api.Pane) { p.Context = &api.ContextUse{Used: 82, Window: 200} }, []string{"◐ a working 3h", "  Edit upload.go context 41%"}},
		{working, func(p *api.Pane) { p.Notification = "Look here" }, []string{"◐ a working 3h", "  Look here"}},
		{done, func(*api.Pane) {}, []string{"✓ a done 3h ago", `  "All pass."`}},
		{done, func(p *api.Pane) {
			p.Added, p.Removed = new(84), new(12)
			p.Work = &api.WorkStatus{Ahead: new(2), Behind: new(1), Check: &api.CheckStatus{State: api.CheckPassed}}
		}, []string{"✓ a done 3h ago", "  +84 -12 ↑2 ↓1 check passed"}},
		{done, func(p *api.Pane) { p.Queued, p.HeldBy = 1, api.HeldByDraft }, []string{"✓ a done 3h ago", "  1 prompt waiting on draft"}},
		{done, func(p *api.Pane) {
			p.Subagents = []api.Subagent{{Name: "poll CI", Kind: api.SubagentScheduled, State: api.StateIdle, DueAt: &soon}}
		}, []string{"○ a scheduled", `  "All pass."`, "  └ ○ poll CI at " + at}},
		{api.StateError, limit(nil, nil), []string{"✗ a limited", "  usage limit"}},
		{api.StateError, limit(&soon, nil), []string{"✗ a limited", "  limit until " + at}},
		{api.StateError, limit(&soon, &soon), []string{"✗ a limited", "  goes on at " + at}},
		{api.StateIdle, func(p *api.Pane) { p.CutOff = true }, []string{"‖ a", "  interrupted by restart"}},
		{api.StateSuspended, func(*api.Pane) {}, []string{"‖ a", "  resumes when opened"}},
		{api.StateSuspended, func(p *api.Pane) { p.SuspendedFrom, p.LastMessage, p.Unseen = "done", "All pass.", false }, []string{"‖ a resumes when opened", `  "All pass."`}},
		{api.StateSuspended, func(p *api.Pane) {
			p.SuspendedFrom, p.LastMessage, p.Unseen = "done", "All pass.", true
			p.Name = "long-name"
		}, []string{"✓ long-name suspended", `  "All pass."`}},
		{done, func(p *api.Pane) { p.Queued, p.HeldBy = 12, api.HeldByMaxWorking }, []string{"✓ a done 3h ago", "  12 queued behind others"}},
		{api.StateIdle, shell(api.Activity{Command: "make", Running: true}), []string{"○ a running", "  make"}},
		{api.StateIdle, shell(api.Activity{Failed: true, Attention: "make exited with 2"}), []string{"✗ a failed", "  make exited with 2"}},
		{api.StateIdle, shell(api.Activity{Command: "make watch", Running: true, OK: true}), []string{"✓ a ok", "  make watch"}},
		{api.StateIdle, shell(api.Activity{Running: true, Failed: true, Ports: []int{3000}, Attention: "Failed to compile"}), []string{"✗ a :3000", "  Failed to compile"}},
		{api.StateIdle, shell(api.Activity{Command: "serve", Running: true, OK: true, Ports: []int{3000}}), []string{"✓ a :3000", "  serve"}},
		{api.StateIdle, shell(api.Activity{Attention: "Resting", Reported: "idle"}), []string{"○ a", "  Resting"}},
		{api.StateIdle, func(p *api.Pane) {
			shell(api.Activity{Attention: "Deployed"})(p)
			p.Notification = "Deployed"
		}, []string{"? a calling", "  Deployed"}},
	} {
		panes := agents(c.state)
		panes[0].Name = "a"
		panes[0].Since = time.Now().Add(-200 * time.Minute)
		c.change(&panes[0])
		newRig(t, 120, 24, panes...).sidebarIs(t, append([]string{"project1 main"}, c.want...)...)
	}
}

func TestTwelvePanesFitInThirtyRowsAndOnlyTheFocusedListsItsSubagents(t *testing.T) {
	panes := idle(12)
	for i := range panes {
		panes[i].Subagents = helpers(40 * min(i, 1))
	}
	r := newRig(t, 200, 30, panes...)
	r.do("b")
	r.shows(t, "task-12", "└40")
	r.hides(t, "helper 1")
	r.do("o")
	r.shows(t, "helper 2", "38 more")
}

func TestSubagentsAndOpenedPanesAreIndented(t *testing.T) {
	panes := idle(5)
	panes[4].Parent = "p1"
	panes[0].Subagents = helpers(9)
	panes[0].Subagents[7].State = question
	panes[0].Subagents[7].Tool = "Bash: make"
	panes = slices.Delete(panes, 2, 4)
	r := newRig(t, 200, 14, panes...)
	r.do("w")
	r.sidebarIs(t, "project1 main",
		"○ task-1 idle", "  agent", "  └ ? helper 8 Run make", "  └ ◐ helper 1", "  └ 7 more",
		"└ ○ task-5 idle", "    agent",
		"○ task-2 idle", "  agent",
		strings.Repeat("─", 28), "› type to filter")
	r.press("down", "enter")
	r.isOn(t, "p5")
	r.do("w")
	r.send(tea.MouseClickMsg{X: 9, Y: 5, Button: tea.MouseLeft})
	r.isOn(t, "p1")
}

func TestTheBarsCountWhatStandsStill(t *testing.T) {
	panes := agents(question, done, api.StateIdle, api.StateIdle, api.StateError)
	panes[1].Subagents = []api.Subagent{{Kind: api.SubagentScheduled}}
	panes[2].CutOff = true
	panes[3].Agent = ""
	panes[3].Activity = &api.Activity{Failed: true}
	panes[4].Limited = true
	r := newRig(t, 200, 50, panes...)
	r.shows(t, "? 1 question   ✗ 1 failed   ✗ 1 limited   ‖ 1 interrupted   ○ 1 scheduled", "i inbox 3")
	r.hides(t, "1 done")
	r.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	r.shows(t, "? 1  ✗ 2  ‖ 1  ○ 1")
}

func TestTheStripKeepsAFewLettersOfEachName(t *testing.T) {
	panes := agents(question, working, done)
	panes[0].Name = "fix-login"
	panes[2].Parent = "p2"
	newRig(t, 80, 24, panes...).sidebarIs(t, "proj…", "? fix", "◐ ta2", "✓└ta3")
}

func TestAgesAtRestWakeTheServerOnlyWhenOneChanges(t *testing.T) {
	for oldest, wantWakes := range map[time.Duration]int{0: 10, 3*time.Hour + 55*time.Minute: 1, 30*time.Hour + 55*time.Minute: 0} {
		start := time.Now().Truncate(time.Minute)
		panes := agents(slices.Repeat([]api.State{done, question}, 6)...)
		for i := range panes {
			panes[i].Since = start.Add(-oldest - time.Duration(i+1)*time.Second)
		}
		r := newRig(t, 200, 50, panes...)
		wakes := 0
		for picture := r.sidebar.Draw(30, 48, start); !picture.ChangesAt.After(start.Add(10 * time.Minute)); wakes++ {
			if r.sidebar.Draw(30, 48, picture.ChangesAt.Add(-time.Millisecond)).Text != picture.Text {
				t.Fatal("an age changed before its tick")
			}
			next := r.sidebar.Draw(30, 48, picture.ChangesAt)
			if next.Text == picture.Text {
				t.Fatal("a tick changed nothing")
			}
			picture = next
		}
		if wakes != wantWakes {
			t.Errorf("at an age of %v there are %d ticks in ten minutes, want %d", oldest, wakes, wantWakes)
		}
	}
}
