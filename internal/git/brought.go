package git

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Head returns the commit that is checked out at top, or "" if there is none or git cannot tell.
func Head(ctx context.Context, top string) string {
	id, _ := askedReader(top).headCommit(ctx)
	return id
}

// BroughtInCommits reports whether a checkout that was at a commit at a time has since taken
// in commits that it did not make, as by a merge, a pull or a rebase, even an unfinished one.
// Such a commit is older than that time, or another branch has it too.
func BroughtInCommits(ctx context.Context, top, from string, at time.Time) (bool, error) {
	git := askedReader(top)
	gained := []string{"rev-list", "--count", "--ignore-missing", "HEAD", "MERGE_HEAD", "^" + from}
	all, err := git.run(ctx, append(gained, "--")...)
	if err != nil || all == "0" {
		return false, err
	}
	place, _ := Locate(top)
	onlyOwn := []string{fmt.Sprint("--max-age=", at.Unix()), "--not", "--exclude=" + place.Branch(ctx), "--branches", "--"}
	own, err := git.run(ctx, slices.Concat(gained, onlyOwn)...)
	return err == nil && own != all, err
}
