package widget

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// TextArea shows a [Field] on as many rows as its text needs, wrapped between words.
type TextArea struct {
	Field *Field

	width int // of the last picture
	top   int // where the first row on show begins in the text
}

// A row is a part of the text, without its line break.
type row struct{ start, end int }

// Draw returns at most height styled lines of exactly width, scrolled to keep
// the cursor in view. It also returns where that is, and whether any text is out of view.
func (a *TextArea) Draw(s *Styles, width, height int) (lines []string, cursor image.Point, isCut bool) {
	a.width = width
	text := a.Field.Value()
	if text == "" {
		line, _ := a.Field.Draw(s, width)
		return []string{line}, image.Point{}, false
	}
	rows := a.rows(text)
	current := rowAt(rows, len(a.Field.before))
	height = Clamp(height, 1, len(rows))
	first := Clamp(min(rowAt(rows, a.top), len(rows)-height), max(current-height+1, 0), current)
	shown := rows[first : first+height]
	a.top = shown[0].start

	for _, r := range shown {
		lines = append(lines, s.Fit(s.Text.Render(untabbed(text[r.start:r.end])), width))
	}
	cursor = image.Pt(a.column(rows[current]), current-first)
	return lines, cursor, a.top > 0 || shown[height-1].end < len(text)
}

// Move moves the cursor up or down by rows. It reports false if there is no such row.
func (a *TextArea) Move(by int) bool {
	rows := a.rows(a.Field.Value())
	current := rowAt(rows, len(a.Field.before))
	if current+by < 0 || current+by >= len(rows) {
		return false
	}
	a.place(rows, current+by, a.column(rows[current]))
	return true
}

// MoveAlong puts the cursor at a column of its row, or at the row's end.
func (a *TextArea) MoveAlong(column int) {
	rows := a.rows(a.Field.Value())
	a.place(rows, rowAt(rows, len(a.Field.before)), column)
}

// Click puts the cursor at a cell of the last picture.
func (a *TextArea) Click(at image.Point) {
	rows := a.rows(a.Field.Value())
	a.place(rows, Clamp(rowAt(rows, a.top)+at.Y, 0, len(rows)-1), at.X)
}

// column is that of the cursor, which is on this row.
func (a *TextArea) column(r row) int { return Width(untabbed(a.Field.before[r.start:])) }

func (a *TextArea) place(rows []row, index, column int) {
	r := rows[index]
	// The end of a row that wraps is the start of the next.
	wraps := index+1 < len(rows) && rows[index+1].start == r.end
	offset := r.start
	characters := graphemes.FromString(a.Field.Value()[r.start:r.end])
	for characters.Next() {
		next := offset + len(characters.Value())
		column -= Width(untabbed(characters.Value()))
		if column < 0 || wraps && next == r.end {
			break
		}
		offset = next
	}
	a.Field.seek(offset)
}

// rows wraps the text around the cursor. It leaves the last column to the cursor.
func (a *TextArea) rows(text string) (rows []row) {
	from, to := aroundCursor(text, len(a.Field.before))
	start := from     // of the row that is being filled
	wordStart := from // of its last word
	used := 0
	characters := graphemes.FromString(text[from:to])
	for characters.Next() {
		character := characters.Value()
		at := from + characters.Start()
		if character == "\n" {
			rows = append(rows, row{start, at})
			start = at + 1
			used = 0
			continue
		}
		width := Width(untabbed(character))
		for used+width >= a.width && at > start {
			end := at
			if wordStart > start {
				end = wordStart
			}
			rows = append(rows, row{start, end})
			start = end
			used = Width(untabbed(text[start:at]))
		}
		used += width
		if character == " " {
			wordStart = at + 1
		}
	}
	return append(rows, row{start, to})
}

// aroundCursor returns the part of a text that is looked at. Its start moves in
// steps, so that the rows do not shift with each key.
func aroundCursor(text string, cursor int) (from, to int) {
	from = max(cursor/fieldReach-1, 0) * fieldReach
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	to = min(cursor+fieldReach, len(text))
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return from, to
}

// rowAt returns the index of the row that holds an offset of the text.
func rowAt(rows []row, offset int) int {
	index := 0
	for index+1 < len(rows) && rows[index+1].start <= offset {
		index++
	}
	return index
}

func untabbed(text string) string { return strings.ReplaceAll(text, "\t", " ") }
