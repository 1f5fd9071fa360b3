package widget

import (
	"image"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/hailmux/hailmux/internal/text/plain"
)

// Field is one line of editable text, with a shell's editing keys. It stands in
// for bubbles' textinput, which searches PATH for clipboard tools whenever the
// binary starts and would paste from the server's machine.
type Field struct {
	Placeholder string
	// Multiline keeps pasted line breaks and takes Shift+Enter, Alt+Enter and
	// Ctrl+J as one. They show as a mark on the one line.
	Multiline bool

	before, after string // either side of the cursor
}

// Value returns the text.
func (f *Field) Value() string { return f.before + f.after }

// SetValue replaces the text and puts the cursor at its end.
func (f *Field) SetValue(text string) {
	f.before = ""
	f.after = ""
	f.insert(text)
}

// Update takes a key or a paste, and reports whether the text changed.
func (f *Field) Update(msg tea.Msg) (changed bool) {
	// No key replaces text, so every change is a change of length.
	length := len(f.before) + len(f.after)
	switch msg := msg.(type) {
	case tea.PasteMsg:
		f.insert(msg.Content)
	case tea.KeyPressMsg:
		f.press(msg)
	}
	return length != len(f.before)+len(f.after)
}

func (f *Field) press(key tea.KeyPressMsg) {
	next := graphemes.FromString(f.after).First()
	switch KeyName(key) {
	case "left", "ctrl+b":
		f.seek(lastCharacterStart(f.before))
	case "right", "ctrl+f":
		f.seek(len(f.before) + len(next))
	case "alt+left", "ctrl+left", "alt+b":
		f.seek(lastWordStart(f.before))
	case "alt+right", "ctrl+right", "alt+f":
		f.seek(len(f.before) + firstWordEnd(f.after))
	case "home", "ctrl+a":
		f.seek(0)
	case "end", "ctrl+e":
		f.seek(len(f.Value()))
	case "backspace", "shift+backspace", "ctrl+h":
		f.before = f.before[:lastCharacterStart(f.before)]
	case "delete", "ctrl+d":
		f.after = f.after[len(next):]
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		f.before = f.before[:lastWordStart(f.before)]
	case "ctrl+u":
		f.before = ""
	case "ctrl+k":
		f.after = ""
	case "shift+enter", "alt+enter", "ctrl+j":
		if f.Multiline {
			f.before += "\n"
		}
	default:
		f.insert(key.Text)
	}
}

func (f *Field) seek(offset int) {
	text := f.Value()
	f.before = text[:offset]
	f.after = text[offset:]
}

func (f *Field) insert(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	text = plain.Text(text)
	if !f.Multiline {
		text = strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ")
	}
	f.before += text
}

// Draw returns the field as a styled line of exactly width, scrolled to keep
// the cursor in view, and the cursor's column.
func (f *Field) Draw(s *Styles, width int) (line string, cursor int) {
	if f.before == "" && f.after == "" {
		return s.Fit(s.Muted.Render(f.Placeholder), width), 0
	}
	visible := strings.NewReplacer("\n", " "+s.Glyphs.Down+" ", "\t", " ")
	before := visible.Replace(tail(f.before))
	if over := Width(before) - width + 1; over > 0 {
		// The ellipsis needs a column, and a wide character may straddle the cut.
		before = ansi.TruncateLeft(before, over+2, s.Glyphs.Ellipsis)
	}
	after := visible.Replace(f.after[:min(len(f.after), fieldReach)])
	line = s.Fit(s.Text.Render(before+after), width)
	return line, Clamp(Width(before), 0, width-1)
}

// Line draws the field as line y of a page, from column x: a margin, its label
// if it has one, a prompt and the text. It also returns where its cursor is.
func (f *Field) Line(s *Styles, label string, x, y, width int) (string, *image.Point) {
	lead := " " + s.Heading.Render(strings.TrimSpace(s.Cut(label, width/2)+" "+s.Glyphs.Prompt)) + " "
	text, cursor := f.Draw(s, width-Width(lead)-1)
	return lead + text + " ", &image.Point{X: x + Width(lead) + cursor, Y: y}
}

// fieldReach is how many bytes around the cursor are looked at, so that a huge
// paste does not slow each key.
const fieldReach = 4096

func tail(text string) string {
	return strings.ToValidUTF8(text[max(len(text)-fieldReach, 0):], "")
}

// lastCharacterStart returns the offset of the last grapheme.
func lastCharacterStart(text string) int {
	last := ""
	characters := graphemes.FromString(tail(text))
	for characters.Next() {
		last = characters.Value()
	}
	return len(text) - len(last)
}

// lastWordStart returns the offset of the last word or part of a path.
func lastWordStart(text string) int {
	text = strings.TrimRightFunc(text, separatesWords)
	return len(strings.TrimRightFunc(text, isInWord))
}

// firstWordEnd returns the offset after the first word or part of a path.
func firstWordEnd(text string) int {
	rest := strings.TrimLeftFunc(text, separatesWords)
	rest = strings.TrimLeftFunc(rest, isInWord)
	return len(text) - len(rest)
}

func separatesWords(r rune) bool { return unicode.IsSpace(r) || r == '/' }
func isInWord(r rune) bool       { return !separatesWords(r) }
