package vault

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// ResumeInfo is a session with what its agent needs to continue it.
type ResumeInfo struct {
	api.Session
	// Root is the agent's folder that holds the session.
	Root string
	// InUse is set if a running agent has the session open.
	InUse bool
	// Caveat is what a person should know before resuming it.
	Caveat string
}

// ResumeInfo returns what is needed to resume a session.
func (v *Vault) ResumeInfo(ctx context.Context, ref Ref) (ResumeInfo, error) {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return ResumeInfo{}, err
	}
	root := s.last().root
	relative, _ := filepath.Rel(root.Dir, s.last().Path) // It was found below the root.
	source, _ := root.Identify(relative)
	inUse := root.InUse != nil && root.InUse(root.Dir, s.ID)
	return ResumeInfo{Session: s.public(), Root: root.Dir, InUse: inUse, Caveat: source.Caveat}, nil
}

// Restore puts back the kept copies of a session's files, and of those that it
// builds on. It never replaces a file.
func (v *Vault) Restore(ctx context.Context, ref Ref) error {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return err
	}
	files := slices.Clone(s.files)
	for _, p := range s.chain {
		files = append(files, p.file)
	}
	for _, f := range files {
		if !f.Kept {
			continue
		}
		if err := tree.Restore(f.Stored, f.Path); err != nil {
			return fmt.Errorf("cannot put the kept transcript back at %s: %w", f.Path, err)
		}
	}
	return nil
}
