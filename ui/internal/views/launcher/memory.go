package launcher

import (
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	memoryVersion = 1
	maxFolders    = 12
)

// memory is what the launcher keeps between uses.
type memory struct {
	Last    choice   `json:"last"`
	Folders []string `json:"folders"` // local ones, the latest first
}

// choice is the part of a filled-in form that is worth repeating.
type choice struct {
	Agents  []string `json:"agents"`
	Model   string   `json:"model"`
	Effort  string   `json:"effort"`
	Profile string   `json:"profile"`
	Host    string   `json:"host"`
	Folder  string   `json:"folder"`
	Mode    string   `json:"mode,omitempty"` // never one that skips the agent's checks
}

func memoryFile() (versioned.File, error) {
	dirs, err := home.Find()
	return versioned.File{Path: filepath.Join(dirs.State, "launcher.json"), Version: memoryVersion, Unsynced: true}, err
}

// loadMemory returns an empty memory if there is none that this version can read.
func loadMemory() memory {
	file, err := memoryFile()
	if err != nil {
		return memory{}
	}
	var m memory
	if err := file.Read(&m); err != nil {
		return memory{}
	}
	return m
}

// saveChoice keeps a choice, and its folder if that is local.
func saveChoice(last choice) error {
	m := loadMemory()
	m.Last = last
	if last.Host == "" {
		m.Folders = unique(append([]string{last.Folder}, m.Folders...))
	}
	m.Folders = m.Folders[:min(len(m.Folders), maxFolders)]
	file, err := memoryFile()
	if err != nil {
		return err
	}
	return file.Write(m)
}

// unique keeps the first of equal strings.
func unique(all []string) (first []string) {
	for _, s := range all {
		if !slices.Contains(first, s) {
			first = append(first, s)
		}
	}
	return first
}
