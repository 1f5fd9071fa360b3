package proc

// Listener is a process that listens on a TCP port.
type Listener struct {
	Process ID
	Port    int
}

// Offspring returns the living processes that a session's leader has started:
// those of its session, and of every session that one of them has begun.
func Offspring(leader int) (found []ID) {
	table := allSessions()
	sessions := []int{leader}
	for i := 0; i < len(sessions); i++ {
		for _, begun := range table.begunFrom[sessions[i]] {
			if begun != leader {
				sessions = append(sessions, begun)
			}
		}
		for _, pid := range table.members[sessions[i]] {
			if info, err := Lookup(pid); err == nil && !info.Zombie && pid != leader {
				found = append(found, info.ID)
			}
		}
	}
	return found
}
