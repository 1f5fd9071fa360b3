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
	label   string
	blank   string // what an empty value means
	choices []string
	ticked  []string
	free    bool // takes any text
	typed   bool // the value was typed, not picked
	off     bool // does not apply to the chosen agents

	spans []span // where the choices were drawn
}

type span struct {
	choice     string
	start, end int
}

// chosen returns the value, or "" if the field does not apply.
func (f *field) chosen() string {
	if f.off {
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

func (f *field) cycle(by int) {
	f.pick(f.choices[(max(slices.Index(f.choices, f.Value()), 0)+by+len(f.choices))%len(f.choices)])
}

func (f *field) tick() {
	if i := slices.Index(f.ticked, f.Value()); i >= 0 {
		f.ticked = slices.Delete(f.ticked, i, i+1)
	} else {
		f.ticked = append(f.ticked, f.Value())
	}
}

// edit takes a key or a paste. New text replaces a picked value, except that a
// relative path goes on from a picked folder.
func (f *field) edit(msg tea.Msg) {
	var fresh widget.Field
	if fresh.Update(msg) && !f.typed && (!strings.HasSuffix(f.Value(), "/") || strings.ContainsAny(fresh.Value()[:1], "/~")) {
		f.SetValue("")
	}
	if f.Update(msg) {
		f.typed = true
	}
}

// click picks the choice drawn at a column, if there is one.
func (f *field) click(x int) bool {
	i := slices.IndexFunc(f.spans, func(s span) bool { return s.start <= x && x < s.end })
	if i >= 0 {
		f.pick(f.spans[i].choice)
	}
	return i >= 0
}
