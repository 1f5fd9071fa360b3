package vault

import (
	"context"
	"fmt"
	"os"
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
	relative, _ := filepath.Rel(root.Dir, tree.Original(s.last().Path)) // It was found below the root.
	source, _ := root.Identify(relative)
	return ResumeInfo{Session: s.public(), Root: root.Dir, InUse: root.HasOpen(s.ID), Caveat: source.Caveat}, nil
}

// Restore puts back the kept copies of a session's files, and of those that it
// builds on. If no agent has the session open, a transcript that began anew
// gets its earlier part back too. No file loses a byte.
func (v *Vault) Restore(ctx context.Context, ref Ref, isOpen bool) error {
	s, err := v.resolveWithEarlierParts(ctx, ref)
	if err != nil {
		return err
	}
	var done []string
	for _, f := range s.allFiles() {
		path := tree.Original(f.Path)
		if !f.Kept || slices.Contains(done, path) {
			continue
		}
		done = append(done, path)
		if err := v.putBack(ctx, s, f, isOpen); err != nil {
			return fmt.Errorf("cannot put the kept transcript back at %s: %w", path, err)
		}
	}
	if last := s.last(); last.root.Mend != nil {
		return last.root.Mend(tree.Original(last.Path), s.ID)
	}
	return nil
}

// resolveWithEarlierParts also finds a part whose transcript began anew since the last [Vault.Keep].
func (v *Vault) resolveWithEarlierParts(ctx context.Context, ref Ref) (*session, error) {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	live, _ := s.last().root.Find(s.last().Path)
	if live == nil {
		return s, nil
	}
	_, _ = v.copies.Protect(live) // After a failure, the copy is as it was.
	// The indexer may have set the part aside just now, and not have indexed it yet.
	if !v.copies.HasEarlierPart(live.Path) {
		return s, nil
	}
	if _, err := v.Sync(ctx, SyncOptions{Quick: v.options.Quick, First: s.ID}); err != nil {
		return nil, err
	}
	return v.resolve(ctx, ref)
}

// putBack restores the transcript that a kept file is a copy of, or a part of.
func (v *Vault) putBack(ctx context.Context, s *session, f file, isOpen bool) error {
	path := tree.Original(f.Path)
	var parts []string
	for _, p := range s.chain {
		if tree.Original(p.Path) == path {
			parts = append(parts, p.Stored)
		}
	}
	switch {
	case len(parts) == 0:
		return tree.Restore(f.Stored, path)
	case len(parts) == 1:
		return tree.Restore(parts[0], path)
	case isOpen || f.root.HasOpen(s.ID):
		return nil
	}
	unlock, err := v.lockCopies(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Lstat(path); err == nil && parts[len(parts)-1] != path {
		return nil // There is a file that the parts do not end with, and joining them would replace it.
	}
	return v.copies.Join(path, parts)
}
