package git

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	pastVersion = 1
	maxPast     = 500 // for each project; the oldest are forgotten
)

// past lists the worktrees that hailmux has made. It outlasts them, as the
// sessions that ran in them do.
type past struct {
	Projects map[string][]string `json:"projects"` // the oldest first
}

// remembering keeps two new worktrees from overwriting each other's entry.
var remembering sync.Mutex

// Worktrees lists the folders whose sessions belong to the repository around
// dir: its linked worktrees, and those that hailmux made and that are gone.
func Worktrees(dir string) []string {
	place, ok := Locate(dir)
	if !ok {
		return nil
	}
	tops := append(place.linked(), recall().Projects[place.Project]...)
	slices.Sort(tops)
	return slices.Compact(tops)
}

func pastFile() (versioned.File, error) {
	dirs, err := home.Find()
	return versioned.File{Path: filepath.Join(dirs.Data, "worktrees.json"), Version: pastVersion}, err
}

// recall returns an empty record if there is none that this version can read.
func recall() (record past) {
	file, err := pastFile()
	if err != nil || file.Read(&record) != nil || record.Projects == nil {
		return past{map[string][]string{}}
	}
	return record
}

// remember gives a worktree's folder to a project, and takes it from any that had it before.
func remember(project, top string) error {
	file, err := pastFile()
	if err != nil {
		return err
	}
	remembering.Lock()
	defer remembering.Unlock()
	record := recall()
	for name, tops := range record.Projects {
		record.Projects[name] = slices.DeleteFunc(tops, func(known string) bool { return known == top })
	}
	tops := record.Projects[project]
	record.Projects[project] = append(tops[max(len(tops)+1-maxPast, 0):], top)
	return file.Write(record)
}
