package launcher

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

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
	r.Open(New(r.Context))
	r.Type("codex")
	r.Press("tab", "p", "tab", "tab", "m", "y", "tab", "right", "tab", "w", "tab", "g", "o", "enter")
	opened(api.Spec{Agent: "codex", Cwd: dir, Model: "my", Effort: "low", Worktree: "w", Prompt: "go"})

	r.Open(New(r.Context))
	r.Press("enter")
	opened(api.Spec{Agent: "codex", Cwd: dir, Model: "my", Effort: "low"})
}

func TestSeveralAgentsShareThePromptButNotAWorktree(t *testing.T) {
	r, opened := rig(t)
	r.Open(New(r.Context))
	r.Press("c", "l", "space", "right", "space", "up", "g", "o", "up", "w", "enter")
	opened(api.Spec{Agent: "claude", Cwd: r.Context.Dir, Worktree: "w-claude", Prompt: "go"},
		api.Spec{Agent: "codex", Cwd: r.Context.Dir, Worktree: "w-codex", Prompt: "go"})
}

func TestAProfileBringsItsAgentAndAHostItsFolders(t *testing.T) {
	r, opened := rig(t)
	r.Context.Config.Profiles = map[string]config.Profile{"review": {Agent: "codex"}}
	r.Context.Config.Hosts = map[string]config.Host{"dev": {}}
	r.Context.Panes = append(r.Context.Panes, api.Pane{Host: "dev", Project: "/srv/api"})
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
