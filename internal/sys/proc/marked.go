package proc

import "slices"

// Marked returns the living processes that were started with this entry in their environment.
func Marked(entry string) []ID {
	var found []ID
	for _, p := range allProcesses() {
		if !p.Zombie && slices.Contains(Environ(p.PID), entry) {
			found = append(found, p.ID)
		}
	}
	return found
}
