package launcher

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/ui/internal/views/viewtest"
)

// rig returns a rig, and a check of the panes opened since the last check.
func rig(t *testing.T) (r *viewtest.Rig, opened func(...api.Spec)) {
	t.Setenv("HAILMUX_HOME", t.TempDir())
	var specs []api.Spec
	r = viewtest.New(t, api.Pane{ID: "p1", Cwd: "/srv/" + viewtest.Hostile})
	api.Open.Handle(&r.Mux, func(_ context.Context, spec api.Spec) (api.Opened, error) {
		if spec.Model == "broken" {
			return api.Opened{}, errors.New("no such model")
		}
		specs = append(specs, spec)
		return api.Opened{Pane: api.Pane{ID: spec.Agent + "-pane"}}, nil
	})
	return r, func(want ...api.Spec) {
		t.Helper()
		if !reflect.DeepEqual(specs, want) {
			t.Fatalf("opened %+v\nwant   %+v", specs, want)
		}
		specs = nil
	}
}

func TestEnterAloneRepeatsTheLastChoiceButNotItsTask(t *testing.T) {
	r, opened := rig(t)
	dir := filepath.Join(r.Context.Dir, "projects")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	markRepository(t, r.Context.Dir)
	r.Open(New(r.Context))
	r.Type("codex")
	r.Press("tab", "p", "tab", "tab", "m", "y", "tab", "right", "tab", "tab", "w", "tab", "tab", "g", "o", "enter")
	opened(api.Spec{Agent: "codex", Cwd: dir, Model: "my", Effort: "low", Worktree: "w", NoWait: true, Prompt: "go"})

	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "codex", Cwd: dir, Model: "my", Effort: "low"})
}

func TestSeveralAgentsShareThePromptButNotAWorktree(t *testing.T) {
	r, opened := rig(t)
	r.Open(New(r.Context))
	r.Press("c", "l", "space", "right", "space", "up", "g", "o", "up", "w", "enter")
	opened(api.Spec{Agent: "claude", Cwd: r.Context.Dir, Worktree: "w-claude", NoWait: true, Prompt: "go"},
		api.Spec{Agent: "codex", Cwd: r.Context.Dir, Worktree: "w-codex", NoWait: true, Prompt: "go"})
}

func TestAProfileBringsItsAgentAndAHostItsFolders(t *testing.T) {
	r, opened := rig(t)
	r.Context.Config.Profiles = map[string]config.Profile{"review": {Agent: "codex"}}
	r.Context.Config.Hosts = map[string]config.Host{"dev": {}}
	r.Context.Panes = append(r.Context.Panes, api.Pane{ID: "dev:p1", Host: "dev", Project: "/srv/api"})
	r.Open(New(r.Context))
	r.Press("down", "right", "down", "right", "down", "right", "enter")
	opened(api.Spec{Agent: "codex", Profile: "review", Host: "dev", Cwd: "/srv/api"})
}

func TestAFailedStartKeepsTheForm(t *testing.T) {
	r, opened := rig(t)
	r.Open(New(r.Context))
	r.Press("c", "down", "right", "down")
	r.Type("broken")
	r.Press("up", "up", "up", "g", "o", "enter")
	opened()
	r.Shows("no such model", "go")
	r.Mash()
}

// markRepository writes as much of a repository as it takes to find one.
func markRepository(t *testing.T, dir string) {
	t.Helper()
	err := os.MkdirAll(filepath.Join(dir, ".git"), 0o700)
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, ".git", "HEAD"), []byte("ref: refs/heads/main\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// focusProject focuses a pane in a worktree of a new project, and returns the project's folder.
func focusProject(t *testing.T, r *viewtest.Rig, name string) string {
	dir := filepath.Join(r.Context.Dir, name)
	markRepository(t, dir)
	r.Context.Panes = append(r.Context.Panes, api.Pane{ID: name, Project: dir, Cwd: "/worktrees/" + name})
	r.Context.Focused = name
	return dir
}

func TestItStartsInTheFocusedPanesProjectWhateverWasChosenLast(t *testing.T) {
	r, opened := rig(t)
	web := focusProject(t, r, "web")
	server := focusProject(t, r, "server")
	r.Open(New(r.Context))
	r.Press("c", "down")
	r.Type("~/web")
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Cwd: web})

	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Cwd: server})

	r.Context.Config.Hosts = map[string]config.Host{"dev": {}}
	r.Context.Panes = append(r.Context.Panes, api.Pane{ID: "dev:p1", Host: "dev", Project: "/srv/api"})
	r.Context.Focused = "dev:p1"
	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Host: "dev", Cwd: "/srv/api"})

	r.Context.Focused = "web"
	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Cwd: web})
}

func TestAnEmptyFolderStandsForTheOneThatItShows(t *testing.T) {
	r, opened := rig(t)
	web := focusProject(t, r, "web")
	if err := os.Mkdir(filepath.Join(web, "static"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, keys := range [][]string{{"s", "tab"}, {"tab", "s", "tab"}} {
		r.Open(New(r.Context))
		r.Press("c", "down", "ctrl+u")
		r.Shows("~/web/", "static/")
		r.Press(append(keys, "enter")...)
		opened(api.Spec{Agent: "claude", Cwd: filepath.Join(web, "static")})
	}
	r.Open(New(r.Context))
	r.Press("down", "ctrl+u", "enter")
	opened(api.Spec{Agent: "claude", Cwd: web})
}

func TestABaseCompletesAndCountsOnlyWithAWorktree(t *testing.T) {
	r, opened := rig(t)
	web := focusProject(t, r, "web")
	api.ListBranches.Handle(&r.Mux, func(_ context.Context, ref api.ProjectRef) (api.Branches, error) {
		if ref.Cwd != web {
			t.Errorf("it asked about %s", ref.Cwd)
		}
		return api.Branches{Current: "main", Names: []string{"main", "release-1", "release-2", viewtest.Hostile}}, nil
	})
	fill := func() {
		r.Open(New(r.Context))
		r.Press("c", "up", "up", "w", "down")
		r.Shows("main, which is checked out", "release-2")
		r.FitsAnySize()
		r.Press("r", "tab", "2")
	}
	fill()
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Cwd: web, Worktree: "w", NoWait: true, Base: "release-2"})
	fill()
	r.Press("up", "backspace", "enter")
	opened(api.Spec{Agent: "claude", Cwd: web})
}

