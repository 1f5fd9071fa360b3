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
	// Once the root is gone its pid may be anyone's, so a session needs proof
	// that it is still the root's. Mark, an entry of the root's environment,
	// proves it of one process. A process of Left proves it of all beside it.
	Mark string
	Left []ID
}

// LeftBy returns the processes in the session of a leader that has only just
// ended. They need not have its environment, or one that can be read.
func LeftBy(leader ID) []ID {
	if leader.PID == 0 {
		return nil
	}
	var left []ID
	for _, pid := range allSessions().members[leader.PID] {
		if p, err := Lookup(pid); err == nil && p.Session == leader.PID && !p.Zombie {
			left = append(left, p.ID)
		}
	}
	if now, err := Lookup(leader.PID); err == nil && now.ID != leader { // The session is another's by now.
		return nil
	}
	return left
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
	if len(trees) > 0 {
		end(kill, trees, nil)
	}
}

// EndFamily is [End] for one process and its descendants. It leaves the rest of their session alone.
func EndFamily(id ID) { end(false, nil, []ID{id}) }

func end(kill bool, trees []Tree, ours []ID) {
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
	// A pid is not used again while a session has it for its name.
	holdsSession := func(id ID) bool {
		now, err := Lookup(id.PID)
		return err == nil && now.ID == id && now.Session == tree.Root.PID
	}
	return tree.Root.Alive() || slices.ContainsFunc(tree.Left, holdsSession) || slices.Contains(Environ(p.PID), tree.Mark)
}
