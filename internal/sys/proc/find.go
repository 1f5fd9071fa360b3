package proc

import "slices"

// Find returns the living processes that match.
func Find(matches func(pid int) bool) (found []ID) {
	for _, pid := range allPIDs() {
		if !matches(pid) {
			continue
		}
		// It is asked again, since another process may have taken the pid before the lookup.
		if info, err := Lookup(pid); err == nil && !info.Zombie && matches(pid) {
			found = append(found, info.ID)
		}
	}
	return found
}

// Marked returns the living processes that were started with this entry in their environment.
func Marked(entry string) []ID {
	return Find(func(pid int) bool { return slices.Contains(Environ(pid), entry) })
}
