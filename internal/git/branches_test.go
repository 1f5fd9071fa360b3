package git

import (
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func TestBranchesAreListedLocalOnesFirst(t *testing.T) {
	repo := repository(t)
	sh(t, repo, `git branch topic/a; git tag v1; git update-ref refs/remotes/origin/main HEAD
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main`)
	found, err := Branches(t.Context(), repo+"/src")
	equal(t, err, nil)
	equal(t, found, api.Branches{Current: "main", Names: []string{"main", "topic/a", "origin/main"}})
}
