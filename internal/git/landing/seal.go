package landing

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// commitForBase returns the commit that the base is to move to, which has the branch's
// files. It is empty if a squash would change nothing.
func (m *merge) commitForBase(ctx context.Context, b branch) (string, error) {
	if m.Squash {
		changes, err := changesBetween(ctx, m.git, b.baseTip, m.tip)
		if err != nil || len(changes) == 0 {
			return "", err
		}
		summary, err := m.Summary(ctx)
		if err != nil {
			return "", err
		}
		return m.seal(ctx, b, cmp.Or(m.Message, summary, mergeMessage(b.name, b.base)))
	}
	policy, err := m.git.Line(ctx, "config", "--type=bool-or-str", "--default=true", "--get", "merge.ff")
	if err != nil {
		return "", err
	}
	// Moving over a merge would make the base's own commits a side line of its history.
	merges, err := m.git.Line(ctx, "rev-list", "--merges", "--max-count=1", b.baseTip+".."+m.tip, "--")
	switch {
	case err != nil:
		return "", err
	case policy == "only" && m.tip != m.own:
		return "", api.Errorf(api.CodeRefused, "your git config allows no merge commit (merge.ff is only); squash, or rebase %q first", b.name)
	case policy == "only", policy != "false" && merges == "" && m.Message == "":
		return m.tip, nil
	}
	return m.seal(ctx, b, cmp.Or(m.Message, mergeMessage(b.name, b.base)))
}

// seal makes a commit on top of the base, which no branch has yet. Git runs on a
// stage with the branch's files, so hooks find those, and the tools installed beside them.
func (m *merge) seal(ctx context.Context, b branch, message string) (string, error) {
	s, err := m.openStage()
	if err != nil {
		return "", err
	}
	defer s.close()
	env := s.environ(m.top)
	onStage := m.git.Env(env...)
	if err := m.prepareSeal(ctx, s, b); err != nil {
		return "", err
	}
	hooks, err := m.baseHooks(ctx, b.base)
	if err != nil {
		return "", err
	}
	if !m.Squash {
		if err := m.runMergeHook(ctx, hooks, env); err != nil {
			return "", err
		}
	}
	// A git that tidies up in the background would outlast the stage.
	commit := gitAction(slices.Concat([]string{"-c", "core.hooksPath=" + hooks, "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, commitArgs)...)
	commit.env = env
	commit.input = message
	if err := m.act(ctx, commit); err != nil {
		return "", err
	}
	sealed, err := onStage.Line(ctx, "rev-parse", "--verify", "HEAD")
	if err != nil {
		return "", err
	}
	changes, err := changesBetween(ctx, m.git, m.tip, sealed)
	if len(changes) > 0 {
		return "", api.Errorf(api.CodeHookFailed, "a hook changed %q after the check, so nothing was merged; commit that and merge again", changes[0].path)
	}
	return sealed, err
}

// prepareSeal leaves the stage as git leaves a checkout of the base, just before it commits a merge.
func (m *merge) prepareSeal(ctx context.Context, s stage, b branch) error {
	if err := s.startAt(ctx, m.Checkout, m.git.Env(s.environ(m.top)...), b.baseTip); err != nil {
		return err
	}
	if err := m.copyIndex(s.path("index")); err != nil {
		return err
	}
	// The other half of a split index would not be found from the stage.
	onCopy := m.git.Env("GIT_INDEX_FILE=" + s.path("index")).Config("core.splitIndex=false")
	if _, err := onCopy.Line(ctx, "update-index", "--no-split-index"); err != nil {
		return err
	}
	if m.Squash {
		return nil
	}
	return errors.Join(
		os.WriteFile(s.path("MERGE_HEAD"), []byte(m.own+"\n"), 0o600),
		os.WriteFile(s.path("MERGE_MODE"), []byte("no-ff"), 0o600),
		os.WriteFile(s.path("MERGE_MSG"), nil, 0o600),
	)
}

// baseHooks returns the folder of the hooks that a commit in the base's checkout would run.
// A relative core.hooksPath may name one that a worktree lacks, or that its agent has changed.
func (m *merge) baseHooks(ctx context.Context, base string) (string, error) {
	there, err := m.baseCheckout(ctx, base)
	if err != nil {
		return "", err
	}
	there = cmp.Or(there, m.Checkout)
	return git.As(there.top, there.env).Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// runMergeHook runs the one hook of a merge that `git commit` leaves out.
func (m *merge) runMergeHook(ctx context.Context, hooks string, env []string) error {
	const name = "pre-merge-commit"
	hook := filepath.Join(hooks, name)
	if unix.Access(hook, unix.X_OK) != nil {
		return nil
	}
	err := m.act(ctx, action{script: `"$1"; exit`, args: []string{hook}, env: env})
	if refusal, ok := errors.AsType[gitError](err); ok {
		return errHook(name, refusal.said)
	}
	return err
}
