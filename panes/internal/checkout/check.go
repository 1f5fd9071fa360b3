package checkout

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

// keptOutput is how much of a check's output is kept, in bytes.
const keptOutput = 64 << 10

// The reasons for which a run is ended.
var (
	errNobodyWaits = errors.New("its caller, its pane or the server went away")
	errStopped     = errors.New("you stopped it")
	errTooSlow     = errors.New("it did not end in time")
)

// CheckSettings say how to run a check.
type CheckSettings struct {
	Env     []string
	Timeout time.Duration // 0 for none
}

// checker is the part of a checkout that runs the project's check, one run at a time.
type checker struct {
	loaded    chan struct{}   // closed once the stored record is read
	hints     notice.Watchers // says that the files may have changed
	following sync.Once

	mu   sync.Mutex   // comes before set.mu
	last *checkRecord // nil if there never was a check; replaced, never changed
	run  *checkRun    // nil unless one is under way
}

// checkSubject is what a result holds for.
type checkSubject struct {
	Command string `json:"command"`
	Files   string `json:"files"`
}

// checkRun is a run, which lasts only while somebody waits for it.
type checkRun struct {
	subject checkSubject
	output  *project.Output
	waiters int // needs checker.mu
	stop    context.CancelCauseFunc
	ended   chan struct{}
	result  api.CheckResult // set before ended is closed
}

// Check runs the project's check on the files as they are, or joins a run that
// has them. If ctx ends and nobody else waits, it returns once the run has ended.
func (c *Checkout) Check(ctx context.Context, settings CheckSettings) (api.CheckResult, error) {
	// A run that began after this call has files that are new enough, whatever they are.
	for isLaterRun := false; ; isLaterRun = true {
		subject, err := c.checkSubject(ctx)
		if err != nil {
			return api.CheckResult{}, err
		}
		run, isEnding := c.joinRun(subject, settings)
		if err := c.awaitRun(ctx, run); err != nil {
			return api.CheckResult{}, err
		}
		answersCall := run.subject == subject || isLaterRun || !run.result.HasVerdict()
		if answersCall && !isEnding {
			return run.result, nil
		}
	}
}

// FreshCheck returns the result for the files as they are, and runs the check only if there is none.
func (c *Checkout) FreshCheck(ctx context.Context, settings CheckSettings) (api.CheckResult, error) {
	if last := c.LastCheck(ctx); last != nil && last.HasVerdict() && !last.Stale {
		return *last, nil
	}
	return c.Check(ctx, settings)
}

// RequireCheck returns nil if the project has no check, or if that has passed on
// the files as they are. It runs the check unless that is known, and may be called
// within [Checkout.Change]. Its codes are [api.CodeCheckFailed] and [api.CodeUntrusted].
func (c *Checkout) RequireCheck(ctx context.Context, settings CheckSettings) error {
	if last := c.LastCheck(ctx); last != nil && last.State == api.CheckPassed && !last.Stale {
		return nil
	}
	result, err := c.Check(ctx, settings)
	if err == nil && result.State == api.CheckPassed && result.Stale {
		// A check that formats or generates files leaves them alone the second time.
		result, err = c.Check(ctx, settings)
	}
	switch {
	case api.CodeOf(err) == api.CodeNoCheck:
		return nil
	case err != nil:
		return err
	case result.State != api.CheckPassed:
		return api.Errorf(api.CodeCheckFailed, "%s", result.Summary())
	case result.Stale:
		return api.Errorf(api.CodeCheckFailed, "the check passed, but files changed while it ran; if it writes them itself, have git ignore them")
	}
	return nil
}

// LastCheck returns the last result, compared with the files as they are, or
// the run that is under way. It is nil if there never was a check.
func (c *Checkout) LastCheck(ctx context.Context) *api.CheckResult {
	record := c.lastRecord(ctx)
	if record == nil {
		return nil
	}
	return &record.Result
}

func (c *Checkout) lastRecord(ctx context.Context) *checkRecord {
	<-c.checker.loaded
	c.compareCheck(ctx)
	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	if c.checker.last == nil {
		return nil
	}
	record := *c.checker.last
	if run := c.checker.run; run != nil {
		record.Result.Output = run.output.Text()
		record.Result.Seconds = secondsSince(record.Result.Since)
	}
	return &record
}

// LastFailure returns the last result if that is a failure, with the id of its run.
func (c *Checkout) LastFailure(ctx context.Context) (result api.CheckResult, id string, found bool) {
	record := c.lastRecord(ctx)
	if record == nil || record.Result.State != api.CheckFailed {
		return result, "", false
	}
	return record.Result, record.ID, true
}

