package home

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// One home may be shared by several machines, but a socket, a pid and an open
// index belong to one. The first machine to start a server claims the state and
// cache folders. Each other machine gets a folder of its own inside them.
const (
	machinesFolder = "machines"
	claimVersion   = 1
)

// claim says whose a state folder is.
type claim struct {
	Machine string `json:"machine"`
	// Boot knows the machine again under a new name, until it restarts.
	Boot string `json:"boot"`
	// OwnDisk is set if the folder was on that machine's own disk.
	OwnDisk bool `json:"ownDisk"`
}

// machine is how the system that this runs on sees a folder.
type machine struct {
	name        string
	boot        string // "" if the system does not say
	isOnOwnDisk func(dir string) bool
}

func thisMachine() machine {
	name, _ := os.Hostname()
	return machine{name: url.PathEscape(cmp.Or(name, "unnamed")), boot: bootID(), isOnOwnDisk: isOnOwnDisk}
}

func (d Dirs) claimFile() versioned.File {
	return versioned.File{Path: filepath.Join(d.State, "machine.json"), Version: claimVersion, Unsynced: true}
}

// on returns the folders that a machine uses in a home.
func (d Dirs) on(m machine) Dirs {
	own := d.aside(m.name)
	if _, err := os.Stat(own.State); err == nil {
		return own
	}
	if d.isClaimedBy(m) {
		return d
	}
	for _, name := range d.laterMachines() {
		if underOldName := d.aside(name); underOldName.isClaimedBy(m) {
			return underOldName
		}
	}
	var found claim
	if d.claimFile().Read(&found) != nil {
		return d
	}
	// A laptop or a container that has a new name is still the only one on its disk.
	if found.OwnDisk && m.isOnOwnDisk(d.State) {
		return d
	}
	return own
}

// laterMachines names the folders inside the first machine's.
func (d Dirs) laterMachines() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(d.State, machinesFolder))
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Machines names all that use the home, and the one whose folders these are. The first has the name "".
func (d Dirs) Machines() (this string, all []string) {
	if d.isAside() {
		this = filepath.Base(d.State)
	}
	return this, append(d.first().laterMachines(), "")
}

// first returns the first machine's state folder, and no other.
func (d Dirs) first() Dirs {
	if d.isAside() {
		return Dirs{State: filepath.Dir(filepath.Dir(d.State))}
	}
	return Dirs{State: d.State}
}

func (d Dirs) aside(name string) Dirs {
	d.State = filepath.Join(d.State, machinesFolder, name)
	d.Cache = filepath.Join(d.Cache, machinesFolder, name)
	return d
}

func (d Dirs) isAside() bool { return filepath.Base(filepath.Dir(d.State)) == machinesFolder }

// withState returns the folders of the server that has this state folder.
func (d Dirs) withState(state string) Dirs {
	if (Dirs{State: state}).isAside() {
		d = d.aside(filepath.Base(state))
	}
	d.State = state
	return d
}

// Claim notes that this machine uses the state folder. The caller must hold its lock.
func (d Dirs) Claim() error { return d.claimFor(thisMachine()) }

func (d Dirs) claimFor(m machine) error {
	wanted := claim{Machine: m.name, Boot: m.boot, OwnDisk: m.isOnOwnDisk(d.State)}
	var found claim
	if d.claimFile().Read(&found) == nil && found == wanted {
		return nil
	}
	return d.claimFile().Write(wanted)
}

// IsClaimedHere reports whether the state folder is known to be this machine's.
func (d Dirs) IsClaimedHere() bool { return d.isAside() || d.isClaimedBy(thisMachine()) }

func (d Dirs) isClaimedBy(m machine) bool {
	var found claim
	if d.claimFile().Read(&found) != nil {
		return false
	}
	return found.Machine == m.name || m.boot != "" && found.Boot == m.boot
}

// Newcomer returns a notice if these are the folders of a later machine that has
// never started a server, and otherwise "". Nothing tells such a machine from the
// first one after a restart under a new name.
func (d Dirs) Newcomer() string {
	if _, err := os.Stat(d.claimFile().Path); err == nil || !d.isAside() {
		return ""
	}
	claimed := d.first().claimFile()
	var found claim
	if claimed.Read(&found) != nil {
		return ""
	}
	return fmt.Sprintf("this home is shared with the machine %q, so this one has panes of its own; if that was its old name, "+
		"run `hailmux server stop`, and remove %s and %s to get its panes back", found.Machine, claimed.Path, d.State)
}

// StepAside gives this machine folders of its own from now on, and returns them.
// It is for a home that another machine turns out to use without a claim.
func (d Dirs) StepAside() (Dirs, error) {
	own := d.aside(thisMachine().name)
	return own, MakePrivate(own.State)
}
