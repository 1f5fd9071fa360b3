package home

import (
	"path/filepath"
	"strings"
)

// ExpandTilde replaces "~", alone or before a slash, with the user's home folder.
// That folder is a parameter because a client's may differ from the server's.
// If it is empty, the path stays as it is.
func ExpandTilde(path, userHome string) string {
	if userHome == "" || (path != "~" && !strings.HasPrefix(path, "~/")) {
		return path
	}
	return filepath.Join(userHome, path[1:])
}
