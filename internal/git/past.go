package git

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/atomicfile"
)

const (
	pastName    = "hailmux-worktrees.json"
	pastVersion = 1
)

// past lists the worktrees that hailmux has made in a repository. It outlasts
// them, as the sessions that ran in them do.
type past struct {
	Version int      `json:"version"`
	Paths   []string `json:"paths"` // the oldest first
}

// Worktrees lists the folders whose sessions belong to the repository around
// dir: its linked worktrees, and those that hailmux made and that are gone.
func Worktrees(dir string) []string {
	place, ok := Locate(dir)
	if !ok {
		return nil
	}
	tops := append(place.linked(), place.remembered()...)
	slices.Sort(tops)
	return slices.Compact(tops)
}

func (p Place) remembered() []string {
	var record past
	if json.Unmarshal([]byte(readSmall(filepath.Join(p.commonDir, pastName))), &record) != nil || record.Version != pastVersion {
		return nil
	}
	return record.Paths
}

// remember adds a worktree, and forgets the oldest to keep the record small.
func (p Place) remember(path string) error {
	paths := append(slices.DeleteFunc(p.remembered(), func(known string) bool { return known == path }), path)
	for ; ; paths = paths[1:] {
		if record, _ := json.Marshal(past{pastVersion, paths}); len(record) <= maxSmall {
			return atomicfile.Write(filepath.Join(p.commonDir, pastName), record)
		}
	}
}
