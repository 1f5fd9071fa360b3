package agent

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Screen is a pane's visible rows, top first. Its methods are the tools that
// adapters read it with.
type Screen []Row

// Row is one row of a screen, without trailing blanks.
type Row struct {
	Text string
	// Solid is Text with its faint cells blanked, which tells a draft from a
	// placeholder.
	Solid string
	// Cursor is true if the cursor shows in this row.
	Cursor bool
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

// AtEdge reports whether the row is text that starts at the left edge.
func (r Row) AtEdge() bool { return !r.Blank() && r.Text[0] != ' ' && !r.Rule() }

// Tidy drops the blank rows at the end and the sides of any frame.
func (s Screen) Tidy() Screen {
	tidy := slices.Clone(s)
	for i, row := range tidy {
		framed := strings.HasPrefix(row.Text, "│")
		tidy[i].Text, tidy[i].Solid = tidyLine(row.Text, framed), tidyLine(row.Solid, framed)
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
	return s[:s.Last(func(r Row) bool { return !r.Blank() })+1]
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
	s = s[:s.Last(func(r Row) bool { return !r.Blank() && !r.Rule() })+1]
	return s[s.Last(func(r Row) bool { return r.Blank() || r.Rule() })+1:]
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

// RuledBox finds an input box drawn between the screen's last two rules, whose
// first row begins with one of the markers. It returns the rows above, in and
// below the box.
func (s Screen) RuledBox(markers string) (above, box, below Screen, found bool) {
	bottom := s.Last(Row.Rule)
	top := s[:max(0, bottom)].Last(Row.Rule)
	if top < 0 || bottom-top < 2 {
		return nil, nil, nil, false
	}
	box = slices.Clone(s[top+1 : bottom])
	if strings.Contains(s[top].Text, "↑") { // the marker has scrolled out with the draft's start
		box[0] = Row{Text: ">" + skipRunes(box[0].Text, 1), Solid: ">" + skipRunes(box[0].Solid, 1)}
	}
	marker, _ := utf8.DecodeRuneInString(strings.TrimLeft(box[0].Text, " "))
	return s[:top], box, s[bottom+1:], strings.ContainsRune(markers, marker)
}

// Box reads the rows of an input box, which begin with its marker. Faint text
// is no draft, and neither is a placeholder, for screens that have no faint.
func (s Screen) Box(placeholder func(string) bool) *Box {
	margin := s[0].Indent() + 2
	var text, solid []string
	for _, row := range s {
		text, solid = append(text, skipRunes(row.Text, margin)), append(solid, skipRunes(row.Solid, margin))
	}
	whole, draft := strings.Join(text, "\n"), strings.TrimRight(strings.Join(solid, "\n"), " \n")
	// A drawn cursor makes the first letter of a placeholder solid.
	onlyCursor := utf8.RuneCountInString(draft) == 1 && len(strings.TrimSpace(whole)) > len(draft)
	if onlyCursor || placeholder(strings.TrimSpace(whole)) {
		draft = ""
	}
	if strings.HasPrefix(strings.TrimSpace(s[0].Text), "!") {
		draft = "!" + draft // the marker of shell mode was typed
	}
	return &Box{Draft: draft}
}

func skipRunes(s string, n int) string {
	for ; n > 0; n-- {
		_, size := utf8.DecodeRuneInString(s)
		s = s[size:]
	}
	return s
}

// Progress is a fingerprint of the rows' words, without durations.
func (s Screen) Progress() uint32 {
	sum := fnv.New32a()
	for _, row := range s {
		for word := range strings.FieldsFuncSeq(row.Text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			if unit := strings.TrimLeft(word, "0123456789"); unit != "s" && unit != "m" && unit != "h" {
				_, _ = sum.Write([]byte(word))
			}
		}
	}
	return sum.Sum32()
}

// Count is the number that a pattern's first group finds, or 0.
func Count(match []string) int {
	if len(match) < 2 {
		return 0
	}
	n, _ := strconv.Atoi(match[1])
	return n
}
