package proc

// Family returns a process and its living descendants, nearest first.
func Family(pid int) []ID {
	root, err := Lookup(pid)
	if err != nil {
		return nil
	}
	children := map[int][]ID{}
	for _, p := range allProcesses() {
		if !p.Zombie && p.PID != pid {
			children[p.Parent] = append(children[p.Parent], p.ID)
		}
	}
	family := []ID{root.ID}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].PID]...)
	}
	return family
}
