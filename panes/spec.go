package panes

import (
	"cmp"
	"context"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/conversation"
)

const (
	defaultCols, defaultRows = 120, 40
	maxCols, maxRows         = 2000, 1000
	maxPanes                 = 500
	maxName                  = 200 // characters
)

// recordFor checks a spec before anything is made for it.
func (m *Manager) recordFor(spec api.Spec, env []string) (rec record, err error) {
	rec = record{Cols: cmp.Or(spec.Cols, defaultCols), Rows: cmp.Or(spec.Rows, defaultRows), Ephemeral: spec.Ephemeral}
	if rec.Cols < 1 || rec.Cols > maxCols || rec.Rows < 1 || rec.Rows > maxRows {
		return rec, api.Errorf(api.CodeUsage, "a pane's size is from 1x1 to %dx%d", maxCols, maxRows)
	}
	if rec.Recipe, err = m.recipeFor(spec, env); err != nil {
		return rec, err
	}
	if spec.Name != "" {
		if rec.Name, err = cleanName(spec.Name); err != nil {
			return rec, err
		}
	}
	if spec.Prompt != "" {
		if err := conversation.CheckPrompt(spec.Prompt); err != nil {
			return rec, err
		}
	}
	if spec.Owner != 0 {
		owner, err := proc.Lookup(spec.Owner)
		if err != nil {
			return rec, api.Errorf(api.CodeUsage, "the owner, process %d, is not running here", spec.Owner)
		}
		rec.Owner = owner.ID
	}
	if rec.Session = (session{ID: spec.Resume, Written: spec.Resume != ""}); spec.Fork {
		rec.Session = session{ForkOf: spec.Resume}
	}
	return rec, nil
}

func (m *Manager) recipeFor(spec api.Spec, env []string) (r recipe, err error) {
	r = recipe{
		Agent: spec.Agent, Command: spec.Command, Model: spec.Model, Effort: spec.Effort,
		Profile: spec.Profile, SafeTools: spec.SafeTools, Env: launch.SavedEnv(m.agents(), env),
	}
	if r.Profile != "" {
		a, how, err := launch.Describe(m.settings(r.Profile), spec)
		if err != nil {
			return r, err
		}
		r.Agent, r.Model, r.Effort = a.Name, how.Model, how.Effort
	}
	switch a := m.agents().Named(r.Agent); {
	case a != nil && len(r.Command) == 0:
		r.Args = a.Program.Kept(spec.Args)
	case r.Agent != "" || r.Profile != "":
		return r, api.Errorf(api.CodeUsage, "name one agent (%s), or else a command", strings.Join(m.agents().Names(), ", "))
	case r.Model != "" || r.Effort != "" || spec.Resume != "" || len(spec.Args) > 0:
		return r, api.Errorf(api.CodeUsage, "a model, an effort or a session needs an agent: %s", strings.Join(m.agents().Names(), ", "))
	}
	// As a command it would get the prompt's Enter at once, whatever dialog it opens with.
	if a, _ := m.agents().Recognise(r.Command[:min(1, len(r.Command))]); a != nil && (spec.Prompt != "" || spec.Trust || spec.SafeTools) {
		return r, api.Errorf(api.CodeUsage, "--prompt, --trust and --safe-tools need the agent's name before the --: `hailmux new %s -- ARGS`", a.Name)
	}
	r.Cwd, err = launch.Folder(spec.Cwd, agent.EnvValue(env, "HOME"))
	return r, err
}

func cleanName(name string) (string, error) {
	if name = plain.Line(name); name == "" || utf8.RuneCountInString(name) > maxName {
		return "", api.Errorf(api.CodeUsage, "a pane's name is from 1 to %d characters", maxName)
	}
	return name, nil
}

// callerEnv is the environment that a call gives, or else its connection's, or else the server's.
func callerEnv(ctx context.Context, given []string) []string {
	for _, env := range [][]string{given, rpc.PeerOf(ctx).Env} {
		if len(env) > 0 {
			return env
		}
	}
	return os.Environ()
}
