package home

import (
	"cmp"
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
	// OwnDisk is set if the folder was on that machine's own disk.
	OwnDisk bool `json:"ownDisk"`
}

// machine is how the system that this runs on sees a folder.
type machine struct {
	name        string
	isOnOwnDisk func(dir string) bool
}

func thisMachine() machine {
	name, _ := os.Hostname()
	return machine{name: url.PathEscape(cmp.Or(name, "unnamed")), isOnOwnDisk: isOnOwnDisk}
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
	var found claim
	if d.claimFile().Read(&found) != nil || found.Machine == m.name {
		return d
	}
	// A laptop or a container that has a new name is still the only one on its disk.
	if found.OwnDisk && m.isOnOwnDisk(d.State) {
		return d
	}
	return own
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
	if d.isClaimedBy(m) {
		return nil
	}
	return d.claimFile().Write(claim{Machine: m.name, OwnDisk: m.isOnOwnDisk(d.State)})
}

// IsClaimedHere reports whether the state folder is known to be this machine's.
func (d Dirs) IsClaimedHere() bool { return d.isClaimedBy(thisMachine()) }

func (d Dirs) isClaimedBy(m machine) bool {
	var found claim
	return d.isAside() || d.claimFile().Read(&found) == nil && found.Machine == m.name
}

// StepAside gives this machine folders of its own from now on, and returns them.
// It is for a home that another machine turns out to use without a claim.
func (d Dirs) StepAside() (Dirs, error) {
	own := d.aside(thisMachine().name)
	return own, MakePrivate(own.State)
}
