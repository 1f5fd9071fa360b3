package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// A patch is for reading on a screen, so it is cut to these.
const (
	maxPatchLines = 20000
	maxLineBytes  = 2000
)

// diffFile returns the patch of a file that Changed listed for dir.
func diffFile(ctx context.Context, dir string, file api.ChangedFile) (api.Patch, error) {
	c, err := compare(ctx, dir)
	if err != nil {
		return api.Patch{}, err
	}
	var patch api.Patch
	if file.Status == untracked {
		text, _ := readUntracked(c.Top, file.Path)
		for line := range strings.Lines(text) {
			addLine(&patch, "+", len(patch.Lines)+1, line)
		}
		return patch, nil
	}
	paths := []string{file.Path}
	if file.From != "" {
		paths = append(paths, file.From)
	}
	text, err := c.run(ctx, c.diffArgs([]string{"--patch"}, paths...)...)
	patch.Cut = len(text) >= maxOutput-1
	parsePatch(&patch, text)
	return patch, err
}

// parsePatch numbers the lines of a patch. The patch may be cut off anywhere, which
// a library such as go-diff takes for an error that costs the whole file.
func parsePatch(p *api.Patch, text string) {
	var oldLine, newLine int
	inHunk := false
	for line := range strings.Lines(text) {
		kind := line[:1]
		rest := line[1:]
		switch {
		case kind == "@":
			inHunk = true
			ranges, heading, _ := strings.Cut(strings.TrimPrefix(line, "@@ "), " @@")
			_, added, _ := strings.Cut(ranges, " ")
			_, _ = fmt.Sscanf(ranges, "-%d", &oldLine)
			_, _ = fmt.Sscanf(added, "+%d", &newLine)
			addLine(p, kind, newLine, strings.TrimSpace(heading))
		case kind == "d": // "diff --git" opens another header.
			inHunk = false
		case !inHunk:
			continue
		case kind == "+":
			addLine(p, kind, newLine, rest)
			newLine++
		case kind == "-":
			addLine(p, kind, oldLine, rest)
			oldLine++
		case kind == " " || kind == "\n":
			addLine(p, " ", newLine, rest)
			oldLine++
			newLine++
		}
	}
}

func addLine(p *api.Patch, kind string, number int, text string) {
	if len(p.Lines) == maxPatchLines {
		p.Cut = true
		return
	}
	text = strings.TrimRight(text, "\r\n")
	p.Lines = append(p.Lines, api.PatchLine{Kind: kind, Number: number, Text: text[:min(len(text), maxLineBytes)]})
}
