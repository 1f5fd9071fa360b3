package proc

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"
)

// Listener is a process that listens on a TCP port.
type Listener struct {
	Process ID
	Port    int
}

// Offspring returns the living processes that a session's leader has started:
// those of its session, and of every session that one of them has begun.
//
// A process's session is a hundred times cheaper to learn than its parent, so
// of all the machine's other processes only the leaders are looked up.
func Offspring(leader int) (found []ID) {
	members := map[int][]int{}
	sessionOf := map[int]int{}
	for _, pid := range allPIDs() {
		if session, err := unix.Getsid(pid); err == nil {
			members[session] = append(members[session], pid)
			sessionOf[pid] = session
		}
	}
	begunFrom := map[int][]int{}
	for _, session := range slices.Sorted(maps.Keys(members)) {
		if info, err := Lookup(session); err == nil && session != leader {
			from := sessionOf[info.Parent]
			begunFrom[from] = append(begunFrom[from], session)
		}
	}
	sessions := []int{leader}
	for i := 0; i < len(sessions); i++ {
		sessions = append(sessions, begunFrom[sessions[i]]...)
		for _, pid := range members[sessions[i]] {
			if info, err := Lookup(pid); err == nil && !info.Zombie && pid != leader {
				found = append(found, info.ID)
			}
		}
	}
	return found
}
