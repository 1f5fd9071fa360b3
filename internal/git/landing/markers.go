package landing

import (
	"context"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// markerReport follows a path and a line number in the output of `git diff --check`. Git does not translate it.
const markerReport = ": leftover conflict marker\n"

// addedMarkers lists the files to which a tree adds conflict markers. Git takes
// a conflict for resolved once its file is added, whatever the file holds.
func addedMarkers(ctx context.Context, git git.Plumbing, from, to string) ([]string, error) {
	// Only files with a conflict's first or last line are checked, since its middle line may also underline a heading.
	report, failure := git.Output(ctx, "diff-tree", "-r", "--find-renames", "--check", "-G^(<<<<<<<|>>>>>>>)", from, to, "--")
	if report == "" { // Git also fails when it has found something.
		return nil, failure
	}
	var paths []string
	for line := range strings.Lines(report) {
		place, isMarker := strings.CutSuffix(line, markerReport)
		if colon := strings.LastIndexByte(place, ':'); isMarker && colon >= 0 {
			paths = append(paths, place[:colon])
		}
	}
	return slices.Compact(paths), ctx.Err()
}

func errMarkers(paths []string) error {
	return api.Errorf(api.CodeMarkers, "conflict markers are left in %s; remove them first. "+
		"If they belong there, give the file conflict-marker-size=32 in .gitattributes", plain.List(paths))
}
