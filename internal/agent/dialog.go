package agent

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// A dialog is known by its shape, a menu or a hint at keys at the foot of the
// screen, so one with new wording is still seen. Words decide only its kind
// and the effects of its options.

const unreadRows = 12

var (
	invitation = lazy.Regexp(`(?im)\w\?$|(^ *|[.!?] )(please )?(press|choose|select|paste) |^ +[❯›] `)
	openPrompt = lazy.Regexp(`[?:>]$|\? `)
	keyHint    = lazy.Regexp(`(?i)\b(enter|esc)(/esc)? (to )?(confirm|continue|select|submit|cancel|close|exit|skip|save|back|decline|log ?in)|\bpress (enter|any key|\S+ to confirm)|[\[(]y/n[\])]`)
)

// Hinted reports whether the screen ends in a hint at a dialog's keys.
func (s Screen) Hinted() bool { return keyHint().MatchString(s.Paragraph().Prose()) }

// Dialog reads the dialog that a screen with no input box ends in, if it does.
// Its kind is [api.KindDialog] until the agent's reader knows better.
func (s Screen) Dialog() *Dialog {
	d, top := s.numberedMenu()
	hasPointer := d.Highlighted >= 0
	// A pointer at the edge also marks a prompt, so such a menu needs a hint.
	isSurelyMenu := hasPointer && len(d.Choices) > 1 && (s[top].Indent() > 0 || strings.HasPrefix(s[top].Text, ">"))
	if !isSurelyMenu && !s.Hinted() {
		return nil
	}
	d, top = s.AnyMenu()
	d.Text = s[:top].heading()
	return d
}

// AnyMenu reads the options at the foot of the screen, with numbers or without,
// and returns the row where they begin. There may be none.
func (s Screen) AnyMenu() (d *Dialog, top int) {
	d, top = s.numberedMenu()
	// Without a pointer, rows that count from 1 are only a list.
	if d.Highlighted < 0 && (len(d.Choices) == 0 || d.Choices[0].Number == 1) {
		return s.BareMenu(continuesLabel)
	}
	return d, top
}

// Menu reads the numbered menu at the foot of the screen as a dialog, for a
// caller who knows it to be one.
func (s Screen) Menu() *Dialog {
	d, top := s.numberedMenu()
	d.Text = s[:top].heading()
	return d
}

// heading is the text that the rows end in: back to the rule that tops a panel,
// or else to a wide gap or the conversation.
func (s Screen) heading() string {
	isDashed := func(r Row) bool { return strings.HasPrefix(strings.TrimSpace(r.Text), "╌") }
	s = slices.DeleteFunc(slices.Clone(s.trim()), isDashed)
	beforeLastParagraph := s[:len(s)-len(s.Paragraph())]
	top := beforeLastParagraph.Last(func(r Row) bool { return r.Rule() || r.AtEdge() })
	var lines []string
	for _, row := range s[top+1:] {
		lines = append(lines, strings.TrimPrefix(strings.TrimSpace(row.Text), "│ "))
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	isPanel := top >= 0 && s[top].Rule()
	if gap := strings.LastIndex(text, "\n\n\n"); gap >= 0 && !isPanel {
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
		// The rows below an answer describe it. Those below any other option continue it.
		first, rest, wraps := strings.Cut(c.Label, "\n")
		if wraps && kind == api.KindQuestion && c.Description == "" {
			c.Label = first
			c.Description = strings.ReplaceAll(rest, "\n", " ")
		}
		c.Label = strings.ReplaceAll(c.Label, "\n", " ")
	}
	return d
}
