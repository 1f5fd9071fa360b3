package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// Wording gives the options of an agent's dialogs their meaning. It is all in
// lower case. With none, no option has an effect.
type Wording struct {
	// Deny, Always and Allow are the first words of labels with those effects.
	Deny, Always, Allow []string
	// Lasting are the phrases that make an approval more than a single one.
	Lasting []string
	// Single are the openings of labels that approve once despite such a
	// phrase, unless they also hold one of Remembered.
	Single, Remembered []string
	// Shortcuts are the keys that may end a label in parentheses, as patterns
	// for [path.Match].
	Shortcuts []string
}

// CommonWording is the English that several agents share. It errs towards
// always: a yes with anything added to it is more than a single approval, unless
// the addition is known to be harmless.
func CommonWording() Wording {
	return Wording{
		Deny:   []string{"no", "deny", "reject", "cancel", "back", "quit", "don't"},
		Always: []string{"always"},
		Allow:  []string{"yes", "allow", "approve", "trust"},
		Lasting: []string{
			", and ", "always", "ask again", " all ", "session", "default", "auto", "bypass",
			"parent", "subdir", "subfolder", "remember", "future", "yes, allow",
		},
		Single:     []string{"yes, and switch to default (ask each time)", "yes, and manually approve", "yes, and tell "},
		Remembered: []string{"ask again"},
	}
}

// SetEffects gives the choices of a dialog their effects.
func (w Wording) SetEffects(d *Dialog) {
	if d.Kind == api.KindQuestion {
		return // There a Yes is an answer like any other.
	}
	for i := range d.Choices {
		d.Choices[i].Effect = w.effectOf(d.Choices[i].Label)
	}
}

func (w Wording) effectOf(label string) api.Effect {
	label = strings.ReplaceAll(strings.ToLower(label), "’", "'")
	first, _, _ := strings.Cut(label, " ")
	first = strings.Trim(first, ",.")
	switch {
	case slices.Contains(w.Deny, first):
		return api.EffectDeny
	case slices.Contains(w.Always, first):
		return api.EffectAlways
	case !slices.Contains(w.Allow, first):
		return ""
	case HasAnyPrefix(label, w.Single...) && !containsAny(label, w.Remembered...):
		return api.EffectAllow
	case containsAny(label, w.Lasting...):
		return api.EffectAlways
	}
	return api.EffectAllow
}

// WithoutShortcut drops the key that ends a label, such as "(esc)". That key
// works only in the agent's own dialog.
func (w Wording) WithoutShortcut(label string) string {
	at := strings.LastIndex(label, " (")
	if at <= 0 {
		return label
	}
	for _, key := range w.Shortcuts {
		if matched, _ := path.Match(" ("+key+")", label[at:]); matched {
			return label[:at]
		}
	}
	return label
}
