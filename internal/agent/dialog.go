package agent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
)

// A dialog is known by its shape, a menu or a hint at keys at the foot of the
// screen, so one with new wording is still seen. Words decide only its kind
// and the effects of its options.

const (
	pointers   = "❯›>"
	footRows   = 14 // the most rows that a live dialog has below its menu
	unreadRows = 12
)

var (
	numberedRow = Pattern(`^( *(?:[❯›>↑↓] +)?)(\d{1,2})\. +(?:\[(.)\] +)?(.*)$`)
	pointedRow  = Pattern(`^ *[❯›>] +(?:✔ +)?\S`)
	invitation  = Pattern(`(?im)\w\?$|(^ *|[.!?] )(please )?(press|choose|select|paste) |^ +[❯›] `)
	openPrompt  = Pattern(`[?:>]$|\? `)
	keyHint     = Pattern(`(?i)\b(enter|esc)(/esc)? (to )?(confirm|continue|select|submit|cancel|close|exit|skip|save|back|decline|log ?in)|\bpress (enter|any key|\S+ to confirm)|[\[(]y/n[\])]`)
)

// Hinted reports whether the screen ends in a hint at a dialog's keys.
func (s Screen) Hinted() bool { return keyHint().MatchString(s.Paragraph().Prose()) }

// Dialog reads the dialog that a screen with no input box ends in, if it does.
// Its kind is [api.KindDialog] until the agent's reader knows better.
func (s Screen) Dialog() *Dialog {
	d, top := s.numberedMenu()
	hinted := s.Hinted()
	switch {
	case d.Highlighted >= 0 && len(d.Choices) > 1 && s[top].Indent() > 0:
	case d.Highlighted >= 0 && len(d.Choices) > 1 && strings.HasPrefix(s[top].Text, ">"):
	case !hinted:
		return nil
	case d.Highlighted < 0 && (len(d.Choices) == 0 || d.Choices[0].Number == 1): // a list, if anything
		d, top = s.bareMenu()
	}
	d.Text = s[:top].heading()
	return d
}

// Menu reads the numbered menu at the foot of the screen as a dialog, for a
// caller who knows it to be one.
func (s Screen) Menu() *Dialog {
	d, top := s.numberedMenu()
	d.Text = s[:top].heading()
	return d
}

// numberedMenu also returns the row where the menu begins. It has no choices
// if there is none.
func (s Screen) numberedMenu() (*Dialog, int) {
	d := &Dialog{Kind: api.KindDialog, Highlighted: -1}
	top, next := len(s), 0
	for i := len(s) - 1; i >= 0 && next != 1; i-- {
		match := numberedRow().FindStringSubmatch(s[i].Text)
		if match == nil {
			if top-i > footRows {
				break
			}
			continue
		}
		if number := Count(match[1:]); next == 0 || number == next-1 {
			choices, pointed := s[i:top].choices(match)
			switch {
			case pointed >= 0:
				d.Highlighted = pointed
			case d.Highlighted >= 0:
				d.Highlighted += len(choices)
			}
			d.Choices = append(choices, d.Choices...)
			d.Multi = d.Multi || match[3] != ""
			top, next = i, number
		}
	}
	return d, top
}

// choices reads a numbered row with the rows that continue it, and the button
// that may follow. It also says which of them has the pointer, or -1.
func (s Screen) choices(match []string) (choices []Choice, pointed int) {
	pointed = -1
	if strings.ContainsAny(match[1], pointers) {
		pointed = 0
	}
	column := utf8.RuneCountInString(match[0]) - utf8.RuneCountInString(match[4])
	label, description, _ := strings.Cut(strings.Replace(match[4], "✔", " ", 1), "  ")
	choices = []Choice{{Number: Count(match[1:]), Checked: strings.TrimSpace(match[3]) != ""}}
	for _, row := range s[1:] {
		text := strings.TrimLeft(row.Text, " "+pointers)
		if match[3] != "" && (text == "Next" || text == "Submit") {
			if strings.ContainsAny(row.Text, pointers) {
				pointed = 1
			}
			choices = append(choices, Choice{Option: api.Option{Label: text}, Submit: true})
			break
		}
		if row.Indent() < column {
			break
		}
		if row.Indent() > column && description != "" {
			description += " " + text
			continue
		}
		left, right, _ := strings.Cut(text, "  ")
		label += "\n" + left
		if right != "" {
			description += " " + right
		}
	}
	choices[0].Label, choices[0].Description = label, strings.Join(strings.Fields(description), " ")
	return choices, pointed
}

