package checkout

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/project"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const checkVersion = 1

// checkRecord is the last check of a checkout. The json tags are a stored format.
type checkRecord struct {
	Top     string          `json:"top"`
	ID      string          `json:"id"` // of the run
	Subject checkSubject    `json:"subject"`
	Result  api.CheckResult `json:"result"`
}

// mark is in the environment of all that the run has started.
func (r checkRecord) mark() string { return "HAILMUX_CHECK=" + r.ID }

func (s *Set) checksDir() string { return filepath.Join(s.Dirs.State, "checks") }

func (s *Set) checkFile(top string) versioned.File {
	sum := sha256.Sum256([]byte(top))
	path := filepath.Join(s.checksDir(), fmt.Sprintf("%x.json", sum[:12]))
	return versioned.File{Path: path, Version: checkVersion, Unsynced: true} // A lost result costs only a run.
}

// SweepChecks ends the checks that a crash left running, and removes the results
// of checkouts that are gone. It comes before any pane enters.
func (s *Set) SweepChecks() {
	entries, _ := os.ReadDir(s.checksDir())
	for _, entry := range entries {
		file := versioned.File{Path: filepath.Join(s.checksDir(), entry.Name()), Version: checkVersion}
		var record checkRecord
		err := file.Read(&record)
		if err == nil && record.Result.State == api.CheckRunning {
			go project.EndMarked(record.mark())
		}
		if _, statErr := os.Stat(record.Top); err != nil || errors.Is(statErr, fs.ErrNotExist) {
			_ = file.Remove() // It refuses a newer hailmux's file.
		}
	}
}

// openChecker never waits.
func (c *Checkout) openChecker() {
	c.checker.loaded = make(chan struct{})
	go c.loadCheck()
}

// loadCheck takes up the result that an earlier server or pane has left.
func (c *Checkout) loadCheck() {
	defer close(c.checker.loaded)
	var record checkRecord
	if c.set.checkFile(c.Top).Read(&record) != nil || c.wasMadeAfter(record.Result.Since) {
		return
	}
	result := &record.Result
	if result.State == api.CheckRunning {
		result.State = api.CheckStopped
		result.Reason = "the server ended while it ran"
	}
	result.Stale = result.HasVerdict() && !c.isCurrent(c.active, record.Subject)
	c.checker.mu.Lock()
	defer c.checker.mu.Unlock()
	c.showCheck(record)
}

// wasMadeAfter tells a new worktree from the one that had its folder before.
func (c *Checkout) wasMadeAfter(t time.Time) bool {
	link, err := os.Lstat(filepath.Join(c.Top, ".git"))
	return err == nil && link.Mode().IsRegular() && link.ModTime().After(t)
}

// storeCheck saves a record and shows it. It needs checker.mu.
func (c *Checkout) storeCheck(record checkRecord) {
	if err := c.set.checkFile(c.Top).Write(record); err != nil {
		slog.Warn("a check's result will not survive a restart", "error", err)
	}
	c.showCheck(record)
}

// showCheck makes a record the last one. It needs checker.mu.
func (c *Checkout) showCheck(record checkRecord) {
	c.checker.last = &record
	c.set.mu.Lock()
	c.update(func(status *Status) { status.check = new(record.Result.CheckStatus) })
	c.set.mu.Unlock()
	if record.Result.HasVerdict() {
		c.checker.following.Do(func() { go c.followCheckedFiles() })
	}
	c.checker.hints.Notify()
}
