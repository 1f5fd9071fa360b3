package store

import (
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// CheckNotNewer fails for either copy of a document that a newer hailmux wrote.
func CheckNotNewer(path string) error {
	ending := filepath.Ext(path)
	if ending != suffix && ending != goodSuffix {
		return nil
	}
	return versioned.File{Path: path, Version: Version}.CheckNotNewer()
}
