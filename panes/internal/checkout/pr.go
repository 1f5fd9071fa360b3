package checkout

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/github"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	prVersion = 1

	// While checks are pending, each wait is half as long again as the one before.
	firstPollDelay = 3 * time.Second
	maxPollDelay   = 2 * time.Minute
	maxPollTime    = 6 * time.Hour
	maxPollErrors  = 5
	// checksStartWithin is how long after a push its checks may take to appear.
	checksStartWithin = time.Minute

	// A person's look asks gh only after a gap, which doubles while nothing changes.
	firstLookGap = 15 * time.Second
	maxLookGap   = 10 * time.Minute
)

// prRecord is the pull request of one branch. The json tags are a stored format.
type prRecord struct {
	Branch    string          `json:"branch"`
	Request   api.PullRequest `json:"request"`
	IsPending bool            `json:"pending"`
}

// prFollower is the part of a checkout that asks gh about its pull request.
type prFollower struct {
	// asking lets one question through at a time, so that an older answer never replaces a newer.
	asking sync.Mutex

	mu        sync.Mutex // is never held while gh runs
	pushed    string     // the commit that hailmux pushed last
	pushedAt  time.Time
	askedAt   time.Time
	lookGap   time.Duration
	isPolling bool
	hurry     chan struct{} // starts the poll's delays again
}

// prFile lies in the checkout's git folder, so it goes with a worktree.
func (c *Checkout) prFile() (versioned.File, bool) {
	place, _ := git.Locate(c.Top)
	own, _ := place.Dirs()
	return versioned.File{Path: filepath.Join(own, "hailmux-pr.json"), Version: prVersion, Unsynced: true}, place.Top == c.Top
}

func (c *Checkout) loadPR() {
	c.pr.asking.Lock()
	defer c.pr.asking.Unlock()
	var record prRecord
	if file, ok := c.prFile(); !ok || file.Read(&record) != nil {
		return
	}
	c.publish(func(status *Status) { status.pr = &record })
	if record.IsPending {
		c.startPolling(os.Environ())
	}
}

// PR returns the request of the branch that is checked out, or nil.
func (s *Status) PR() *api.PullRequest {
	if s.pr == nil || s.pr.Branch != s.Branch {
		return nil
	}
	return &s.pr.Request
}

// FollowPR makes a request the checkout's, after a commit was pushed to its branch.
func (c *Checkout) FollowPR(ctx context.Context, env []string, branch, url, commit string) (api.PullRequest, error) {
	c.pr.mu.Lock()
	c.pr.pushed = commit
	c.pr.pushedAt = time.Now()
	c.pr.mu.Unlock()
	select {
	case c.pr.hurry <- struct{}{}:
	default:
	}
	request, err := c.askAbout(ctx, env, branch, url)
	return request.Describe(), err
}

// AskPR asks gh now. It fails if the checkout has no request.
func (c *Checkout) AskPR(ctx context.Context, env []string) (github.Request, error) {
	status := c.Status()
	if status.PR() == nil {
		return github.Request{}, api.Errorf(api.CodeNotFound, "hailmux knows of no pull request for %q; `hailmux pr` opens one, or finds the one that is open", status.Branch)
	}
	return c.askAbout(ctx, env, status.Branch, status.PR().URL)
}

// LookAtPR says that a person looks at the checkout. It never waits.
func (c *Checkout) LookAtPR(env func() []string) {
	c.pr.mu.Lock()
	defer c.pr.mu.Unlock()
	if !c.Status().PR().IsOpen() || time.Since(c.pr.askedAt) < c.pr.lookGap {
		return
	}
	c.pr.askedAt = time.Now()
	c.pr.lookGap = min(max(2*c.pr.lookGap, firstLookGap), maxLookGap)
	go func() { _, _ = c.AskPR(c.active, env()) }() // The last answer stays on show.
}

func (c *Checkout) askAbout(ctx context.Context, env []string, branch, url string) (github.Request, error) {
	c.pr.asking.Lock()
	defer c.pr.asking.Unlock()
	request, err := github.Client{Dir: c.Top, Env: env}.View(ctx, url)
	if err != nil {
		return request, err
	}
	c.pr.mu.Lock()
	isJustPushed := time.Since(c.pr.pushedAt) < checksStartWithin
	if isJustPushed && request.Head != c.pr.pushed { // These are the checks of the commit before.
		request.Checks = nil
	}
	record := prRecord{Branch: branch, Request: request.Describe()}
	record.IsPending = record.Request.IsOpen() && (request.IsPending() || isJustPushed && len(request.Checks) == 0)
	hasChanged := !reflect.DeepEqual(&record, c.Status().pr)
	c.pr.askedAt = time.Now()
	if hasChanged {
		c.pr.lookGap = firstLookGap
	}
	c.pr.mu.Unlock()

	if file, ok := c.prFile(); ok && hasChanged {
		if err := file.Write(record); err != nil {
			slog.Warn("a pull request will not be shown after a restart", "error", err)
		}
	}
	c.publish(func(status *Status) { status.pr = &record })
	if record.IsPending {
		c.startPolling(env)
	}
	return request, nil
}

func (c *Checkout) startPolling(env []string) {
	c.pr.mu.Lock()
	defer c.pr.mu.Unlock()
	if !c.pr.isPolling {
		c.pr.isPolling = true
		go c.poll(env)
	}
}

// poll asks again while checks are pending, and then ends.
func (c *Checkout) poll(env []string) {
	deadline := time.Now().Add(maxPollTime)
	delay := firstPollDelay
	failures := 0
	for {
		if ended := c.endPollingIfDone(failures == maxPollErrors || time.Now().After(deadline)); ended {
			return
		}
		select {
		case <-c.active.Done():
			return
		case <-c.pr.hurry:
			delay = firstPollDelay
			continue
		case <-time.After(delay):
		}
		delay = min(delay+delay/2, maxPollDelay)
		if !c.Status().awaitsChecks() { // Somebody else has asked meanwhile.
			continue
		}
		if _, err := c.AskPR(c.active, env); err != nil {
			slog.Warn("cannot read the checks of a pull request", "checkout", c.Top, "error", err)
			failures++
		} else {
			failures = 0
		}
	}
}

func (s *Status) awaitsChecks() bool { return s.PR() != nil && s.pr.IsPending }

// endPollingIfDone decides under the lock, so that a new push never finds a poll that is about to end.
func (c *Checkout) endPollingIfDone(givesUp bool) (ended bool) {
	c.pr.mu.Lock()
	defer c.pr.mu.Unlock()
	c.pr.isPolling = !givesUp && c.Status().awaitsChecks()
	return !c.pr.isPolling
}
