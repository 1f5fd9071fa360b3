package review

import (
	"fmt"
	"math"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/ui/internal/widget/diff"
)

// placeComments returns a file's comments by the line of its patch that each follows.
func placeComments(all []api.Comment, file api.ChangedFile, patch []api.PatchLine) map[int][]api.Comment {
	placed := map[int][]api.Comment{}
	for _, comment := range all {
		if comment.Path == file.Path {
			line := placeComment(comment, file, patch)
			placed[line] = append(placed[line], comment)
		}
	}
	return placed
}

func placeComment(comment api.Comment, file api.ChangedFile, patch []api.PatchLine) int {
	// Another scope removes other lines, so the second try goes by those that stay.
	staying := withoutRemoved(comment.Lines)
	for _, lines := range [][]api.PatchLine{comment.Lines, staying} {
		last, found := findLines(patch, lines, len(lines) == len(staying))
		if !found {
			continue
		}
		// In the same version of the file, the same text at another number is another line.
		wanted := lines[len(lines)-1]
		mayHaveMoved := comment.Version != file.After.ID || isRemoved(wanted)
		if mayHaveMoved || patch[last].Number == wanted.Number {
			return last
		}
	}
	return aboveFile
}

func isRemoved(line api.PatchLine) bool { return line.Kind == diff.Removed }

func withoutRemoved(lines []api.PatchLine) []api.PatchLine {
	return slices.DeleteFunc(slices.Clone(lines), isRemoved)
}

// findLines returns the index of the last of some lines, where they follow one
// another in a patch. Of several such places, it takes the nearest to where they were.
func findLines(patch, lines []api.PatchLine, skipRemoved bool) (last int, found bool) {
	if len(lines) == 0 {
		return 0, false
	}
	wanted := lines[len(lines)-1]
	nearest := math.MaxInt
	for i, line := range patch {
		away := distance(line.Number, wanted.Number)
		if away < nearest && isSameLine(line, wanted) && endsWith(patch[:i+1], lines, skipRemoved) {
			nearest = away
			last = i
			found = true
		}
	}
	return last, found
}

func endsWith(patch, lines []api.PatchLine, skipRemoved bool) bool {
	left := len(lines)
	for _, line := range slices.Backward(patch) {
		switch {
		case left == 0:
			return true
		case line.Kind == diff.Heading, skipRemoved && isRemoved(line):
		case isSameLine(line, lines[left-1]):
			left--
		default:
			return false
		}
	}
	return left == 0
}

// isSameLine holds for a line that is added in one scope and unchanged in another.
func isSameLine(a, b api.PatchLine) bool {
	return a.Text == b.Text && isRemoved(a) == isRemoved(b) && (a.Kind == diff.Heading) == (b.Kind == diff.Heading)
}

func nearestNumber(patch []api.PatchLine, number int) (index int) {
	for i, line := range patch {
		if distance(line.Number, number) <= distance(patch[index].Number, number) {
			index = i
		}
	}
	return index
}

func distance(a, b int) int { return max(a-b, b-a) }

// nameLines says which lines a comment is about, by their numbers in the later file if any is in it.
func nameLines(lines []api.PatchLine) string {
	if len(lines) == 0 {
		return "the file"
	}
	noun := "removed line"
	if staying := withoutRemoved(lines); len(staying) > 0 {
		noun = "line"
		lines = staying
	}
	if len(lines) == 1 {
		return fmt.Sprintf("%s %d", noun, lines[0].Number)
	}
	return fmt.Sprintf("%ss %d-%d", noun, lines[0].Number, lines[len(lines)-1].Number)
}

// commentNote says what a comment is about, unless that is just the line above it.
func commentNote(comment api.Comment, follows int) string {
	switch {
	case follows == aboveFile && len(comment.Lines) > 0:
		return "On " + nameLines(comment.Lines) + ", not in this diff: " + plain.Line(comment.Lines[0].Text)
	case len(comment.Lines) == 1:
		return ""
	}
	return "On " + nameLines(comment.Lines)
}
