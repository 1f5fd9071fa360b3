package launch

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/builtin"
	"github.com/hailmux/hailmux/internal/api"
)

// stored returns what a later server has of an environment. Its salt is fixed,
// since marks are short enough to agree by chance.
func stored(t *testing.T, env ...string) (e Environment) {
	t.Helper()
	kept := Keep(builtin.Agents(), env)
	kept.Salt = "fixed"
	for name := range kept.Marks {
		kept.Marks[name] = kept.mark(name + "=" + agent.EnvValue(env, name))
	}
	data, _ := json.Marshal(kept)
	if err := json.Unmarshal(data, &e); err != nil || strings.Contains(string(data), "secret") {
		t.Fatalf("stored %s, %v", data, err)
	}
	return e
}

func TestOnlyValuesThatAreTheSameAreRestored(t *testing.T) {
	e := stored(t, "PATH=/old", "CODEX_HOME=/c", "KEY=secret", "STAGE=staging", "GONE=1", "DISPLAY=:0")
	client := []string{"PATH=/new", "CLAUDE_CONFIG_DIR=/other", "STAGE=production", "TOKEN=new", "DISPLAY=:1"}
	env, missing := e.restore(builtin.Agents(), client, []string{"KEY=secret"})
	if !slices.Equal(env, []string{"DISPLAY=:1", "KEY=secret", "PATH=/old", "CODEX_HOME=/c"}) || !slices.Equal(missing, []string{"GONE", "STAGE"}) {
		t.Errorf("restored %q, and missed %q", env, missing)
	}
}

func TestASessionOfTheFirstReleaseGetsTheCallersEnvironmentOnlyIfAskedOrInARun(t *testing.T) {
	agents := builtin.Agents()
	caller := []string{"HOME=" + t.TempDir(), "TOKEN=production"}
	was := &Remembered{Environment: Environment{Saved: []string{"PATH=/old"}}}
	for name, spec := range map[string]api.Spec{"resume": {}, "fork": {Fork: true}, "asked": {CurrentEnv: true}, "run": {Prompt: "hi"}} {
		spec.Env = caller
		how := Resumed(agents, agents[0], spec, was)
		env, obstacle := Restored(agents, how.Environment, how.Wrapper, caller)
		gets := name == "asked" || name == "run"
		if slices.Contains(env, "TOKEN=production") != gets || (obstacle == "") != gets {
			t.Errorf("%s: %q, %q", name, env, obstacle)
		}
	}
}

func TestALaterRunBringsItsOwnEnvironmentButNoOtherEndpoint(t *testing.T) {
	agents := builtin.Agents()
	was := &Remembered{Scripted: true, Environment: stored(t, "JOB=1", "API_BASE_URL=private")}
	for endpoint, want := range map[string][]string{"private": nil, "public": {"API_BASE_URL", "JOB"}} {
		spec := api.Spec{Prompt: "hi", Resume: "s", Env: []string{"HOME=" + t.TempDir(), "JOB=2", "API_BASE_URL=" + endpoint}}
		if _, missing := Resumed(agents, agents[0], spec, was).restore(agents, spec.Env); !slices.Equal(missing, want) {
			t.Errorf("with the %s endpoint it misses %q", endpoint, missing)
		}
	}
}

func TestWhatAResumeAsksForWinsOverWhatTheSessionHad(t *testing.T) {
	agents := builtin.Agents()
	last := agent.SessionSettings{Model: "m", Effort: "low", Mode: "acceptEdits"}
	for _, c := range []struct {
		spec api.Spec
		want agent.SessionSettings
	}{
		{api.Spec{}, last},
		{api.Spec{Model: "n", Args: []string{"--effort", "high"}}, agent.SessionSettings{Model: "n", Effort: "high", Mode: last.Mode}},
		{api.Spec{Args: []string{"--permission-mode", "plan"}}, last.WithoutMode()},
		{api.Spec{SafeTools: true}, last.WithoutMode()},
		{api.Spec{Profile: "other"}, agent.SessionSettings{}},
	} {
		if got := Resumed(agents, agents.Named("claude"), c.spec, &Remembered{Last: last}).Last; got != c.want {
			t.Errorf("%+v: got %+v", c.spec, got)
		}
	}
}

func TestAMissingPathAddsNoFolder(t *testing.T) {
	some := []string{"PATH=/a:/b"}
	for _, got := range []string{JoinedPath(some, nil), JoinedPath(nil, some), JoinedPath([]string{"PATH=/a"}, some)} {
		if got != some[0] {
			t.Errorf("got %s", got)
		}
	}
}

func TestAnEnvironmentIsNotRestoredFromNothing(t *testing.T) {
	kept := Keep(nil, []string{"PATH=/a", "TOKEN=secret"})
	kept.Whole = nil
	if _, obstacle := Restored(nil, kept, Wrapper{}, nil); !strings.Contains(obstacle, "TOKEN") {
		t.Errorf("the obstacle is %q", obstacle)
	}
}
