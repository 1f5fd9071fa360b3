// Package run starts an agent, runs one turn for a script, and ends it.
//
//	run.go       choosing the agent and the session; signals and time limits
//	pane.go      the turn through the agent's interface; progress.go watches it
//	mirror.go    that interface's bytes, for --head
//	print.go     the turn in the agent's non-interactive mode; envelope.go describes its files
//	keys.go      what --conversation and --run-id remember
//	report.go    the output formats; outcome.go is the final record
//	watchdog.go  ending the agent of a run that was killed
package run

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/cmd/hailmux/internal/history"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// ErrInterrupted is how a run fails at a signal.
var ErrInterrupted error = &api.Error{Code: codeInterrupted, Message: "interrupted"}

// Options say what to run, and how.
type Options struct {
	Agents agent.Registry
	Spec   api.Spec // with the prompt, and the session to resume

	Keep, Head, Print, RetryFailed, WaitAtQuestions bool
	Schema                                          string // a file
	Conversation, RunID                             string
	Timeout, IdleTimeout                            time.Duration
	// Show, if set, shows the pane to a person until ctx ends.
	Show func(ctx context.Context, pane string)
}

type runner struct {
	Options
	dirs     home.Dirs
	settings *config.Config
	history  *history.Service
	report   *Reporter

	abort    context.CancelCauseFunc
	patience context.Context // ends at a second Ctrl-C
	idle     *time.Timer
}

// Run does it all, writes exactly one final record, and returns the exit code.
func Run(options Options, report *Reporter) int {
	ctx, abort := context.WithCancelCause(context.Background())
	defer abort(nil)
	r := &runner{Options: options, report: report, abort: abort}
	report.broken = abort
	defer r.watchSignals()()
	if r.Timeout > 0 {
		defer time.AfterFunc(r.Timeout, func() {
			abort(api.Errorf(codeTimeout, "the run took longer than %s; allow more with --timeout", r.Timeout))
		}).Stop()
	}
	if err := r.setUp(); err != nil {
		return report.Fail(err)
	}
	defer r.history.Close()
	return report.finish(r.atMostOnce(ctx))
}

func (r *runner) setUp() (err error) {
	if r.dirs, err = home.Find(); err != nil {
		return api.Errorf(api.CodeUsage, "%v", err)
	}
	if r.settings, err = config.Load(r.dirs.ConfigFile(), r.Agents); err != nil {
		return api.Errorf(api.CodeUsage, "%v", err)
	}
	r.history = history.New(history.Options{Dirs: r.dirs, Config: func() *config.Config { return r.settings }})
	return nil
}

func (r *runner) watchSignals() (stop func()) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var losePatience context.CancelFunc
	r.patience, losePatience = context.WithCancel(context.Background())
	go func() {
		<-signals
		r.abort(ErrInterrupted)
		<-signals
		losePatience()
	}()
	return losePatience
}

// progressed starts the time limit for a stretch with no progress afresh.
func (r *runner) progressed() {
	switch {
	case r.IdleTimeout == 0:
	case r.idle != nil:
		r.idle.Reset(r.IdleTimeout)
	default:
		r.idle = time.AfterFunc(r.IdleTimeout, func() {
			r.abort(api.Errorf(codeTimeout, "the agent made no progress for %s; allow more with --idle-timeout", r.IdleTimeout))
		})
	}
}

// turn runs the prompt in a session, or in a new one if resume has no id.
func (r *runner) turn(ctx context.Context, resume api.SessionRef) (a attempt) {
	a.Outcome.Cleanup = nothingStarted
	spec, err := r.spec(ctx, resume)
	a.Outcome.Agent, a.rejected = api.NullString(spec.Agent), resume.ID != "" && api.CodeOf(err) == api.CodeNotFound
	switch {
	case err != nil:
	case r.Print:
		err = r.inPrintMode(ctx, spec, &a)
	default:
		err = r.inPane(ctx, spec, resume, &a)
	}
	a.Outcome.fail(why(ctx, err))
	return a
}

// spec settles the agent and, on this machine, the session.
func (r *runner) spec(ctx context.Context, resume api.SessionRef) (spec api.Spec, err error) {
	spec = r.Spec
	spec.Resume, spec.Env = "", os.Environ()
	switch {
	case spec.Agent != "" && r.settings.Agents.Named(spec.Agent) == nil:
		return api.Spec{}, api.Errorf(api.CodeUsage, "%q is not an agent; use %s", spec.Agent, strings.Join(r.settings.Agents.Names(), ", "))
	case resume.ID != "" && spec.Host == "":
		ready, caveat, err := r.history.Prepare(ctx, api.ResumeParams{SessionRef: resume, Spec: spec})
		if err != nil {
			return spec, err
		}
		r.report.warn(caveat)
		spec = ready
	case resume.ID == "" && spec.Agent == "" && spec.Profile == "":
		spec.Agent, err = r.defaultAgent()
	}
	if spec.Cwd == "" && spec.Host == "" && err == nil {
		spec.Cwd, err = os.Getwd()
	}
	return spec, err
}

func (r *runner) defaultAgent() (string, error) {
	var installs []string
	for _, a := range r.settings.Agents {
		if _, err := agent.Find(a, os.Environ()); err == nil || r.settings.DefaultAgent != "" {
			return cmp.Or(r.settings.DefaultAgent, a.Name), nil
		}
		installs = append(installs, "`"+a.Program.Install+"`")
	}
	return "", api.Errorf(api.CodeNoAgent, "no agent is installed; install one with %s", strings.Join(installs, " or "))
}
