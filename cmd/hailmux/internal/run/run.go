// Package run starts an agent, runs one turn for a script, and ends it.
//
//	run.go       choosing the agent and the session
//	limits.go    signals and time limits
//	keys.go      what --run-id and --conversation remember
//	project.go   the project that a key belongs to
//	pane.go      the turn through the agent's interface
//	setup.go     a worktree's set-up, before the turn
//	progress.go  that turn's states and messages, as they come
//	mirror.go    that interface's bytes, for --head
//	print.go     the turn in the agent's non-interactive mode
//	settings.go  what a session had last, in that mode
//	rights.go    what an agent that starts a run may give it, in that mode
//	process.go   the agent's process in that mode
//	envelope.go  the files of that mode
//	erase.go     erasing a session from those files and from the keys
//	report.go    the output formats
//	outcome.go   the final record
//	watchdog.go  ending the agent of a run that was killed
package run

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Options say what to run, and how. Most are the flags of the same name.
type Options struct {
	Agents agent.Registry
	// Spec has the prompt, and the session to resume. Its Cwd is empty unless a folder was asked for.
	Spec api.Spec

	Keep            bool
	Head            bool
	Print           bool
	Schema          string // a file
	WaitAtQuestions bool

	Conversation string
	RunID        string
	RetryFailed  bool

	Timeout     time.Duration
	IdleTimeout time.Duration

	// Show, if set, shows the pane to a person until ctx ends.
	Show func(ctx context.Context, pane string)
}

type runner struct {
	Options
	dirs     home.Dirs
	settings *config.Config
	history  *history.Service
	server   rpc.Dialer
	report   *Reporter

	// abort ends the run's context. The cause is what the run fails with.
	abort context.CancelCauseFunc
	// graceful outlives the run's context, for the clean-up. A second signal ends it.
	graceful context.Context
}

// Run does it all, writes exactly one final record, and returns the exit code.
func Run(options Options, report *Reporter) int {
	ctx, abort := context.WithCancelCause(context.Background())
	defer abort(nil)
	report.onWriteError = abort
	r := &runner{Options: options, report: report, abort: abort}
	r.graceful = watchSignals(abort)
	if r.Timeout > 0 {
		limit := time.AfterFunc(r.Timeout, r.timedOut)
		defer limit.Stop()
	}
	if err := r.setUp(); err != nil {
		return report.Fail(api.Errorf(api.CodeUsage, "%v", err))
	}
	defer r.history.Close()
	return report.finish(r.atMostOnce(ctx))
}

func (r *runner) setUp() error {
	var err error
	if r.dirs, err = home.Find(); err != nil {
		return err
	}
	if r.settings, err = config.Load(r.dirs.ConfigFile(), r.Agents); err != nil {
		return err
	}
	r.history = history.New(history.Options{Dirs: r.dirs, Config: func() *config.Config { return r.settings }, EraseRuns: Erase})
	r.server = keeper.Dial
	return nil
}

// attemptTurn runs the prompt in a session, or in a new one if resume has no id.
func (r *runner) attemptTurn(ctx context.Context, spec api.Spec, resume api.SessionRef) attempt {
	a := attempt{Outcome: outcome{Cleanup: nothingStarted}}
	spec, err := r.completeSpec(ctx, spec, resume)
	a.Outcome.Agent = api.NullString(spec.Agent)
	switch {
	case err != nil:
		a.rejected = isUnknownSession(resume, err)
	case r.Print:
		err = r.inPrintMode(ctx, spec, &a)
	default:
		err = r.inPane(ctx, spec, resume, &a)
	}
	a.Outcome.fail(causeOf(ctx, err))
	return a
}

func isUnknownSession(resume api.SessionRef, err error) bool {
	return resume.ID != "" && api.CodeOf(err) == api.CodeNotFound
}

var errEphemeralResume = api.Errorf(api.CodeUsage,
	"--ephemeral cannot continue a session, since the turn would stay in that session's history; leave it out, or start a new session")

// resumesByArgs reports whether the agent's own arguments take up an earlier session.
func (r *runner) resumesByArgs(spec api.Spec) bool {
	profile, _ := r.settings.Profile(spec.Profile) // An unknown one is reported at the launch.
	a := r.settings.Agents.Named(cmp.Or(spec.Agent, profile.Agent))
	return a != nil && a.Program.Resumes(slices.Concat(profile.Args, spec.Args))
}

// completeSpec settles the agent and, on this machine, the session and the folder.
func (r *runner) completeSpec(ctx context.Context, spec api.Spec, resume api.SessionRef) (api.Spec, error) {
	spec.Resume = ""
	spec.Env = os.Environ()
	if agents := r.settings.Agents; spec.Agent != "" && agents.Named(spec.Agent) == nil {
		return api.Spec{}, api.Errorf(api.CodeUsage, "%q is not an agent; use %s", spec.Agent, strings.Join(agents.Offered(os.Environ()).Names(), ", "))
	}
	if spec.Ephemeral && resume.ID != "" {
		return spec, errEphemeralResume
	}
	if resume.ID != "" && spec.Host == "" {
		prepared, caveat, err := r.history.Prepare(ctx, api.ResumeParams{SessionRef: resume, Spec: spec})
		if err != nil {
			return spec, err
		}
		r.report.warn(caveat)
		spec = prepared
	}
	var err error
	if resume.ID == "" && spec.Agent == "" && spec.Profile == "" {
		if spec.Agent, err = r.defaultAgent(); err != nil {
			return spec, err
		}
	}
	if spec.Ephemeral && r.resumesByArgs(spec) {
		return spec, errEphemeralResume
	}
	if spec.Cwd == "" && spec.Host == "" {
		spec.Cwd, err = os.Getwd()
	}
	return spec, err
}

// defaultAgent returns the configured agent, or else the first that is installed.
func (r *runner) defaultAgent() (string, error) {
	if r.settings.DefaultAgent != "" {
		return r.settings.DefaultAgent, nil
	}
	var installs []string
	for _, a := range r.settings.Agents.Offered(os.Environ()) {
		if _, err := agent.Find(a, os.Environ()); err == nil {
			return a.Name, nil
		}
		if a.Program.Install != "" {
			installs = append(installs, "`"+a.Program.Install+"`")
		}
	}
	return "", api.Errorf(api.CodeNoAgent, "no agent is installed; install one with %s", strings.Join(installs, " or "))
}
