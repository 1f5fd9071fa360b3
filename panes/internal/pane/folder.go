package pane

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/store"
)

const (
	countPause = 500 * time.Millisecond // between two runs of git for one pane
	gitTimeout = 30 * time.Second
)

// folder is what git says of the folder that a pane works in.
type folder struct {
	top     string
	project string
	branch  string
	added   *int
	removed *int

	// checkout is the last one that was found. Any goroutine may use it.
	checkout atomic.Pointer[checkout]

	followedAt time.Time
	countAt    time.Time
	counting   bool
	countAgain bool
}

// A checkout is remembered because finding its branch may start git.
type checkout struct {
	place  git.Place
	branch string
}

// Count is the changed lines of a checkout. They are nil if git could not tell.
type Count struct {
	by      *Pane
	top     string
	branch  string
	added   *int
	removed *int
}

// FollowFolder keeps up with a shell's `cd`, with a session that moves, and with `git switch`.
func (p *Pane) FollowFolder() {
	if record := p.Snapshot().Record; p.agentMoves(record) {
		process := cmp.Or(record.Session.Process, record.AgentProcess())
		// A wrapper stays where it is.
		if a, _ := p.shared.agents().Recognise(proc.Args(process.PID)); a != nil && process.Alive() {
			p.moveSession(proc.Cwd(process.PID))
		}
	}
	p.locate()
}

// agentMoves reports whether a record's agent changes its process's folder with its session's.
func (p *Pane) agentMoves(record store.Pane) bool {
	a := p.shared.agents().Named(record.Agent())
	return a != nil && a.Resuming.MovesProcess
}

// moveSession makes a folder the one that the pane's agent works in, and comes back in.
func (p *Pane) moveSession(cwd string) {
	record := p.Snapshot().Record
	known := record.Launch.Cwd
	if record.ShellAgent != nil {
		known = record.ShellAgent.Cwd
	}
	if !filepath.IsAbs(cwd) || !isAnotherFolder(cwd, known) {
		return
	}
	p.do(func() {
		if entered := p.record.ShellAgent; entered != nil {
			p.record.ShellAgent = new(*entered)
			p.record.ShellAgent.Cwd = cwd
			p.record.ShellAgent.Moved = true
		} else if p.record.Launch.Agent != "" {
			p.record.Launch.Cwd = cwd
		}
	})
	p.locate()
}

// locate finds a shell's folder, and the checkout that the pane works in.
func (p *Pane) locate() {
	before := p.Snapshot()
	cwd := before.Record.Launch.Cwd
	if before.Record.Launch.IsShell() && before.Info.PID != nil {
		if now := proc.Cwd(*before.Info.PID); now != "" && isAnotherFolder(now, cwd) {
			cwd = now
		}
	}
	place, _ := git.Locate(cwd)
	if entered := before.Record.ShellAgent; entered != nil && entered.Moved {
		place, _ = git.Locate(entered.Cwd)
	}
	branch := p.branchAt(place)
	p.do(func() {
		if p.record.Launch.Cwd != before.Record.Launch.Cwd {
			return // a newer look has come first
		}
		p.record.Launch.Cwd = cwd
		if p.folder.top != place.Top {
			p.folder.added = nil
			p.folder.removed = nil
		}
		p.folder.top = place.Top
		p.folder.project = place.Project
		p.folder.branch = branch
	})
}

func (p *Pane) branchAt(place git.Place) string {
	if last := p.folder.checkout.Load(); last != nil && last.place == place {
		return last.branch
	}
	ctx, cancel := context.WithTimeout(p.active, gitTimeout)
	defer cancel()
	found := &checkout{place: place, branch: place.Branch(ctx)}
	p.folder.checkout.Store(found)
	return found.branch
}

// isAnotherFolder is false for a folder that was removed, which is no place to come back to.
func isAnotherFolder(path, known string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	knownInfo, err := os.Stat(known)
	return err != nil || !os.SameFile(info, knownInfo)
}

// countSoon has the changed lines counted, once more if that is under way.
func (p *Pane) countSoon() {
	f := &p.folder
	switch {
	case f.project == "" || p.record.State == api.StateSuspended:
		f.countAgain = false
	case f.counting:
		f.countAgain = true
	case f.countAt.IsZero():
		f.countAt = p.now.Add(countPause)
	}
}

func (p *Pane) count() {
	p.folder.countAt = time.Time{}
	p.folder.counting = true
	p.folder.countAgain = false
	cwd := p.record.Folder()
	count := Count{by: p, top: p.folder.top}
	go func() {
		ctx, cancel := context.WithTimeout(p.active, gitTimeout)
		defer cancel()
		if changes, err := git.Changed(ctx, cwd); err == nil {
			count.branch = changes.Branch
			count.added = &changes.Added
			count.removed = &changes.Removed
		}
		if p.active.Err() == nil {
			p.shared.Set.Counted(count)
		}
		p.do(func() {
			p.folder.counting = false
			if p.folder.countAgain {
				p.countSoon()
			}
		})
	}()
}

// TakeCount shows a checkout's count, if the pane asked for it or shows one of that checkout.
func (p *Pane) TakeCount(count Count) {
	if count.by != p && p.Snapshot().Info.Added == nil {
		return
	}
	p.do(func() {
		if p.folder.top != count.top {
			return
		}
		p.folder.added = count.added
		p.folder.removed = count.removed
		if count.added != nil {
			p.folder.branch = count.branch
		}
	})
}
