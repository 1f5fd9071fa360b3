package history

import (
	"context"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/vault"
)

// Current returns a session with all that it has said so far, and whether a running agent has it open.
// Holder is its pane, if it has one, whose transcript may lie where history has not looked yet.
func (s *Service) Current(ctx context.Context, ref api.SessionRef, holder api.Pane) (session api.Session, inUse bool, err error) {
	s.learnRootOf(holder)
	if _, err := s.CatchUp(ctx, ref.ID); err != nil {
		return session, false, err
	}
	info, err := s.Vault().ResumeInfo(ctx, vault.Ref{Agent: ref.Agent, ID: ref.ID})
	if err != nil {
		return session, false, err
	}
	return s.withLastFolder(info.Session), info.InUse, nil
}
