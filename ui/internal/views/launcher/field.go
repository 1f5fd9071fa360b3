package launcher

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/hailmux/hailmux/ui/internal/widget"
)

// field is a row of the form: choices to step through, free text, or both.
type field struct {
	widget.Field
	label     string
	blank     string // what an empty value means
	choices   []string
	ticked    []string
	takesText bool
	typed     bool // the value was typed, not picked
	disabled  bool // it does not apply to what is chosen
	// whyDisabled is shown in place of the value, if that is not plain to see.
	whyDisabled string
	// risky are the choices that only a deliberate step or click picks.
	risky []string

	buttons widget.Buttons[string] // the choices as drawn, counted from the start of their row
}

// effectiveValue returns the value, or "" if the field does not apply.
func (f *field) effectiveValue() string {
	if f.disabled {
		return ""
	}
	return strings.TrimSpace(f.Value())
}

// editing reports whether the arrows belong to the text, not to the choices.
func (f *field) editing() bool { return len(f.choices) == 0 || f.typed && f.Value() != "" }

func (f *field) offer(choices []string) {
	f.choices = choices
	f.pick(choices[0])
}

func (f *field) pick(choice string) {
	if slices.Contains(f.choices, choice) {
		f.SetValue(choice)
		f.typed = false
	}
}

func (f *field) isRisky(choice string) bool { return slices.Contains(f.risky, choice) }

func (f *field) pickIfSafe(choice string) {
	if !f.isRisky(choice) {
		f.pick(choice)
	}
}

// cycle goes round the choices, but never from the first to a risky last one.
func (f *field) cycle(by int) {
	current := max(slices.Index(f.choices, f.Value()), 0)
	next := (current + by + len(f.choices)) % len(f.choices)
	if current+by < 0 && f.isRisky(f.choices[next]) {
		return
	}
	f.pick(f.choices[next])
}

func (f *field) toggleTick() {
	if i := slices.Index(f.ticked, f.Value()); i >= 0 {
		f.ticked = slices.Delete(f.ticked, i, i+1)
	} else {
		f.ticked = append(f.ticked, f.Value())
	}
}

// edit takes a key or a paste.
func (f *field) edit(msg tea.Msg) {
	if f.isReplacedBy(insertedText(msg)) {
		f.SetValue("")
	}
	changed := f.Update(msg)
	if changed {
		f.typed = true
	}
}

// isReplacedBy reports whether new text takes the place of a picked value. It
// does, except that a relative path goes on from a picked folder.
func (f *field) isReplacedBy(text string) bool {
	if text == "" || f.typed {
		return false
	}
	isFolder := strings.HasSuffix(f.Value(), "/")
	isAbsolute := text[0] == '/' || text[0] == '~'
	return !isFolder || isAbsolute
}

// insertedText returns what a key or a paste would put into an empty field.
func insertedText(msg tea.Msg) string {
	var empty widget.Field
	empty.Update(msg)
	return empty.Value()
}

// completion returns what a prefix certainly goes on with, given all that begin with it.
func completion(prefix string, matches []string) string {
	if prefix == "" || len(matches) == 0 {
		return ""
	}
	common := matches[0]
	for _, match := range matches {
		for !strings.HasPrefix(match, common) {
			common = common[:len(common)-1]
		}
	}
	// The names may part in the middle of a character.
	return strings.ToValidUTF8(common[len(prefix):], "")
}
