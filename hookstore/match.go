package hookstore

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

const tailLength = 24 // of a text whose start the screen has cut

// askOf finds the ask that a dialog puts. Several can wait at once, from
// subagents or in a form, and a person must never read one and approve
// another: where it cannot be told, the dialog speaks for itself.
func (f *Fold) askOf(d *agent.Dialog) *ask {
	if len(d.Choices) > 0 && d.Choices[0].Submit {
		return nil
	}
	asks := slices.DeleteFunc(slices.Clone(f.m.Asks), func(a ask) bool {
		return a.Kind != d.Kind && (d.Kind != api.KindDialog || a.Async)
	})
	if len(asks) == 0 {
		return nil
	}
	shown := squeeze(d.Text)
	var best *ask
	for i, a := range asks {
		if a.Text != "" && strings.Contains(shown, squeeze(a.Text)) && (best == nil || len(a.Text) > len(best.Text)) {
			best = &asks[i]
		}
	}
	if best != nil {
		return best
	}
	for _, matches := range []func(ask) bool{
		func(a ask) bool { return shows(d, a) },
		func(a ask) bool { return offers(d, a.Options) },
	} {
		if i := slices.IndexFunc(asks, matches); i >= 0 && !slices.ContainsFunc(asks[i+1:], matches) {
			return &asks[i]
		}
	}
	if asks[0].Call != asks[len(asks)-1].Call && !asks[0].Async {
		return nil
	}
	if p := f.m.Posed; p != nil && p.Ask != nil && p.Ask.Call == asks[0].Call {
		return p.Ask
	}
	return &asks[0]
}

// shows reports whether the dialog's text has at least the end of the ask's.
func shows(d *agent.Dialog, a ask) bool {
	return a.Text != "" && strings.Contains(squeeze(d.Text), tail(a.Text))
}

// offers reports whether the dialog's visible choices are these options.
func offers(d *agent.Dialog, options []api.Option) bool {
	found := false
	for _, c := range d.Choices {
		if c.Number > 0 && c.Number <= len(options) {
			if !strings.HasPrefix(squeeze(options[c.Number-1].Label), squeeze(c.Label)) {
				return false
			}
			found = true
		}
	}
	return found
}

// samePosed reports whether b is the question a, perhaps better known.
func samePosed(a, b *posed) bool {
	switch {
	case a.Ask != nil && b.Ask != nil && !a.Ask.Bare:
		return a.Ask.Call == b.Ask.Call && a.Ask.Index == b.Ask.Index
	case a.Ask == nil && b.Ask != nil && !b.Ask.Bare: // the hook may be the next question's
		return sameDialog(a.Dialog, b.Dialog) && shows(b.Dialog, *b.Ask)
	case a.Dialog != nil && b.Dialog != nil:
		return sameDialog(a.Dialog, b.Dialog)
	}
	return a.Dialog == nil && (a.Ask == nil || b.Ask != nil) || b.Dialog == nil
}

// sameDialog looks past wrapping, a cut top, the pointer and ticks.
func sameDialog(a, b *agent.Dialog) bool {
	if a == nil || b == nil {
		return false
	}
	if len(a.Choices)+len(b.Choices) == 0 { // such as a search, whose text follows the typing
		return a.Kind == b.Kind
	}
	x, y := squeeze(a.Text), squeeze(b.Text)
	return x == y || x != "" && y != "" && (strings.HasSuffix(x, y) || strings.HasSuffix(y, x))
}

// squeeze drops what wrapping and framing add to a text.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '│' || r == '✔' {
			return -1
		}
		return r
	}, text)
}

// opening is enough of a prompt to know it again in the input box.
func opening(text string) string {
	runes := []rune(squeeze(text[:min(len(text), 8*tailLength)]))
	return string(runes[:min(len(runes), tailLength)])
}

// tail is the end of a command, or the name of a file.
func tail(text string) string {
	if path.IsAbs(text) && !strings.Contains(text, " ") {
		return path.Base(text)
	}
	runes := []rune(squeeze(text))
	return string(runes[max(0, len(runes)-tailLength):])
}
