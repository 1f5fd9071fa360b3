package pane

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/panes/internal/checkout"
	"github.com/hailmux/hailmux/panes/internal/store"
)

// branchTimeout ends the wait for git in a repository where only git can name the branch.
const branchTimeout = 30 * time.Second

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
	a := p.agentOf(record)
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
	known := p.folder.Load()
	isShell := before.Record.Launch.IsShell()
	if before.Info.PID != nil && (isShell || !isFolder(cwd)) {
		if now := proc.Cwd(*before.Info.PID); isAnotherFolder(now, cwd) && (isShell || known.hasMovedTo(now)) {
			cwd = now
		}
	}
	folder := cwd
	if entered := before.Record.ShellAgent; entered != nil && entered.Moved {
		folder = entered.Cwd
	}
	worktree := known.worktreeAfter(folder, before.Record.Launch.Worktree)
	place := p.placeOf(folder, worktree)
	ctx, cancel := context.WithTimeout(p.active, branchTimeout)
	defer cancel()
	branch := p.shared.Checkouts.Branch(ctx, place)
	p.do(func() {
		if worktree != before.Record.Launch.Worktree {
			p.record.Launch.Worktree = worktree
		}
		if p.record.Launch.Cwd != before.Record.Launch.Cwd {
			return // a newer look has come first
		}
		p.record.Launch.Cwd = cwd
		p.enterCheckout(place, branch)
	})
}

// enterCheckout moves the pane to a checkout, or to none if the place is empty.
func (p *Pane) enterCheckout(place git.Place, branch string) {
	if p.checkout != nil && !p.checkout.IsAt(place) {
		p.leaveCheckout()
	}
	if place.Top == "" || p.active.Err() != nil {
		return
	}
	isNew := p.checkout == nil
	changed := func() { go p.do(p.followIfGone) }
	p.checkout = p.shared.Checkouts.Enter(p.ID, place, branch, changed)
	if isNew && p.opened { // Opening does so too, once the state is known.
		p.refreshCheckout()
	}
}

// followIfGone looks for the pane's folder once its checkout has been moved or deleted.
func (p *Pane) followIfGone() {
	if p.checkout != nil && p.checkout.Status().Gone {
		go p.FollowFolder()
	}
}

func (p *Pane) leaveCheckout() {
	p.shared.Checkouts.Leave(p.ID, p.checkout)
	p.checkout = nil
}

// Checkout returns the owner of the checkout that the pane works in now.
func (p *Pane) Checkout() (*checkout.Checkout, error) {
	p.FollowFolder()
	var found *checkout.Checkout
	err := p.call(func() error {
		found = p.checkout
		if found == nil {
			return api.Errorf(api.CodeNoRepository, "%s is not in a git repository", p.record.Folder())
		}
		return nil
	})
	return found, err
}

// refreshCheckout has git asked again, unless the pane is asleep or a bare
// shell, which has no moments at which its work is known to be done.
func (p *Pane) refreshCheckout() {
	if p.checkout == nil {
		return
	}
	p.checkout.SetAuthor(p.ID, checkout.Author{IsAgent: p.record.Agent() != "", Attempt: p.record.Launch.Attempt})
	isBareShell := p.record.Agent() == "" && p.record.Launch.IsShell()
	if !isBareShell && p.record.State != api.StateSuspended {
		p.checkout.Refresh()
	}
}

func (p *Pane) describeCheckout(info *api.Pane) {
	if p.checkout == nil {
		return
	}
	status := p.checkout.Status()
	info.Project = p.checkout.Project
	info.Branch = api.NullString(status.Branch)
	info.Added = status.Added
	info.Removed = status.Removed
	info.Work = status.Work(p.ID)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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