// StopCheck ends the run that is under way, and returns once it has ended.
func (c *Checkout) StopCheck() {
	c.checker.mu.Lock()
	run := c.checker.run
	c.checker.mu.Unlock()
	if run != nil {
		run.stop(errStopped)
		<-run.ended
	}
}

// BlockCheck shows why a check that nobody waits for could not start.
func (c *Checkout) BlockCheck(why error) {
	<-c.checker.loaded
	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	if c.checker.run != nil {
		return
	}
	record := checkRecord{Top: c.Top}
	record.Result.CheckStatus = api.CheckStatus{State: api.CheckBlocked, Since: time.Now()}
	record.Result.Reason = api.NullString(why.Error())
	c.storeCheck(record)
}

// IsChecking reports whether a run is under way. It never waits.
func (c *Checkout) IsChecking() bool {
	check := c.Status().check
	return check != nil && check.State == api.CheckRunning
}

// IsCheck reports whether a process is the shell of a check that runs.
func (s *Set) IsCheck(id proc.ID) bool {
	_, found := s.checkShells.Load(id)
	return found
}

func (c *Checkout) checkSubject(ctx context.Context) (subject checkSubject, err error) {
	if subject.Command, err = project.Check(c.set.Dirs, c.Project); err != nil {
		return subject, err
	}
	subject.Files, err = c.Timeline.Files(ctx)
	return subject, err
}

// joinRun starts a run unless one is under way. IsEnding is set if that one has been given up.
func (c *Checkout) joinRun(subject checkSubject, settings CheckSettings) (run *checkRun, isEnding bool) {
	<-c.checker.loaded
	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	if run = c.checker.run; run != nil {
		isEnding = run.waiters == 0
		run.waiters++
		return run, isEnding
	}
	ctx, stop := context.WithCancelCause(c.active)
	run = &checkRun{subject: subject, output: project.NewOutput(keptOutput), waiters: 1, stop: stop, ended: make(chan struct{})}
	c.checker.run = run

	record := checkRecord{Top: c.Top, ID: rand.Text(), Subject: subject}
	record.Result.CheckStatus = api.CheckStatus{State: api.CheckRunning, Since: time.Now()}
	record.Result.Command = api.NullString(subject.Command)
	c.storeCheck(record) // This comes first, so that the next server can end the run after a crash.
	go c.carryOut(ctx, run, record, settings)
	return run, false
}

func (c *Checkout) awaitRun(ctx context.Context, run *checkRun) error {
	select {
	case <-run.ended:
		return nil
	case <-ctx.Done():
	}
	c.checker.mu.Lock()
	run.waiters--
	wasLast := run.waiters == 0
	c.checker.mu.Unlock()
	if wasLast {
		run.stop(errNobodyWaits)
		<-run.ended
	}
	return context.Cause(ctx)
}

func (c *Checkout) carryOut(ctx context.Context, run *checkRun, record checkRecord, settings CheckSettings) {
	defer run.stop(nil)
	command := project.Command{Script: run.subject.Command, Dir: c.Top, Env: settings.Env, Mark: record.mark(), Output: run.output}
	exitCode, err := c.execute(ctx, command, settings.Timeout)

	result := &record.Result
	result.Seconds = secondsSince(result.Since)
	result.Since = time.Now()
	result.Output = run.output.Text()
	switch {
	case errors.Is(err, errTooSlow):
		result.State = api.CheckFailed
		result.Reason = api.NullString(fmt.Sprintf("it did not end within %v, the timeout under [check] in the config", settings.Timeout))
	case errors.Is(err, context.Canceled): // The last pane has left the checkout.
		result.State = api.CheckStopped
		result.Reason = api.NullString(errNobodyWaits.Error())
	case err != nil:
		result.State = api.CheckStopped
		result.Reason = api.NullString(err.Error())
	case exitCode == 0:
		result.State = api.CheckPassed
		result.ExitCode = &exitCode
	default:
		result.State = api.CheckFailed
		result.ExitCode = &exitCode
	}
	result.Stale = result.HasVerdict() && !c.isCurrent(ctx, run.subject)

	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	c.checker.run = nil
	c.storeCheck(record)
	run.result = *result
	close(run.ended)
}

func (c *Checkout) execute(ctx context.Context, command project.Command, timeout time.Duration) (exitCode int, err error) {
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errTooSlow)
		defer cancel()
	}
	process, err := command.Start()
	if err != nil {
		return 0, err
	}
	c.set.checkShells.Store(process.ID, nil)
	defer c.set.checkShells.Delete(process.ID)
	return process.Wait(ctx)
}

func secondsSince(t time.Time) float64 { return float64(time.Since(t).Milliseconds()) / 1000 }