// bareMenu reads a menu without numbers: the paragraph around a pointer. With
// none, the dialog is all text.
func (s Screen) bareMenu() (*Dialog, int) {
	d := &Dialog{Kind: api.KindDialog, Highlighted: -1}
	at := s.Last(func(r Row) bool { return r.Rule() || pointedRow().MatchString(r.Text) })
	// A pointer with an answer below it is the mark of an earlier prompt.
	answered := func(r Row) bool { return strings.HasPrefix(r.Text, "• ") || strings.HasPrefix(r.Text, "● ") }
	if at < 0 || s[at].Rule() || slices.ContainsFunc(s[at:], answered) {
		return d, len(s)
	}
	outside := func(r Row) bool { return r.Indent() <= s[at].Indent() }
	top := s[:at].Last(outside) + 1
	for i := top; i < len(s) && (i == at || !outside(s[i])); i++ {
		label := strings.TrimLeft(s[i].Text, " ✔"+pointers)
		if first, _ := utf8.DecodeRuneInString(label); i > top && i != at && (unicode.IsLower(first) || first == '(') {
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

// heading is the text that the rows end in: back to the rule that tops a panel,
// or else to a wide gap or the conversation.
func (s Screen) heading() string {
	s = slices.DeleteFunc(slices.Clone(s.trim()), func(r Row) bool { return strings.HasPrefix(strings.TrimSpace(r.Text), "╌") })
	top := s[:len(s)-len(s.Paragraph())].Last(func(r Row) bool { return r.Rule() || r.AtEdge() })
	var lines []string
	for _, row := range s[top+1:] {
		lines = append(lines, strings.TrimPrefix(strings.TrimSpace(row.Text), "│ "))
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if gap := strings.LastIndex(text, "\n\n\n"); gap >= 0 && (top < 0 || !s[top].Rule()) {
		return strings.TrimSpace(text[gap:])
	}
	return text
}

// Unread describes a screen with neither dialog nor box.
func (s Screen) Unread() Sight {
	var lines []string
	for _, row := range s[max(0, len(s)-unreadRows):] {
		lines = append(lines, row.Text)
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	return Sight{Unread: text, Expectant: s.expectant(text), Progress: s.Progress()}
}

// expectant reports whether a screen that ends in text asks for something. A
// log leaves the cursor below its last line, and a prompt leaves it in that line.
func (s Screen) expectant(text string) bool {
	if len(s) == 0 {
		return false
	}
	last := s[len(s)-1]
	return invitation().MatchString(text) || last.Cursor && openPrompt().MatchString(last.Text)
}

// Says reports whether the dialog's text holds one of the phrases, which are
// in lower case, however it wraps.
func (d *Dialog) Says(phrases ...string) bool {
	return containsAny(strings.ToLower(strings.Join(strings.Fields(d.Text), " ")), phrases...)
}

// Offers reports whether the label of a choice begins with prefix.
func (d *Dialog) Offers(prefix string) bool {
	return slices.ContainsFunc(d.Choices, func(c Choice) bool { return strings.HasPrefix(c.Label, prefix) })
}

// Finish gives the dialog its kind, and its choices their labels.
func (d *Dialog) Finish(kind api.QuestionKind) *Dialog {
	d.Kind = kind
	for i := range d.Choices {
		c := &d.Choices[i]
		if first, rest, wraps := strings.Cut(c.Label, "\n"); wraps && kind == api.KindQuestion && c.Description == "" {
			c.Label, c.Description = first, strings.ReplaceAll(rest, "\n", " ")
		}
		c.Label = strings.ReplaceAll(c.Label, "\n", " ")
	}
	return d
}
