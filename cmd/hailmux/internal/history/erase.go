package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/keeper"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/panes"
	"github.com/hailmux/hailmux/vault"
)

// eraseTimeout is how long a stalled server or run can delay an erasure, which is then tried again later.
const eraseTimeout = 10 * time.Second

// Forget implements the call [api.HistoryForget].
func (s *Service) Forget(ctx context.Context, ref api.SessionRef) (api.Forgotten, error) {
	var result api.Forgotten
	_, err := s.change(ctx, ref, func(v *vault.Vault) error {
		session, _ := v.ResumeInfo(ctx, vaultRef(ref)) // One that history does not know is named by its whole id.
		if err := v.Forget(ctx, vaultRef(ref)); err != nil {
			return err
		}
		err := s.finishErasing(ctx)
		result.Warnings = s.stillQuoting(ctx, cmp.Or(session.ID, ref.ID))
		return err
	})
	return result, err
}

// stillQuoting has a warning for each session that took over from an erased one, at any remove.
func (s *Service) stillQuoting(ctx context.Context, erased string) (warnings []string) {
	chain := []string{erased}
	for i := 0; i < len(chain); i++ {
		found, err := s.searchHere(ctx, api.Query{Text: `"` + api.ShowCommand(chain[i]) + `"`, Archived: true})
		if err != nil {
			return append(warnings, "a session that took over from it may still quote it, but history cannot be searched: "+err.Error())
		}
		for _, session := range found.Sessions {
			if !slices.Contains(chain, session.ID) {
				chain = append(chain, session.ID)
				warnings = append(warnings, "session "+session.ID+" still quotes it, also in hailmux's index and copies; forget or delete that one too")
			}
		}
	}
	return warnings
}

// Delete implements the call [api.HistoryDelete].
func (s *Service) Delete(ctx context.Context, p api.DeleteParams) (api.Deletion, error) {
	var result api.Deletion
	_, err := s.change(ctx, p.SessionRef, func(v *vault.Vault) error {
		plan, err := v.PlanDeletion(ctx, vaultRef(p.SessionRef))
		if err != nil {
			return err
		}
		if pane := runningPane(s.listPanes(ctx), plan.Agent, plan.ID); pane != "" {
			return api.Errorf(api.CodeRefused, "session %s is open in pane %s; close that first", plan.ID, pane)
		}
		result = api.Deletion{Session: plan.Session, Files: plan.Files}
		if !p.Confirmed {
			return nil
		}
		result.Warnings, err = v.Delete(ctx, plan, callerEnv(ctx))
		err = errors.Join(err, s.finishErasing(ctx))
		result.Warnings = append(result.Warnings, s.stillQuoting(ctx, plan.ID)...)
		return err
	})
	return result, err
}

// Withhold keeps an ephemeral session out of history, unless it began before since.
func (s *Service) Withhold(ctx context.Context, agent, session string, since time.Time) error {
	defer s.follower.announce()
	return s.Vault().Withhold(ctx, agent, session, since)
}

// finishErasing carries out in all of hailmux the erasures that the vault has noted.
func (s *Service) finishErasing(ctx context.Context) error {
	this, all := s.Dirs.Machines()
	err := s.Vault().FinishErasing(ctx, this, all, func(erasures []api.Erasure) error {
		ctx, cancel := context.WithTimeout(ctx, eraseTimeout)
		defer cancel()
		return errors.Join(s.eraseInPanes(ctx, erasures), s.EraseRuns(ctx, s.Dirs, s.Config().Agents, "", erasures))
	})
	if err != nil {
		// The code of its cause would mislead a caller, who may take not_found to be about the session.
		return fmt.Errorf("some text of a forgotten or deleted session is still stored, and will be erased at the next try: %s", err.Error())
	}
	return nil
}

// eraseInPanes asks the server, or if none runs changes its files.
func (s *Service) eraseInPanes(ctx context.Context, erasures []api.Erasure) error {
	server := s.Server
	if server == nil {
		server = rpc.DialerFor(s.Dirs.Socket(), nil)
	}
	_, err := api.Erase.Call(ctx, server, api.EraseParams{Sessions: erasures})
	switch api.CodeOf(err) {
	case api.CodeNoServer:
		return keeper.WhileStopped(s.Dirs, func() error { return panes.EraseStored(s.Dirs, erasures) })
	case api.CodeUnknownCall:
		return errors.New("the server is older than this hailmux; run `hailmux server restart`")
	}
	return err
}

// followHostErasure erases the run keys that this machine has of another's session.
func (s *Service) followHostErasure(ctx context.Context, event api.Event) {
	if event.Type != api.EventErased || event.Host == "" || event.SessionID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, eraseTimeout)
	defer cancel()
	if err := s.EraseRuns(ctx, s.Dirs, s.Config().Agents, event.Host, []api.Erasure{{Session: event.SessionID}}); err != nil {
		slog.Warn("a run key still has the answer of an erased session", "session", event.SessionID, "err", err)
	}
}
