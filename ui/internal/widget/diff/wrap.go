package diff

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// A Row is as much of a line as fits across the screen.
type Row struct {
	line       int
	text       string // of the whole line
	start, end int    // the row's bytes in it
	indent     int    // the columns before a row that continues its line
}

// Gutter is how many columns the line's number and its sign take.
func (d *Diff) Gutter() int { return d.digits + len(" + ") }

// Rows wraps a line, between words where it can, to a width that includes the gutter.
// The rows after the first hang below the line's indentation. No character is left out.
func (d *Diff) Rows(line, width int) []Row {
	text := d.text(line)
	if d.Lines[line].Kind == Heading {
		return []Row{{line: line, text: text, end: len(text)}}
	}
	room := max(width-d.Gutter(), 2)
	hang := min(len(text)-len(strings.TrimLeft(text, " ")), room/3)
	var rows []Row
	row := Row{line: line, text: text}
	for {
		row.end = row.start + fittingLength(text[row.start:], room-row.indent)
		rows = append(rows, row)
		if row.end == len(text) {
			return rows
		}
		row.start = row.end
		row.indent = hang
	}
}

// fittingLength returns how many bytes of text go on a row. It breaks after a space
// or, in a run without any, after punctuation, unless that leaves the row half empty.
func fittingLength(text string, width int) int {
	var used, length, afterSpace, afterPunctuation int
	for length < len(text) {
		size, columns := firstCharacter(text[length:])
		if used+columns > width && length > 0 {
			break
		}
		first := text[length]
		used += columns
		length += size
		switch {
		case used <= width/2:
		case first == ' ':
			afterSpace = length
		case strings.IndexByte(",;.:/([{-=&|", first) >= 0:
			afterPunctuation = length
		}
	}
	if length == len(text) {
		return length
	}
	return cmp.Or(afterSpace, afterPunctuation, length)
}

// firstCharacter returns the bytes and the columns of the grapheme that text starts with.
func firstCharacter(text string) (size, columns int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return 1, 1
	}
	character, columns := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return len(character), columns
}
