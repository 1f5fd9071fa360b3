package panes

import (
	"context"
	"os"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/proc"
)

const (
	countPause = 500 * time.Millisecond // between two runs of git for one pane
	countLimit = 30 * time.Second
)

// folder is what git says of the folder that a pane works in.
type folder struct {
	top, project, branch string
	added, removed       *int

	counting, countAgain bool
}

// locate reads the pane's project and branch, and reports whether they changed.
func (p *pane) locate() bool {
	place, _ := git.Locate(p.record().Recipe.Cwd)
	p.mu.Lock()
	defer p.mu.Unlock()
	changed := p.folder.top != place.Top || p.folder.branch != place.Branch
	if p.folder.top != place.Top {
		p.folder.added, p.folder.removed = nil, nil
	}
	p.folder.top, p.folder.project, p.folder.branch = place.Top, place.Project, place.Branch
	return changed
}

// followFolder keeps up with a shell's `cd` and `git switch`.
func (p *pane) followFolder() {
	rec, moved := p.record(), false
	if rec.Recipe.isShell() && p.process() != nil {
		cwd := proc.Cwd(rec.Process.PID)
		if moved = cwd != "" && !sameFolder(cwd, rec.Recipe.Cwd); moved {
			p.update(func(rec *record) { rec.Recipe.Cwd = cwd })
		}
	}
	if p.locate() || moved {
		p.publish()
	}
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	// A folder that was removed is no place to come back to.
	return errA != nil || errB == nil && os.SameFile(infoA, infoB)
}

// countChanges counts the changed lines in the background, once more if it is doing so already.
func (p *pane) countChanges() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folder.countAgain = p.folder.project != "" && p.rec.State != api.StateSuspended
	if p.folder.countAgain && !p.folder.counting {
		p.folder.counting = true
		time.AfterFunc(countPause, p.count)
	}
}

func (p *pane) count() {
	p.mu.Lock()
	p.folder.countAgain = false
	cwd, top := p.rec.Recipe.Cwd, p.folder.top
	p.mu.Unlock()
	ctx, cancel := context.WithTimeout(p.life, countLimit)
	defer cancel()
	changes, err := git.Changed(ctx, cwd)
	if p.life.Err() != nil {
		return
	}
	// The count is the checkout's, so every pane that shows one there gets it.
	for _, other := range p.m.all() {
		other.mu.Lock()
		f := &other.folder
		shares := f.top == top && (other == p || f.added != nil)
		if shares && err == nil {
			f.added, f.removed, f.branch = &changes.Added, &changes.Removed, changes.Branch
		} else if shares {
			f.added, f.removed = nil, nil
		}
		other.mu.Unlock()
		if shares {
			other.publish()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.folder.counting = p.folder.countAgain; p.folder.counting {
		time.AfterFunc(countPause, p.count)
	}
}
