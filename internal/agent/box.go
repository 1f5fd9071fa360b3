package agent

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// markerWidth is the width of an input box's marker and the blank after it.
const markerWidth = 2

// Frame is a screen divided at its input box.
type Frame struct {
	// Inside is the rows of the box. The first begins with its marker.
	Above, Inside, Below Screen
	// Scrolled and Clipped are as in [Box].
	Scrolled, Clipped bool
}

// RuledBox finds an input box that is drawn between two rules, and whose first
// row begins with one of the markers. A short pane may lack the lower rule.
func (s Screen) RuledBox(markers string) (Frame, bool) {
	last := s.Last(Row.Rule)
	if last < 0 {
		return Frame{}, false
	}
	if clipped, ok := s.boxBetween(last, len(s), markers); ok && clipped.reachesTheFoot() {
		clipped.Clipped = true
		return clipped, true
	}
	frame, ok := s.boxBetween(s[:last].Last(Row.Rule), last, markers)
	frame.Clipped = strings.Contains(s[last].Text, "↓")
	return frame, ok
}

// boxBetween takes the rows between a rule and another row for an input box.
func (s Screen) boxBetween(top, bottom int, markers string) (Frame, bool) {
	if top < 0 || bottom-top < 2 {
		return Frame{}, false
	}
	frame := Frame{
		Above:    s[:top],
		Inside:   slices.Clone(s[top+1 : bottom]),
		Below:    s[min(bottom+1, len(s)):],
		Scrolled: strings.Contains(s[top].Text, "↑"),
	}
	first := &frame.Inside[0]
	if frame.Scrolled { // The marker has gone out of sight with the draft's start.
		first.Text = ">" + skipRunes(first.Text, 1)
		first.Solid = ">" + skipRunes(first.Solid, 1)
	}
	marker, _ := utf8.DecodeRuneInString(strings.TrimLeft(first.Text, " "))
	return frame, strings.ContainsRune(markers, marker)
}

// reachesTheFoot reports whether rows with no rule below them are a box all the
// same. A dialog's pointer is indented, and so are a draft's later rows.
func (f Frame) reachesTheFoot() bool {
	return f.Inside.Last(Row.AtEdge) == 0 && f.Above.Last(Row.HasCaret) < 0
}

// Box reads the box. Faint text is no draft, and neither is a placeholder, for
// screens that have no faint.
func (f Frame) Box(isPlaceholder func(string) bool) *Box {
	draft := strings.TrimRight(f.text(func(r Row) string { return r.Solid }), " \n")
	// A drawn cursor makes the first letter of a faint placeholder solid.
	onlyCursor := func(whole string) bool { return utf8.RuneCountInString(draft) == 1 && len(whole) > len(draft) }
	if f.Prompts(isPlaceholder) || f.Prompts(onlyCursor) {
		draft = ""
	}
	box := &Box{Draft: draft, Scrolled: f.Scrolled, Clipped: f.Clipped}
	if strings.HasPrefix(strings.TrimSpace(f.Inside.Head()), "!") {
		box.Draft = "!" + draft // The marker of shell mode was typed.
		return box
	}
	box.AtStart = draft != "" && f.CaretAtStart()
	return box
}

// Prompts reports whether the box shows a placeholder that matches. The same
// words are a draft if the caret stands after any of them.
func (f Frame) Prompts(match func(text string) bool) bool {
	caretIsUnknown := f.Inside.Last(Row.HasCaret) < 0
	if !caretIsUnknown && !f.CaretAtStart() {
		return false
	}
	return match(strings.TrimSpace(f.text(func(r Row) string { return r.Text })))
}

// CaretAtStart reports whether the caret stands before all of the box's text.
func (f Frame) CaretAtStart() bool {
	first := f.Inside[0]
	return first.Caret && first.Column <= f.margin() && !f.Scrolled
}

func (f Frame) margin() int { return f.Inside[0].Indent() + markerWidth }

// text joins one reading of the box's rows, without their margin.
func (f Frame) text(of func(Row) string) string {
	var lines []string
	for _, row := range f.Inside {
		lines = append(lines, skipRunes(of(row), f.margin()))
	}
	return strings.Join(lines, "\n")
}