func TestAShellTakesACommand(t *testing.T) {
	r, opened := rig(t)
	for typed, want := range map[string][]string{
		"npm run  dev --port=1": {"npm", "run", "dev", "--port=1"},
		"PORT=1 npm start":      {"sh", "-c", "PORT=1 npm start"},
		"make && ./run 'a b'":   {"sh", "-c", "make && ./run 'a b'"},
	} {
		r.Open(New(r.Context))
		r.Press("s", "up")
		r.Type(typed)
		r.Press("enter")
		opened(api.Spec{Cwd: r.Context.Dir, Command: want})
	}
}

func TestAModeIsRepeatedUnlessItSkipsChecks(t *testing.T) {
	r, opened := rig(t)
	inMode := func(mode string) api.Spec {
		return api.Spec{Agent: "claude", Cwd: r.Context.Dir, Args: []string{"--permission-mode", mode}}
	}
	usual := api.Spec{Agent: "claude", Cwd: r.Context.Dir}
	openAtMode := func() {
		r.Open(New(r.Context))
		r.Press("c", "up", "up", "up")
	}
	openAtMode()
	r.Press("left", "b", "enter") // Neither a step back from the first nor a letter reaches the bypass.
	opened(usual)

	openAtMode()
	r.Press("p", "enter")
	r.Open(New(r.Context))
	r.Press("enter")
	opened(inMode("plan"), inMode("plan"))

	openAtMode()
	r.Press("right", "right", "right", "enter", "enter")
	opened()
	r.Press("enter", "y")
	opened(inMode("bypassPermissions"))
	r.Open(New(r.Context))
	r.Press("enter")
	opened(usual)

	form := New(r.Context).(*launcher)
	r.Open(form)
	r.Press("up", "up", "up", "d", "o", "right")
	form.Close()
	r.Open(New(r.Context))
	r.Press("enter")
	opened(usual)
}

func TestAProfileThatSkipsChecksSaysSoAndIsNotRepeated(t *testing.T) {
	r, opened := rig(t)
	r.Context.Config.Profiles = map[string]config.Profile{"bold": {Agent: "claude", BypassPermissions: true}}
	r.Open(New(r.Context))
	r.Press("c", "up", "up", "up", "p", "up", "up", "up", "up", "right")
	r.Shows("the profile skips permission checks")
	r.Press("enter")
	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "claude", Profile: "bold", Cwd: r.Context.Dir}, api.Spec{Agent: "claude", Cwd: r.Context.Dir})
}

func TestEveryModeIsOneThatItsAgentRanks(t *testing.T) {
	for _, a := range viewtest.New(t).Context.Config.Agents {
		for _, mode := range a.Program.Permissions.Modes {
			rights, isKnown := a.Program.Permissions.Scale.Rank(a.NamedMode(a.Program.Parse(mode.Args)))
			if !isKnown || a.SkipsChecks(mode.Args) != (rights == agent.RightsUnchecked) {
				t.Errorf("%s in the mode %s: %v, known %v", a.Name, mode.Name, rights, isKnown)
			}
		}
	}
}

func TestADraftWaitsInItsOwnProjectUntilItIsStartedOrCleared(t *testing.T) {
	r, opened := rig(t)
	other := focusProject(t, r, "other")
	web := focusProject(t, r, "web")
	open := func() *launcher {
		form := New(r.Context).(*launcher)
		r.Open(form)
		return form
	}
	form := open()
	r.Type("codex")
	r.Press("up", "up", "w", "down", "b", "down", "g")
	form.Close()

	r.Context.Focused = "other"
	form = open()
	r.Press("c", "l", "enter")
	form.Close()
	opened(api.Spec{Agent: "claude", Cwd: other})

	r.Context.Focused = "web"
	form = open()
	r.Press("o", "enter")
	form.Close()
	opened(api.Spec{Agent: "codex", Cwd: web, Worktree: "w", NoWait: true, Base: "b", Prompt: "go"})

	form = open()
	r.Press("up", "x")
	form.Close()
	open()
	r.Press("ctrl+l", "enter")
	opened(api.Spec{Agent: "codex", Cwd: web})
}

func TestAFullFormWithALongPromptFitsASmallTerminal(t *testing.T) {
	r, _ := rig(t)
	r.Width = 78
	r.Height = 20
	r.Context.Config.Profiles = map[string]config.Profile{"review": {}}
	r.Context.Config.Hosts = map[string]config.Host{"dev": {}}
	r.Open(New(r.Context))
	r.Press("c")
	short := len(r.Page.Lines)
	r.Send(tea.PasteMsg{Content: "first\nsecond"})
	if len(r.Page.Lines) != short+1 {
		t.Errorf("the box did not grow by a row:\n%s", r.Text())
	}
	r.Send(tea.PasteMsg{Content: strings.Repeat(" and more", 200) + " at last"})
	r.Shows("Agent", "last", "more", "Sent as soon as")
	if len(r.Page.Lines) != r.Height {
		t.Errorf("the page has %d lines:\n%s", len(r.Page.Lines), r.Text())
	}
}
