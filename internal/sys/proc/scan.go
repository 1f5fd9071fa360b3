package proc

import (
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// A sharedScan is a look at all the machine's processes. Callers that come at
// once share one, or hundreds of panes would each look at all the others.
type sharedScan[T any] struct {
	begun atomic.Int64 // counts the scans

	mu     sync.Mutex
	result T
}

// get returns the result of a scan that began after the call did, which nobody
// may change. Scan is given the result of the one before.
func (s *sharedScan[T]) get(scan func(last T) T) T {
	begunBefore := s.begun.Load()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.begun.Load() == begunBefore {
		s.begun.Add(1)
		s.result = scan(s.result)
	}
	return s.result
}

var (
	processScan sharedScan[[]Info]
	sessionScan sharedScan[sessionTable]
)

func allProcesses() []Info {
	return processScan.get(func([]Info) []Info { return listProcesses() })
}

// parentsMaxAge is how long a leader's parent is remembered. It is too short for a pid to be used again.
const parentsMaxAge = time.Second

// sessionTable is the machine's sessions, each by its leader's pid.
//
// A process's session is a hundred times cheaper to learn than its parent, so
// only the leaders are looked up, and those not again for a moment.
type sessionTable struct {
	members map[int][]int
	// begunFrom has the sessions whose leaders' parents are in a session.
	begunFrom map[int][]int

	parents   map[int]int // of the leaders
	parentsAt time.Time   // when the oldest of them was looked up
}

func allSessions() sessionTable { return sessionScan.get(listSessions) }

func listSessions(last sessionTable) sessionTable {
	table := sessionTable{members: map[int][]int{}, begunFrom: map[int][]int{}, parents: map[int]int{}, parentsAt: time.Now()}
	if time.Since(last.parentsAt) < parentsMaxAge {
		maps.Copy(table.parents, last.parents)
		table.parentsAt = last.parentsAt
	}
	sessionOf := map[int]int{}
	var leaders []int
	for _, pid := range allPIDs() {
		session, err := unix.Getsid(pid)
		if err != nil {
			continue
		}
		sessionOf[pid] = session
		table.members[session] = append(table.members[session], pid)
		if pid == session {
			leaders = append(leaders, pid)
		}
	}
	for _, leader := range leaders {
		if _, isKnown := table.parents[leader]; !isKnown {
			info, _ := Lookup(leader) // One that has just ended has no parent.
			table.parents[leader] = info.Parent
		}
		from := sessionOf[table.parents[leader]]
		table.begunFrom[from] = append(table.begunFrom[from], leader)
	}
	return table
}
