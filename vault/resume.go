package vault

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// Standing is a session with what its agent needs to continue it.
type Standing struct {
	api.Session
	// Root is the agent's folder that holds the session.
	Root string
	// InUse is set if a running agent has the session open.
	InUse bool
	// Caveat is what a person should know before resuming it.
	Caveat string
}

// Stand returns a session's standing.
func (v *Vault) Stand(ctx context.Context, ref Ref) (Standing, error) {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return Standing{}, err
	}
	root := s.last().root
	relative, _ := filepath.Rel(root.Dir, s.last().Path) // it was found below
	source, _ := root.Identify(relative)
	return Standing{s.public(), root.Dir, root.InUse != nil && root.InUse(root.Dir, s.ID), source.Caveat}, nil
}

// Restore puts back the kept copies of a session's files, and of those that it
// builds on. It never replaces a file.
func (v *Vault) Restore(ctx context.Context, ref Ref) error {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return err
	}
	files := slices.Clone(s.files)
	for _, p := range s.line {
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
