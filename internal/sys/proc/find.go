package proc

import "slices"

// Living returns every process that has not ended.
func Living() []ID {
	var living []ID
	for _, p := range allProcesses() {
		if !p.Zombie {
			living = append(living, p.ID)
		}
	}
	return living
}

// Marked returns the living processes that were started with this entry in their environment.
func Marked(entry string) []ID {
	return slices.DeleteFunc(Living(), func(id ID) bool { return !slices.Contains(Environ(id.PID), entry) })
}
