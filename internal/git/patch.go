package git

import (
	"context"
	"fmt"
	"strings"
)

// A patch is for reading on a screen, so it is cut to these.
const (
	maxPatchLines = 20000
	maxLineBytes  = 2000
)

// Patch is the diff of one file.
type Patch struct {
	Lines []Line `json:"lines"`
	Cut   bool   `json:"cut"` // the diff goes on past the limit
}

// Line is one line of a patch.
type Line struct {
	Kind   string `json:"kind"`   // "+", "-", " ", or "@" for the heading of a hunk
	Number int    `json:"number"` // in the old file for "-", otherwise in the new one
	Text   string `json:"text"`
}

// Diff returns the patch of a file that Changed listed for dir.
func Diff(ctx context.Context, dir string, file File) (Patch, error) {
	c, err := compare(ctx, dir)
	if err != nil {
		return Patch{}, err
	}
	var patch Patch
	if file.Status == untracked {
		text, _ := readNew(c.Top, file.Path)
		for line := range strings.Lines(text) {
			patch.add("+", len(patch.Lines)+1, line)
		}
		return patch, nil
	}
	paths := []string{file.Path}
	if file.From != "" {
		paths = append(paths, file.From)
	}
	text, err := c.run(ctx, c.diff([]string{"--patch"}, paths...)...)
	patch.Cut = len(text) >= maxOutput-1
	patch.parse(text)
	return patch, err
}

func (p *Patch) parse(text string) {
	var before, after int
	inHunk := false
	for line := range strings.Lines(text) {
		kind, rest := line[:1], line[1:]
		switch {
		case kind == "@":
			inHunk = true
			ranges, heading, _ := strings.Cut(strings.TrimPrefix(line, "@@ "), " @@")
			_, added, _ := strings.Cut(ranges, " ")
			_, _ = fmt.Sscanf(ranges, "-%d", &before)
			_, _ = fmt.Sscanf(added, "+%d", &after)
			p.add(kind, after, strings.TrimSpace(heading))
		case kind == "d": // "diff --git" opens another header
			inHunk = false
		case !inHunk:
		case kind == "+":
			p.add(kind, after, rest)
			after++
		case kind == "-":
			p.add(kind, before, rest)
			before++
		case kind == " " || kind == "\n":
			p.add(" ", after, rest)
			before++
			after++
		}
	}
}

func (p *Patch) add(kind string, number int, text string) {
	if len(p.Lines) == maxPatchLines {
		p.Cut = true
		return
	}
	text = strings.TrimRight(text, "\r\n")
	p.Lines = append(p.Lines, Line{kind, number, text[:min(len(text), maxLineBytes)]})
}
