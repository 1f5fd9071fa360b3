package store

import (
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// CheckNotNewer fails for either copy of a document that a newer hailmux wrote.
func CheckNotNewer(path string) error {
	ending := filepath.Ext(path)
	if ending != suffix && ending != goodSuffix {
		return nil
	}
	file := versioned.File{Path: path, Version: PaneVersion}
	switch strings.TrimSuffix(filepath.Base(path), ending) {
	case WorkspaceName:
		file.Version = WorkspaceVersion
	case ClosedName:
		file.Version = ClosedVersion
	}
	return file.CheckNotNewer()
}
