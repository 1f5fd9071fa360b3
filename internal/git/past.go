package git

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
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

// pastMu keeps two new worktrees from overwriting each other's entry.
var pastMu sync.Mutex

// Worktrees lists the folders whose sessions belong to the repository around
// dir: its linked worktrees, and those that hailmux made and that are gone.
func Worktrees(dir string) []string {
	place, ok := Locate(dir)
	if !ok {
		return nil
	}
	tops := append(place.linked(), readPast().Projects[place.Project]...)
	slices.Sort(tops)
	return slices.Compact(tops)
}

// PastProject returns the project for which hailmux made the worktree around dir, which may be gone, or "".
func PastProject(dir string) string {
	for project, tops := range readPast().Projects {
		if slices.ContainsFunc(tops, func(top string) bool { return truepath.Within(dir, top) }) {
			return project
		}
	}
	return ""
}

func pastFile() (versioned.File, error) {
	dirs, err := home.Find()
	return versioned.File{Path: filepath.Join(dirs.Data, "worktrees.json"), Version: pastVersion}, err
}

// readPast returns an empty record if there is none that this version can read.
func readPast() (record past) {
	file, err := pastFile()
	if err == nil {
		err = file.Read(&record)
	}
	if err != nil || record.Projects == nil {
		return past{map[string][]string{}}
	}
	return record
}

// addToPast gives a worktree's folder to a project, and takes it from any that had it before.
func addToPast(project, top string) error {
	file, err := pastFile()
	if err != nil {
		return err
	}
	pastMu.Lock()
	defer pastMu.Unlock()
	record := readPast()
	for name, tops := range record.Projects {
		record.Projects[name] = slices.DeleteFunc(tops, func(known string) bool { return known == top })
	}
	tops := record.Projects[project]
	tops = append(tops, top)
	record.Projects[project] = tops[max(len(tops)-maxPast, 0):]
	return file.Write(record)
}
