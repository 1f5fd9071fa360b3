package panes

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/layout"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/panes/internal/activity"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/typing"
)

const (
	defaultCols = 120
	defaultRows = 40
	maxCols     = 2000
	maxRows     = 1000
	maxPanes    = 500
	maxName     = 200 // characters
)

// recordFor checks a spec before anything is made for it.
func (m *Manager) recordFor(spec api.Spec, env []string) (record store.Pane, err error) {
	if a := m.agents().Named(spec.Agent); spec.Agent != "" && (a == nil || a.Definition != nil) {
		m.shared.Config.Reload() // Its file may have been saved a moment ago.
	}
	record = store.Pane{Cols: cmp.Or(spec.Cols, defaultCols), Rows: cmp.Or(spec.Rows, defaultRows), Ephemeral: spec.Ephemeral}
	record.FitsPlace = spec.Cols == 0 && spec.Rows == 0
	if !isPaneSize(layout.Size{Cols: record.Cols, Rows: record.Rows}) {
		return record, api.Errorf(api.CodeUsage, "a pane's size is from 1x1 to %dx%d", maxCols, maxRows)
	}
	if err := launch.CheckWorktree(spec); err != nil {
		return record, err
	}
	if err := spec.CheckPlace(); err != nil {
		return record, err
	}
	if record.Launch, err = m.launchFor(spec, env); err != nil {
		return record, err
	}
	a := m.agents().Named(record.Launch.Agent)
	continuesSession := a != nil && !spec.Fork && (spec.Resume != "" || a.Program.Resumes(spec.Args))
	if spec.Ephemeral && continuesSession {
		return record, api.Errorf(api.CodeUsage, "an ephemeral pane cannot continue a session, since its turns would stay in that session's history")
	}
	if spec.Name != "" {
		if record.Name, err = cleanName(spec.Name); err != nil {
			return record, err
		}
	}
	if a != nil && a.Mistake != nil {
		return record, api.Errorf(api.CodeUsage, "%v", a.Mistake)
	}
	if err := checkFirstPrompt(a, spec); err != nil {
		return record, err
	}
	if spec.Owner != 0 {
		owner, err := proc.Lookup(spec.Owner)
		if err != nil {
			return record, api.Errorf(api.CodeUsage, "the owner, process %d, is not running here", spec.Owner)
		}
		record.Owner = owner.ID
	}
	if spec.Fork {
		record.Session = store.Session{ForkOf: spec.Resume}
	} else {
		record.Session = store.Session{ID: spec.Resume, Written: spec.Resume != ""}
	}
	if spec.Resume != "" {
		err = m.asItWas(&record, spec, env)
	}
	return record, err
}

// checkFirstPrompt takes a nil agent for a shell or a command.
func checkFirstPrompt(a *agent.Agent, spec api.Spec) error {
	if spec.Prompt == "" {
		if len(spec.Images) > 0 {
			return api.Errorf(api.CodeUsage, "an image needs a prompt to go with")
		}
		return nil
	}
	if err := typing.CheckPrompt(spec.Prompt); err != nil {
		return err
	}
	if a != nil && !promptGoesAsArgument(a, spec) {
		if err := typing.CheckAgent(a); err != nil {
			return err
		}
	}
	return pane.CheckImages(a, spec.Images)
}

// promptGoesAsArgument reports whether a first prompt is passed to an agent into
// which none is typed. It has no turn then, so it is of no use to a run.
func promptGoesAsArgument(a *agent.Agent, spec api.Spec) bool {
	fits := spec.Prompt != "" && len(spec.Prompt) <= agent.MaxArgument
	return fits && a != nil && a.WhyNoPrompts() != "" && a.Program.Flags.Prompt != "" && spec.Owner == 0
}

func (m *Manager) launchFor(spec api.Spec, env []string) (l store.Launch, err error) {
	l = store.Launch{
		Agent: spec.Agent, Command: spec.Command, Model: spec.Model, Effort: spec.Effort,
		Profile: spec.Profile, SafeTools: spec.SafeTools, Scripted: spec.Owner != 0, Environment: launch.Keep(m.agents(), env),
	}
	l.Patterns = activity.Patterns{FailOn: spec.FailOn, OKOn: spec.OKOn}
	profile, _ := m.shared.Settings(l.Profile).Profile(l.Profile) // An unknown one is reported below.
	if profile.IsCommand() && l.Agent == "" && len(l.Command) == 0 {
		l.Command = slices.Concat(profile.Command, profile.Args, spec.Args)
		l.Patterns = activity.Patterns{FailOn: cmp.Or(spec.FailOn, profile.FailOn), OKOn: cmp.Or(spec.OKOn, profile.OKOn)}
		spec.Args = nil
	} else if l.Profile != "" {
		a, how, err := launch.Describe(m.shared.Settings(l.Profile), spec)
		if err != nil {
			return l, err
		}
		l.Agent = a.Name
		l.Model = how.Model
		l.Effort = how.Effort
	}
	names := func() string { return strings.Join(m.agents().Offered(env).Names(), ", ") }
	switch a := m.agents().Named(l.Agent); {
	case a != nil && len(l.Command) == 0:
		l.Args = a.Program.Kept(spec.Args)
	case l.Agent != "":
		return l, api.Errorf(api.CodeUsage, "name one agent (%s), or else a command", names())
	case l.Model != "" || l.Effort != "" || spec.Resume != "" || len(spec.Args) > 0:
		return l, api.Errorf(api.CodeUsage, "a model, an effort or a session needs an agent: %s", names())
	}
	if len(l.Command) > 0 && (spec.Prompt != "" || spec.Trust || spec.SafeTools) {
		// As a command, an agent would get the prompt's Enter at once, whatever dialog it opens with.
		if a, _ := m.agents().Recognise(l.Command[:1]); a != nil {
			return l, api.Errorf(api.CodeUsage, "--prompt, --trust and --safe-tools need the agent's name before the --: `hailmux new %s -- ARGS`", a.Name)
		}
	}
	if l.Agent == "" && spec.SafeTools {
		return l, api.Errorf(api.CodeUsage, "--safe-tools cannot hold a shell or a command; name an agent: %s", names())
	}
	if err := checkPatterns(l); err != nil {
		return l, err
	}
	l.Cwd, err = launch.Folder(spec.Cwd, agent.EnvValue(env, "HOME"))
	return l, err
}

func checkPatterns(l store.Launch) error {
	for _, pattern := range []string{l.Patterns.FailOn, l.Patterns.OKOn} {
		switch {
		case pattern == "":
		case l.Agent != "":
			return api.Errorf(api.CodeUsage, "--fail-on and --ok-on are for a shell or a command; an agent tells its own state")
		case len(pattern) > activity.MaxPattern || strings.TrimSpace(pattern) == "" || strings.ContainsFunc(pattern, unicode.IsControl):
			return api.Errorf(api.CodeUsage, "the text to fail on, or to be ok on, is part of one line: at most %d bytes, with no control codes", activity.MaxPattern)
		}
	}
	return nil
}

func cleanName(name string) (string, error) {
	name = plain.Line(name)
	if name == "" || utf8.RuneCountInString(name) > maxName {
		return "", api.Errorf(api.CodeUsage, "a pane's name is from 1 to %d characters", maxName)
	}
	return name, nil
}

// callerEnv is the environment that a call gives, or else its connection's, or else the server's.
func callerEnv(ctx context.Context, given []string) []string {
	if len(given) > 0 {
		return given
	}
	if env := rpc.PeerOf(ctx).Env; len(env) > 0 {
		return env
	}
	return os.Environ()
}
