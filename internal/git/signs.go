package git

import (
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/api"
)

// Signs lists the paths of which git makes, replaces or removes one whenever a
// checkout's standing changes. Work is what was last known of it.
func (p Place) Signs(branch string, work api.WorkStatus) []string {
	own := []string{"HEAD", "reftable/tables.list"}
	for _, mark := range progressMarks {
		own = append(own, mark.name)
	}
	shared := []string{"HEAD", "reftable/tables.list", "packed-refs"}
	// At other times the index is left out, since `git status` replaces it.
	if len(work.Unresolved) > 0 {
		own = append(own, "index")
	}
	for _, name := range []string{branch, p.recordedBase(), string(work.Base)} {
		if name != "" {
			shared = append(shared, branchPrefix+name)
		}
	}

	var paths []string
	if p.IsLinked() {
		paths = append(paths, filepath.Join(p.Top, ".git"))
	}
	for _, name := range own {
		paths = append(paths, filepath.Join(p.gitDir, name))
	}
	for _, name := range shared {
		paths = append(paths, filepath.Join(p.commonDir, name))
	}
	return paths
}

// Stamp sums up what is at some of a checkout's signs now.
func Stamp(paths []string) uint64 {
	sum := fnv.New64a()
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil, info.IsDir():
			fmt.Fprintln(sum, path, err == nil)
		case info.Size() > maxSmallFile:
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		default:
			fmt.Fprintln(sum, path, readSmall(path))
		}
	}
	return sum.Sum64()
}
