package git

import (
	"context"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

const maxBranches = 10_000

// Branches lists what a worktree of the repository around dir can start from.
func Branches(ctx context.Context, dir string) (api.Branches, error) {
	place, ok := Locate(dir)
	if !ok {
		return api.Branches{}, errNoRepository
	}
	found := api.Branches{Current: place.Branch(ctx), Names: []string{}}
	for _, prefix := range []string{branchPrefix, "refs/remotes/"} {
		out, err := askedReader(place.Top).run(ctx, "for-each-ref", "--sort=-committerdate", "--count="+strconv.Itoa(maxBranches),
			"--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", prefix)
		if err != nil {
			return api.Branches{}, err
		}
		found.Names = append(found.Names, strings.Fields(out)...)
	}
	return found, nil
}
