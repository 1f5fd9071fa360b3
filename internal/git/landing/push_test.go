package landing

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestTheRemotesDefaultBranchIsNeverProposed(t *testing.T) {
	r := newRepo(t)
	r.inWork("edit a 1 work; save; git remote add origin ../nowhere")
	propose := func() error {
		_, err := r.Propose(t.Context(), "")
		return err
	}
	r.must(propose())
	r.inWork("git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/work")
	r.refuses(api.CodeNoBase, `"work"`, propose)

	r.inWork("git symbolic-ref --delete refs/remotes/origin/HEAD; git remote rename origin fork")
	r.inWork("git symbolic-ref refs/remotes/fork/HEAD refs/remotes/fork/work")
	r.refuses(api.CodeRefused, "with no review", propose)
}
