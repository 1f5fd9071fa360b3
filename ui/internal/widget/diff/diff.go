// Package diff draws the patch of one file. It takes text unfiltered, and shows
// control codes as symbols.
//
//	diff.go       the lines, and the blocks in which they get their colours
//	syntax.go     a block's syntax, by the rules in languages.go
//	words.go      the words that differ between a removed line and its successor
//	wrap.go       a line as rows of the screen
//	paint.go      a row in the theme's colours
//
// Any row can be drawn at once, at a cost that does not depend on the rest of
// the patch. Colours take longer, so the owner has [Diff.Colour] work them out
// away from Update, for the blocks that are on show.
package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// The kinds of a patch's line.
const (
	Heading = "@"
	Added   = "+"
	Removed = "-"
)

// A block ends at a declaration once it has minBlockLines, and anywhere at the two limits.
const (
	minBlockLines = 60
	maxBlockLines = 200
	maxBlockBytes = 16 << 10
)

// Diff is a patch made ready for drawing.
type Diff struct {
	Lines []api.PatchLine // never changed

	language *language   // nil if the file's name tells none
	digits   int         // of the highest line number, or 0 if the lines have none
	partners map[int]int // from a removed line to the one that replaces it, and back
	starts   []int       // the first line of each block, and then the number of lines

	looks [][]look // for each byte of each line's text; nil until its block has colours
}

// New prepares a file's patch. It goes through every line, so call it away from Update.
func New(path string, lines []api.PatchLine) *Diff {
	digits := 0
	for _, line := range lines {
		if line.Number > 0 {
			digits = max(digits, len(strconv.Itoa(line.Number)), 3)
		}
	}
	return &Diff{
		Lines:    lines,
		language: languageOf(path),
		digits:   digits,
		partners: pairLines(lines),
		starts:   blockStarts(lines),
		looks:    make([][]look, len(lines)),
	}
}

// text returns a line as it is shown.
func (d *Diff) text(line int) string {
	text := strings.ReplaceAll(plain.Text(d.Lines[line].Text), "\n", "␊")
	if d.Lines[line].Cut {
		text += " [too long: the rest of this line is not shown]"
	}
	return strings.ReplaceAll(text, "\t", "    ")
}

// blockStarts cuts where a comment or a string is least likely to go on, since
// each block is read without those before it.
func blockStarts(lines []api.PatchLine) []int {
	var starts []int
	var count, size int
	for i, line := range lines {
		isFull := count == maxBlockLines || size >= maxBlockBytes
		mayEnd := count >= minBlockLines && lines[i-1].Text == "" && isUnindented(line.Text)
		if i == 0 || line.Kind == Heading || isFull || mayEnd {
			starts = append(starts, i)
			count = 0
			size = 0
		}
		count++
		size += len(line.Text)
	}
	return append(starts, len(lines))
}

func isUnindented(text string) bool { return text != "" && text[0] != ' ' && text[0] != '\t' }

// A Block is some lines that get their colours together.
type Block struct{ first, end int }

// Uncoloured returns a block that lacks its colours and lies within a screen of that size
// from a line, if there is one. The line's own block comes first.
func (d *Diff) Uncoloured(line, width, height int) (block Block, found bool) {
	for _, step := range []int{1, -1} {
		rows := 0
		for near := max(line, 0); 0 <= near && near < len(d.Lines) && rows <= height; near += step {
			if d.looks[near] == nil {
				next, _ := slices.BinarySearch(d.starts, near+1)
				return Block{d.starts[next-1], d.starts[next]}, true
			}
			if near != line {
				rows += 1 + len(d.Lines[near].Text)/max(4*width, 1) // A column takes up to four bytes.
			}
		}
	}
	return Block{}, false
}

// Colours are those of one block.
type Colours struct {
	first int
	looks [][]look
}

// Colour works out a block's colours. It changes nothing, so it may run while the diff is drawn.
func (d *Diff) Colour(block Block) Colours {
	lines := d.Lines[block.first:block.end]
	texts := make([]string, len(lines))
	looks := make([][]look, len(lines))
	for i := range lines {
		texts[i] = d.text(block.first + i)
		looks[i] = make([]look, len(texts[i]))
	}
	if d.language != nil {
		d.language.markSyntax(lines, texts, looks)
	}
	for i := range lines {
		if partner, found := d.partners[block.first+i]; found {
			markWords(texts[i], d.text(partner), looks[i])
		}
	}
	return Colours{first: block.first, looks: looks}
}

// Keep has the diff drawn with those colours from now on.
func (d *Diff) Keep(colours Colours) { copy(d.looks[colours.first:], colours.looks) }

// Inherit keeps the colours of a diff that was the start of this one. Its last block was cut short, and is left out.
func (d *Diff) Inherit(start *Diff) {
	lastBlock := start.starts[max(len(start.starts)-2, 0)]
	copy(d.looks, start.looks[:lastBlock])
}
