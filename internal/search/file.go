package search

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/home"
)

// addFile adds the value of a filter file:PATH.
func (q *Parsed) addFile(path string) {
	path = filepath.Clean(home.ExpandTilde(path, os.Getenv("HOME")))
	for strings.HasPrefix(path, "../") { // The sessions' folders differ, so only the names can count.
		path = path[len("../"):]
	}
	if path != "." {
		q.files = append(q.files, strings.ToLower(path))
	}
}

// AdmitsChanges reports whether a session has changed every file that the query names.
func (q *Parsed) AdmitsChanges(hasChanged func(matches func(path string) bool) bool) bool {
	for _, wanted := range q.files {
		if !hasChanged(func(path string) bool { return q.namesFile(wanted, strings.ToLower(path)) }) {
			return false
		}
	}
	return true
}

// namesFile reports whether wanted is whole names in a row of a path, from its start
// if it is absolute. The last may lack its extension, or still be unfinished.
func (q *Parsed) namesFile(wanted, path string) bool {
	for {
		rest, begins := strings.CutPrefix(path, wanted)
		endsName := rest == "" || rest[0] == '/' || rest[0] == '.' && filepath.Ext(wanted) == ""
		if begins && (endsName || q.Typing) {
			return true
		}
		var hasMore bool
		if _, path, hasMore = strings.Cut(path, "/"); !hasMore {
			return false
		}
	}
}
