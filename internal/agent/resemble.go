package agent

import (
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// Resembles reports whether two dialogs read the same, apart from wrapping, a
// cut top or end, the pointer and ticks. No dialog resembles only no dialog.
func (d *Dialog) Resembles(other *Dialog) bool {
	if d == nil || other == nil {
		return d == other
	}
	// The text of a dialog without choices, such as a search, follows the typing.
	if len(d.Choices) == 0 && len(other.Choices) == 0 {
		return d.Kind == other.Kind
	}
	if d.remembersOtherThan(other) {
		return false
	}
	a := Squeeze(d.Text)
	b := Squeeze(other.Text)
	if d.Cut && strings.HasPrefix(b, a) || other.Cut && strings.HasPrefix(a, b) {
		return true
	}
	if a == "" || b == "" {
		return a == b
	}
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// remembersOtherThan reports whether the same option of two dialogs would
// remember different things. In a short pane only that may name the command.
func (d *Dialog) remembersOtherThan(other *Dialog) bool {
	for _, own := range d.Choices {
		for _, theirs := range other.Choices {
			bothRemember := own.Effect == api.EffectAlways && theirs.Effect == api.EffectAlways
			if bothRemember && own.Number > 0 && own.Number == theirs.Number && !beginAlike(own.Label, theirs.Label) {
				return true
			}
		}
	}
	return false
}

// beginAlike reports whether two labels agree up to where the screen may have cut one.
func beginAlike(a, b string) bool {
	a, _, _ = strings.Cut(Squeeze(a), "…")
	b, _, _ = strings.Cut(Squeeze(b), "…")
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// Pointer names the choice that is highlighted: by its number if it has one,
// since a list can scroll, and else by its row. It is 0 for none.
func (d *Dialog) Pointer() int {
	if d.Highlighted >= 0 && d.Choices[d.Highlighted].Number > 0 {
		return d.Choices[d.Highlighted].Number
	}
	return -(d.Highlighted + 1)
}

// SameOption reports whether two options are one, of whose label a small pane may show only the start.
func SameOption(a, b api.Option) bool {
	labelA := Squeeze(strings.TrimSuffix(a.Label, "…"))
	labelB := Squeeze(strings.TrimSuffix(b.Label, "…"))
	return a.Effect == b.Effect && (strings.HasPrefix(labelA, labelB) || strings.HasPrefix(labelB, labelA))
}
