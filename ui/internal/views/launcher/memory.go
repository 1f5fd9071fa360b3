package launcher

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	memoryVersion = 1
	maxFolders    = 12
)

// memory is what the launcher keeps between uses.
type memory struct {
	Version int      `json:"version"`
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
	From    string   `json:"from"` // the client's folder then: from another, Folder is not repeated
}

func memoryPath() (string, error) {
	dirs, err := home.Find()
	return filepath.Join(dirs.State, "launcher.json"), err
}

// recall returns an empty memory if there is none that this version can read.
func recall() (m memory) {
	path, _ := memoryPath()
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &m) != nil || m.Version != memoryVersion {
		return memory{}
	}
	return m
}

// remember keeps a choice, and its folder if that is local.
func remember(last choice, dir string) error {
	m := memory{memoryVersion, last, recall().Folders}
	if last.Host == "" {
		m.Folders = unique(append([]string{dir}, m.Folders...))
	}
	m.Folders = m.Folders[:min(len(m.Folders), maxFolders)]
	path, err := memoryPath()
	if err != nil {
		return err
	}
	data, _ := json.Marshal(m)
	return atomicfile.WriteUnsynced(path, data)
}

func unique(all []string) (first []string) {
	for _, s := range all {
		if !slices.Contains(first, s) {
			first = append(first, s)
		}
	}
	return first
}
