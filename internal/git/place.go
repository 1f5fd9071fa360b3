package git

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	shortIDLength = 7
	maxSmallFile  = 16 << 10
)

// Place is where a folder lies in a repository.
type Place struct {
	Project string // the main checkout, which all its worktrees share
	Top     string // the checkout or worktree that holds the folder
	Branch  string // or the start of a commit's id when none is checked out

	gitDir    string
	commonDir string
}

// Locate finds the repository around dir. It reads a few small files and starts
// no process.
func Locate(dir string) (Place, bool) {
	for top := filepath.Clean(dir); filepath.IsAbs(top); top = filepath.Dir(top) {
		if place, ok := placeAt(top); ok {
			return place, true
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return Place{}, false
}

// Project returns the main checkout that dir belongs to, or else dir itself.
func Project(dir string) string {
	if place, ok := Locate(dir); ok {
		return place.Project
	}
	return dir
}

// placeAt describes the checkout whose top folder is top, if there is one.
func placeAt(top string) (Place, bool) {
	p := Place{Project: top, Top: top, gitDir: filepath.Join(top, ".git")}
	if link, ok := strings.CutPrefix(readSmall(p.gitDir), "gitdir: "); ok {
		p.gitDir = resolve(top, link)
	}
	head := readSmall(filepath.Join(p.gitDir, "HEAD"))
	if head == "" {
		return Place{}, false
	}
	p.commonDir = p.gitDir
	if common := readSmall(filepath.Join(p.gitDir, "commondir")); common != "" {
		p.commonDir = resolve(p.gitDir, common)
		p.Project = strings.TrimSuffix(p.commonDir, "/.git")
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); !ok {
		p.Branch = head[:min(len(head), shortIDLength)]
	} else if branch != ".invalid" { // A reftable repository keeps this in HEAD.
		p.Branch = branch
	}
	return p, true
}

// readSmall returns the text of a small regular file, and "" for anything else.
func readSmall(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSmallFile {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// linked lists the repository's linked worktrees.
func (p Place) linked() []string { return slices.Sorted(maps.Values(p.registered())) }

// registered returns the top folders of the linked worktrees, by their git folders.
func (p Place) registered() map[string]string {
	tops := map[string]string{}
	entries, _ := os.ReadDir(filepath.Join(p.commonDir, "worktrees"))
	for _, entry := range entries {
		gitDir := filepath.Join(p.commonDir, "worktrees", entry.Name())
		if link := readSmall(filepath.Join(gitDir, "gitdir")); link != "" {
			tops[gitDir] = filepath.Dir(resolve(gitDir, link))
		}
	}
	return tops
}
