package proc

import (
	"context"
	"slices"
	"syscall"
	"time"
)

// Tree is a session leader and what it started.
type Tree struct {
	Root ID
	// Mark is an entry of the root's environment. Once the root is gone its pid
	// may be anyone's, so only the mark proves that a session is still its own.
	Mark string
}

// escalation is the signals that End sends, and how long each may take to work.
var escalation = []struct {
	signal syscall.Signal
	grace  time.Duration
}{
	{syscall.SIGHUP, 1500 * time.Millisecond},
	{syscall.SIGTERM, 1500 * time.Millisecond},
	{syscall.SIGKILL, 500 * time.Millisecond},
	{syscall.SIGKILL, 500 * time.Millisecond}, // This one is for what forked during the first.
}

// End hangs up on the trees, then terminates, then kills, until they are gone
// or four seconds have passed. With kill, it starts at the last step.
func End(kill bool, trees ...Tree) {
	if len(trees) == 0 {
		return
	}
	var ours []ID
	for _, step := range escalation {
		if kill && step.signal != syscall.SIGKILL {
			continue
		}
		ours = members(allProcesses(), trees, ours)
		if len(ours) == 0 {
			return
		}
		for _, id := range ours {
			id.Signal(step.signal)
			id.Signal(syscall.SIGCONT) // A stopped process acts on no other signal.
		}
		ctx, cancel := context.WithTimeout(context.Background(), step.grace)
		for _, id := range ours {
			_ = id.Wait(ctx)
		}
		cancel()
	}
}

// members picks the living processes that belong to the trees, that were known
// to before, or that descend from either.
func members(all []Info, trees []Tree, known []ID) []ID {
	children := map[int][]Info{}
	var queue []Info
	for _, p := range all {
		children[p.Parent] = append(children[p.Parent], p)
		if slices.Contains(known, p.ID) || slices.ContainsFunc(trees, p.inSessionOf) {
			queue = append(queue, p)
		}
	}
	var found []ID
	seen := map[int]bool{syscall.Getpid(): true}
	for len(queue) > 0 {
		p := queue[0]
		queue = queue[1:]
		if seen[p.PID] || p.Zombie {
			continue
		}
		seen[p.PID] = true
		found = append(found, p.ID)
		queue = append(queue, children[p.PID]...)
	}
	return found
}

func (p Info) inSessionOf(tree Tree) bool {
	if p.ID == tree.Root {
		return true
	}
	if p.Session != tree.Root.PID {
		return false
	}
	return tree.Root.Alive() || slices.Contains(Environ(p.PID), tree.Mark)
}
