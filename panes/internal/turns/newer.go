package turns

import (
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// CheckNotNewer fails for a journal that a newer hailmux wrote.
func CheckNotNewer(path string) error {
	if filepath.Ext(path) != "" { // It is half written, or was set aside.
		return nil
	}
	return versioned.File{Path: path, Version: journalVersion}.CheckNotNewer()
}
