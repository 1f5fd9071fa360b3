package landing

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// commitArgs take the message from the input, and keep its lines that start with "#".
var commitArgs = []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}

// Commit commits all that is not ignored, and returns the commit, or "" if there was
// nothing. It also concludes a merge whose conflicts are resolved.
func (c *Checkout) Commit(ctx context.Context, message string) (string, error) {
	s, err := c.openStage()
	if err != nil {
		return "", err
	}
	defer s.close()
	commit, err := c.commit(ctx, message, s.path("saved"))
	wasStopped := ctx.Err() != nil || errors.Is(err, errTooSlow)
	if commit != "" && wasStopped { // Git was stopped in a hook that comes after the commit.
		return commit, nil
	}
	if err != nil {
		return "", err
	}
	return commit, nil
}

// commit leaves the index as it was if it fails, and otherwise a copy of that in savedIndex.
// A commit that it returns beside a failure was made meanwhile, and may be somebody else's.
func (c *Checkout) commit(ctx context.Context, message, savedIndex string) (string, error) {
	if strings.TrimSpace(message) == "" {
		return "", api.Errorf(api.CodeUsage, "a commit needs a message")
	}
	command := c.inProgress(ctx)
	if command != "" && command != "merge" {
		return "", c.errUnfinished(command)
	}
	edits, err := c.resolvedEdits(ctx)
	if err != nil {
		return "", err
	}
	if len(edits) == 0 && command == "" {
		return "", nil
	}
	if err := checkCommittable(edits); err != nil {
		return "", err
	}
	if _, err := c.Branch(ctx); err != nil {
		return "", err
	}
	if err := c.copyIndex(savedIndex); err != nil {
		return "", err
	}
	before, _ := c.resolve(ctx, "HEAD") // A new repository has no commit.
	if err := c.act(ctx, gitAction("add", "--all")); err != nil {
		return "", err
	}
	commit := gitAction(commitArgs...)
	commit.input = message
	failure := c.act(ctx, commit)

	after, err := c.resolve(context.WithoutCancel(ctx), "HEAD")
	if failure == nil {
		return after, err
	}
	if err == nil && after != before { // The saved index belongs to the commit before.
		return after, failure
	}
	if err := c.restoreIndex(savedIndex); err != nil {
		return "", fmt.Errorf("%w\nThe files stay staged: %w", failure, err)
	}
	return "", failure
}

// checkCommittable refuses what git would commit as a link to a commit that nobody else has.
func checkCommittable(edits []edit) error {
	if inner := pathsOf(edits, edit.isRepository); len(inner) > 0 {
		return api.Errorf(api.CodeRefused, "%s is a repository of its own; have git ignore it, or make it a submodule", plain.List(inner))
	}
	return nil
}
