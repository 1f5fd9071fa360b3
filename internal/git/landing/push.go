package landing

import (
	"context"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// Proposal is a branch that can be pushed for a pull request.
type Proposal struct {
	Branch string
	Base   string
	Remote string
	// uncommitted is set if there are files to commit first.
	uncommitted bool
}

// Propose changes nothing, and says why the branch cannot be pushed, if it cannot.
// Files that are not committed need a message.
func (c *Checkout) Propose(ctx context.Context, message string) (Proposal, error) {
	edits, err := c.settledEdits(ctx)
	if err != nil {
		return Proposal{}, err
	}
	b, err := c.readBranch(ctx)
	switch {
	case err != nil:
		return Proposal{}, err
	case len(edits) > 0 && strings.TrimSpace(message) == "":
		return Proposal{}, errUncommitted(pathsOf(edits, anyEdit))
	case len(edits) == 0 && b.ahead == 0:
		return Proposal{}, api.Errorf(api.CodeRefused, "%q has no commit that %q lacks", b.name, b.base)
	}
	remote, err := c.Remote(ctx, b.name)
	if err != nil {
		return Proposal{}, err
	}
	if c.isTrunk(ctx, remote, b.name) {
		return Proposal{}, api.Errorf(api.CodeRefused, "pushing %q would publish the work with no review; put it on a branch of its own", b.name)
	}
	return Proposal{Branch: b.name, Base: b.base, Remote: remote, uncommitted: len(edits) > 0}, nil
}

// isTrunk reports whether a branch is the remote's default one, or has a usual name for that.
func (c *Checkout) isTrunk(ctx context.Context, remote, branch string) bool {
	tracking := "refs/remotes/" + remote + "/"
	head, _ := c.git.Line(ctx, "symbolic-ref", "--quiet", tracking+"HEAD") // Only a clone is sure to know it.
	return head == tracking+branch || branch == "main" || branch == "master"
}

// Remote returns the one that git would push a branch to.
func (c *Checkout) Remote(ctx context.Context, branch string) (string, error) {
	listed, err := c.git.Line(ctx, "remote")
	if err != nil {
		return "", err
	}
	remotes := strings.Fields(listed)
	for _, key := range []string{"branch." + branch + ".pushRemote", "remote.pushDefault", "branch." + branch + ".remote"} {
		if name, err := c.setting(ctx, key); err != nil || slices.Contains(remotes, name) {
			return name, err
		}
	}
	switch {
	case slices.Contains(remotes, "origin"):
		return "origin", nil
	case len(remotes) == 1:
		return remotes[0], nil
	case len(remotes) == 0:
		return "", api.Errorf(api.CodeRefused, "this repository has no remote to push to")
	}
	return "", api.Errorf(api.CodeRefused, "this repository has several remotes; name the one to push to in git's remote.pushDefault")
}

// Push commits what is left, and pushes that one branch under its own name, never by force.
// It returns the commit.
func (c *Checkout) Push(ctx context.Context, p Proposal, message string) (string, error) {
	if p.uncommitted {
		if _, err := c.Commit(ctx, message); err != nil {
			return "", err
		}
	}
	ref := branchPrefix + p.Branch
	if err := c.act(ctx, gitAction("push", "--quiet", "--set-upstream", "--", p.Remote, ref+":"+ref)); err != nil {
		return "", err
	}
	return c.resolve(ctx, ref)
}

// Environ returns the environment for another program that runs git here.
func (c *Checkout) Environ() []string { return c.env }
