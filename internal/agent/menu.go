package agent

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

const (
	pointers = "❯›>"
	// footRows is the most rows that a live dialog has below its menu.
	footRows = 14
)

var (
	numberedRow = lazy.Regexp(`^( *(?:[❯›>↑↓] +)?)(\d{1,2})\. +(?:\[(.)\] +)?(.*)$`)
	pointedRow  = lazy.Regexp(`^ *[❯›>] +(?:✔ +)?\S`)
)

// menuItem is the first row of a numbered option.
type menuItem struct {
	number  int
	pointed bool
	tick    string // It is "" unless the option has a box to tick.
	text    string
	column  int // The text begins here, and so do the rows that continue it.
}

func readMenuItem(row Row) (menuItem, bool) {
	match := numberedRow().FindStringSubmatch(row.Text)
	if match == nil {
		return menuItem{}, false
	}
	number, _ := strconv.Atoi(match[2]) // The pattern takes only digits.
	return menuItem{
		number:  number,
		pointed: strings.ContainsAny(match[1], pointers),
		tick:    match[3],
		text:    match[4],
		column:  utf8.RuneCountInString(match[0]) - utf8.RuneCountInString(match[4]),
	}, true
}

// tickWidth is how far before the text a description may begin, under the box to tick.
func (item menuItem) tickWidth() int {
	if item.tick == "" {
		return 0
	}
	return len("[x] ")
}

// numberedMenu reads a menu upwards from the foot of the screen, and returns the
// row where it begins. It has no choices if there is none.
func (s Screen) numberedMenu() (d *Dialog, top int) {
	d = &Dialog{Kind: api.KindDialog, Highlighted: -1}
	top = len(s)
	lowestNumber := 0
	for i := len(s) - 1; i >= 0 && lowestNumber != 1; i-- {
		item, isItem := readMenuItem(s[i])
		if !isItem && top-i > footRows {
			break
		}
		isInSequence := lowestNumber == 0 || item.number == lowestNumber-1
		if !isItem || !isInSequence {
			continue
		}
		choices, pointed := item.choices(s[i+1 : top])
		if pointed >= 0 {
			d.Highlighted = pointed
		} else if d.Highlighted >= 0 {
			d.Highlighted += len(choices)
		}
		d.Choices = append(choices, d.Choices...)
		d.Multi = d.Multi || item.tick != ""
		top = i
		lowestNumber = item.number
	}
	return d, top
}

// choices reads an item with the rows below that continue it, and the button
// that may follow. It also says which of them has the pointer, or -1.
func (item menuItem) choices(below Screen) (choices []Choice, pointed int) {
	pointed = -1
	if item.pointed {
		pointed = 0
	}
	label, description, _ := strings.Cut(strings.Replace(item.text, "✔", " ", 1), "  ")
	choices = []Choice{{Number: item.number, Checked: strings.TrimSpace(item.tick) != ""}}
	for _, row := range below {
		text := strings.TrimLeft(row.Text, " "+pointers)
		if item.tick != "" && (text == "Next" || text == "Submit") {
			if strings.ContainsAny(row.Text, pointers) {
				pointed = 1
			}
			choices = append(choices, Choice{Option: api.Option{Label: text}, Submit: true})
			break
		}
		if row.Indent() < item.column-item.tickWidth() {
			break
		}
		if row.Indent() > item.column && description != "" {
			description += " " + text
			continue
		}
		left, right, _ := strings.Cut(text, "  ")
		label += "\n" + left
		if right != "" {
			description += " " + right
		}
	}
	choices[0].Label = label
	choices[0].Description = strings.Join(strings.Fields(description), " ")
	return choices, pointed
}

// BareMenu reads a menu without numbers: the paragraph around a pointer. With
// none, the dialog is all text. Continues tells whether a text belongs to the option above.
func (s Screen) BareMenu(continues func(above Row, text string) bool) (d *Dialog, top int) {
	d = &Dialog{Kind: api.KindDialog, Highlighted: -1}
	at := s.Last(func(r Row) bool { return r.Rule() || pointedRow().MatchString(r.Text) })
	// A pointer that is faint, or has an answer below it, is the mark of an earlier prompt.
	isAnswer := func(r Row) bool { return HasAnyPrefix(r.Text, "• ", "● ") }
	if at < 0 || s[at].Rule() || !strings.ContainsAny(s[at].Solid, pointers) || slices.ContainsFunc(s[at:], isAnswer) {
		return d, len(s)
	}
	outside := func(r Row) bool { return r.Indent() <= s[at].Indent() }
	top = s[:at].Last(outside) + 1
	for i := top; i < len(s) && (i == at || !outside(s[i])); i++ {
		label := strings.TrimLeft(s[i].Text, " ✔"+pointers)
		if i > top && i != at && continues(s[i-1], label) {
			d.Choices[len(d.Choices)-1].Label += "\n" + label
			continue
		}
		if i == at {
			d.Highlighted = len(d.Choices)
		}
		d.Choices = append(d.Choices, Choice{Option: api.Option{Label: label}})
	}
	return d, top
}

func continuesLabel(_ Row, text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first) || first == '('
}
