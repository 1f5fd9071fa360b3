package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

const (
	shortIDLength = 7
	maxSmallFile  = 16 << 10
	// reftableHead is all that the file HEAD says where refs are kept in reftables.
	reftableHead = "ref: refs/heads/.invalid"
)

// Place is where a folder lies in a repository, and what is checked out there.
// Two that are equal have the same [Place.Branch].
type Place struct {
	Project string // the main checkout, which all its worktrees share
	Top     string // the checkout or worktree that holds the folder

	gitDir    string
	commonDir string
	head      string // the text of HEAD
	tables    string // the list of reftables, which changes with every ref in them

	inProgress string // the command that has stopped half way
	rebasing   string // the branch that a rebase will return to
}

// IsLinked reports whether the place is in a worktree, and not in the main checkout.
func (p Place) IsLinked() bool { return p.gitDir != p.commonDir }

// Locate finds the repository around dir. It reads a few small files and starts
// no process.
func Locate(dir string) (Place, bool) {
	if !filepath.IsAbs(dir) {
		return Place{}, false
	}
	for top := truepath.Of(dir); ; top = filepath.Dir(top) {
		if place, ok := placeAt(top); ok {
			return place, true
		}
		// Like git, this does not take a broken worktree for part of the repository around it.
		if top == filepath.Dir(top) || hasBrokenLink(top) {
			return Place{}, false
		}
	}
}

// Project returns the main checkout that dir belongs to, or else dir itself.
func Project(dir string) string {
	if place, ok := Locate(dir); ok {
		return place.Project
	}
	return dir
}

// placeAt describes the checkout whose top folder is top, if there is one.
func placeAt(top string) (Place, bool) { return placeWith(top, gitDirOf(top)) }

func gitDirOf(top string) string {
	dotGit := filepath.Join(top, ".git")
	if link, ok := strings.CutPrefix(readSmall(dotGit), "gitdir: "); ok {
		return resolve(top, link)
	}
	return dotGit
}

func placeWith(top, gitDir string) (Place, bool) {
	p := Place{Project: top, Top: top, gitDir: gitDir}
	p.head = readSmall(filepath.Join(p.gitDir, "HEAD"))
	if p.head == "" {
		return Place{}, false
	}
	p.commonDir = p.gitDir
	if common := readSmall(filepath.Join(p.gitDir, "commondir")); common != "" {
		p.commonDir = resolve(p.gitDir, common)
		p.Project = strings.TrimSuffix(p.commonDir, "/.git")
	}
	if p.head == reftableHead {
		p.tables = readSmall(filepath.Join(p.gitDir, "reftable", "tables.list"))
	}
	p.readProgress()
	return p, true
}

// Branch returns the branch that is checked out or being rebased, or else the start
// of the commit's id. It starts git only for a repository that keeps its refs in reftables.
func (p Place) Branch(ctx context.Context) string {
	if p.rebasing != "" {
		return p.rebasing
	}
	if p.head == reftableHead {
		git := p.gitFolderReader()
		if branch, _ := git.run(ctx, "branch", "--show-current"); branch != "" {
			return branch
		}
		id, _ := git.run(ctx, "rev-parse", "HEAD") // If git refuses, nothing is known.
		return shortID(id)
	}
	if branch, ok := strings.CutPrefix(p.head, "ref: "+branchPrefix); ok {
		return branch
	}
	return shortID(p.head)
}

func shortID(id string) string { return id[:min(len(id), shortIDLength)] }

// readSmall returns the text of a small regular file, and "" for anything else.
func readSmall(path string) string {
	data, _ := bounded.ReadFile(path, maxSmallFile)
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
		if top := registeredTop(gitDir); top != "" {
			tops[gitDir] = top
		}
	}
	return tops
}

// registeredTop returns where git believes that a worktree is, or "" if the git folder is not a worktree's.
func registeredTop(gitDir string) string {
	link := readSmall(filepath.Join(gitDir, "gitdir"))
	if link == "" {
		return ""
	}
	return filepath.Dir(resolve(gitDir, link))
}

// CheckoutsOf returns the top folders of the repository's checkouts that have a branch, also in a rebase.
// A folder may be missing. A main checkout that cannot be found is given as its git folder.
func (p Place) CheckoutsOf(ctx context.Context, branch string) (tops []string) {
	all := p.registered()
	git := Place{gitDir: p.commonDir}.gitFolderReader()
	// Git fails for what is not set.
	if bare, _ := git.run(ctx, "config", "--type=bool", "core.bare"); bare != "true" {
		all[p.commonDir] = strings.TrimSuffix(p.commonDir, "/.git")
		if top, _ := git.run(ctx, "config", "core.worktree"); top != "" { // A submodule has one.
			all[p.commonDir] = resolve(p.commonDir, top)
		}
	}
	for gitDir, top := range all {
		if there, ok := placeWith(top, gitDir); ok && there.Branch(ctx) == branch {
			tops = append(tops, truepath.Of(top))
		}
	}
	slices.Sort(tops)
	return tops
}
