package agent

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Screen is a pane's visible rows, top first. Its methods are the tools that
// each agent's reader uses.
type Screen []Row

// Row is one row of a screen, without trailing blanks.
type Row struct {
	Text string
	// Solid is Text with its faint cells blanked, which tells a draft from a
	// placeholder.
	Solid string
	// Caret is true if the cursor is in this row, at Column. An agent that hides
	// the cursor still keeps it where text goes, for the sake of input methods.
	Caret  bool
	Column int
	// Cursor is true if the cursor also shows.
	Cursor bool
	// Wrapped is true if the terminal has continued the row above in this one.
	Wrapped bool
	// BoldEnd is the column after the last bold cell, or 0. Some buttons have no other pointer.
	BoldEnd int
	// Shades are the columns at which the background changes, for an agent with [Signals.ReadsShades].
	Shades []int
}

// HasCaret reports whether the cursor is in the row, shown or not.
func (r Row) HasCaret() bool { return r.Caret }

// Left returns what the row has before a column.
func (r Row) Left(column int) Row {
	r.Text = strings.TrimRight(ansi.Truncate(r.Text, column, ""), " ")
	r.Solid = strings.TrimRight(ansi.Truncate(r.Solid, column, ""), " ")
	return r
}

// Right returns what the row has from a column on, as if it began there.
func (r Row) Right(column int) Row {
	r.Text = ansi.TruncateLeft(r.Text, column, "")
	r.Solid = ansi.TruncateLeft(r.Solid, column, "")
	r.Caret = r.Caret && r.Column >= column
	r.Cursor = r.Cursor && r.Caret
	r.Column = max(r.Column-column, 0)
	r.BoldEnd = max(r.BoldEnd-column, 0)
	r.Shades = slices.Clone(r.Shades)
	for i := range r.Shades {
		r.Shades[i] -= column
	}
	return r
}

// IsShadedFrom reports whether the text at a column has a background of its own, which may begin with one blank.
func (r Row) IsShadedFrom(column int) bool {
	return slices.Contains(r.Shades, column) || slices.Contains(r.Shades, column-1)
}

// Blank reports whether the row is empty.
func (r Row) Blank() bool { return r.Text == "" }

// Indent counts the row's leading blanks.
func (r Row) Indent() int { return len(r.Text) - len(strings.TrimLeft(r.Text, " ")) }

// Rule reports whether the row is a line across the screen, perhaps labelled.
// A line that the conversation quotes is indented, and so is none.
func (r Row) Rule() bool {
	line := strings.Trim(r.Text, "╭╮╰╯")
	return strings.HasPrefix(line, "──") && strings.HasSuffix(line, "─") || strings.HasPrefix(line, "▔▔")
}

// Gap reports whether the row parts paragraphs: it is blank or a rule.
func (r Row) Gap() bool { return r.Blank() || r.Rule() }

// HasWords reports whether the row is no gap.
func (r Row) HasWords() bool { return !r.Gap() }

// AtEdge reports whether the row is text that starts at the left edge.
func (r Row) AtEdge() bool { return !r.Blank() && r.Text[0] != ' ' && !r.Rule() }

// Tidy drops the blank rows at the end and the sides of any frame.
func (s Screen) Tidy() Screen {
	tidy := slices.Clone(s)
	for i, row := range tidy {
		framed := strings.HasPrefix(row.Text, "│")
		tidy[i].Text = tidyLine(row.Text, framed)
		tidy[i].Solid = tidyLine(row.Solid, framed)
	}
	return tidy.trim()
}

func tidyLine(line string, framed bool) string {
	if framed {
		line = strings.Replace(strings.TrimSuffix(line, "│"), "│", " ", 1)
	}
	return strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " ")
}

func (s Screen) trim() Screen {
	return s.Through(func(r Row) bool { return !r.Blank() })
}

// Through returns the rows up to and including the last that matches.
func (s Screen) Through(match func(Row) bool) Screen {
	return s[:s.Last(match)+1]
}

// After returns the rows below the last that matches, or all if none does.
func (s Screen) After(match func(Row) bool) Screen {
	return s[s.Last(match)+1:]
}

// Last is the index of the last row that matches, or -1.
func (s Screen) Last(match func(Row) bool) int {
	for i, row := range slices.Backward(s) {
		if match(row) {
			return i
		}
	}
	return -1
}

// Paragraph is the last run of rows with no blank row or rule in it.
func (s Screen) Paragraph() Screen {
	return s.Through(Row.HasWords).After(Row.Gap)
}

// Entry is the last entry of a conversation: a row that starts at the left
// edge, and the indented rows after it.
func (s Screen) Entry() Screen {
	if top := s.Last(Row.AtEdge); top >= 0 {
		return s[top:]
	}
	return nil
}

// Head is the text of the first row, if there is one.
func (s Screen) Head() string {
	if len(s) == 0 {
		return ""
	}
	return s[0].Text
}

// Foot is the text of the last row, if there is one.
func (s Screen) Foot() string {
	if len(s) == 0 {
		return ""
	}
	return s[len(s)-1].Text
}

// Prose is the rows' words on one line, so that a phrase is found however it wraps.
func (s Screen) Prose() string {
	var prose strings.Builder
	for _, row := range s {
		if row.Rule() {
			continue
		}
		for word := range strings.FieldsSeq(row.Text) {
			prose.WriteString(word)
			prose.WriteByte(' ')
		}
	}
	return strings.TrimSuffix(prose.String(), " ")
}

// Progress is a fingerprint of the rows' words, without durations.
func (s Screen) Progress() uint32 {
	sum := fnv.New32a()
	for _, row := range s {
		for word := range strings.FieldsFuncSeq(row.Text, partsWords) {
			if !isDuration(word) {
				_, _ = sum.Write([]byte(word))
			}
		}
	}
	return sum.Sum32()
}

func partsWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func isDuration(word string) bool {
	unit := strings.TrimLeft(word, "0123456789")
	return unit == "s" || unit == "m" || unit == "h"
}
