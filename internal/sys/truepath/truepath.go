// Package truepath gives a folder one name, however it was typed. A link can
// lead to it, as /tmp leads to /private/tmp on macOS, and a disk there usually
// takes ~/code and ~/Code for the same.
package truepath

import (
	"os"
	"path/filepath"
	"strings"
)

// Of returns the absolute path that a process in dir would report as its folder.
// The part of dir that does not exist stays as it was typed, so a folder keeps
// its name after it is removed. The empty path stays empty.
func Of(dir string) string {
	if dir == "" {
		return ""
	}
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	return resolve(dir, askSystem)
}

// Same reports whether two paths name one folder.
func Same(a, b string) bool { return a == b || Of(a) == Of(b) }

// Within reports whether path is the folder, or lies below it. It compares
// the two as they are written, and asks no disk, so they may be another host's.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return ok && path != "" && (rest == "" || rest[0] == '/')
}

// Exists reports whether anything has that name, even a link that leads nowhere.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func resolve(dir string, ask func(string) (string, error)) string {
	if found, err := ask(dir); err == nil {
		return found
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return dir
	}
	return filepath.Join(resolve(parent, ask), filepath.Base(dir))
}
