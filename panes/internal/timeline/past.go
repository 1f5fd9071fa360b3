package timeline

import (
	"context"
	"errors"
	"fmt"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// Past is a checkout as it was when a turn began.
type Past struct {
	git.Past
	Top string
	// Uncopied are the paths that its snapshot does not hold, though they are not ignored.
	Uncopied []string
}

// Before finds the files at the start of a pane's turn, in whichever checkout it
// began. If there are none, the error says why in a clause.
func (s *Set) Before(ctx context.Context, pane, id string) (Past, error) {
	var first *turn // A turn that moves has a start in each checkout.
	var owner *Timeline
	for _, t := range s.all() {
		// A checkout whose ledger cannot be read is passed over.
		found, _ := ask(ctx, t, func(context.Context) (*turn, error) { return t.copyOfTurn(pane, id), nil })
		if err := ctx.Err(); err != nil {
			return Past{}, err
		}
		if found != nil && (first == nil || found.StartedAt.Before(first.StartedAt)) {
			first = found
			owner = t
		}
	}
	switch {
	case first == nil:
		return Past{}, errors.New("it ran outside a git checkout, or its snapshot has expired")
	case first.Start == "":
		return Past{}, fmt.Errorf("its snapshot failed: %s", first.Failure)
	case first.LateStart:
		return Past{}, errors.New("its snapshot came late, and may hold some of the turn's own edits")
	case first.Head == "":
		return Past{}, errors.New("the repository had no commit yet, and a worktree needs one")
	}
	return ask(ctx, owner, func(ctx context.Context) (Past, error) { return owner.pastOf(ctx, first) })
}

func (t *Timeline) copyOfTurn(pane, id string) *turn {
	log := t.ledger.Panes[pane]
	if log == nil || log.find(id) == nil {
		return nil
	}
	return new(*log.find(id))
}

func (t *Timeline) pastOf(ctx context.Context, begun *turn) (Past, error) {
	start, err := t.store.Load(ctx, begun.Start)
	if err != nil {
		return Past{}, err
	}
	if _, err := git.In(t.top).Line(ctx, "rev-parse", "--verify", "--quiet", begun.Head+"^{commit}"); err != nil {
		return Past{}, fmt.Errorf("the checkout %s, or the commit that it had then, is gone", t.top)
	}
	fill := func(ctx context.Context, worktree string) error {
		// The caller removes the worktree after a failure, so it must not leave while files are written.
		_, err := ask(context.WithoutCancel(ctx), t, func(ctx context.Context) (api.Nothing, error) {
			return api.Nothing{}, t.store.CopyTo(ctx, start, begun.Head, worktree)
		})
		return err
	}
	return Past{Past: git.Past{Commit: begun.Head, Fill: fill}, Top: t.top, Uncopied: start.Uncopied()}, nil
}
