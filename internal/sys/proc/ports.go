package proc

// Listener is a process that listens on a TCP port.
type Listener struct {
	Process ID
	Port    int
}

// Offspring returns the living processes that a session's leader has started:
// its descendants, and those of its session that have lost their parents.
func Offspring(leader int) []ID {
	children := map[int][]ID{}
	var found []ID
	for _, p := range allProcesses() {
		switch {
		case p.Zombie || p.PID == leader:
		case p.Session == leader || p.Parent == leader:
			found = append(found, p.ID)
		default:
			children[p.Parent] = append(children[p.Parent], p.ID)
		}
	}
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found
}
