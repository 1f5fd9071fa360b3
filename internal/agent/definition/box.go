package definition

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/agent"
)

func (b boxTable) isSet() bool { return b.Marker.isSet() || b.Side.isSet() || b.hasEdges() }

func (b boxTable) hasEdges() bool { return b.Top.isSet() && b.Bottom.isSet() }

// find returns the box around the cursor. An earlier prompt may look just like
// the box, but the cursor is not in it. The frame's rows inside have no margin.
func (b boxTable) find(s agent.Screen) (agent.Frame, bool) {
	caret := s.Last(agent.Row.HasCaret)
	if !b.isSet() || caret < 0 || b.isEdge(s[caret]) {
		return agent.Frame{}, false
	}
	find := b.findByMarks
	if b.Side.isSet() {
		find = b.findBySide
	}
	frame, found := find(s, caret)
	if !found || b.Below.isSet() && !b.Below.matches(textOf(frame.Below)) {
		return agent.Frame{}, false
	}
	return frame, true
}

// findBySide finds a box whose rows all begin alike.
func (b boxTable) findBySide(s agent.Screen, caret int) (agent.Frame, bool) {
	isOutside := func(row agent.Row) bool {
		_, hasSide := b.Side.margin(row)
		return !hasSide
	}
	margin, hasSide := b.Side.margin(s[caret])
	if !hasSide {
		return agent.Frame{}, false
	}
	first := s[:caret].Last(isOutside) + 1
	end := len(s)
	if rows := slices.IndexFunc(s[caret:], isOutside); rows >= 0 {
		end = caret + rows
	}
	var inside agent.Screen
	for _, row := range s[first:end] {
		inside = append(inside, row.Right(margin))
	}
	if b.Footer {
		inside = inside.Through(agent.Row.Blank)
	}
	if inside.Last(agent.Row.HasCaret) < 0 {
		return agent.Frame{}, false
	}
	for inside[0].Blank() && !inside[0].Caret {
		inside = inside[1:]
	}
	return agent.Frame{Above: s[:first], Inside: inside, Below: s[end:]}, true
}

// findByMarks finds a box by its marker and its edges.
func (b boxTable) findByMarks(s agent.Screen, caret int) (agent.Frame, bool) {
	first := b.firstRow(s, caret)
	end := b.endRow(s, caret)
	if first < 0 || end < 0 {
		return agent.Frame{}, false
	}
	margin, isMarked := b.margin(s[first])
	if !isMarked {
		return agent.Frame{}, false
	}
	frame := agent.Frame{Above: s[:first], Below: s[end:]}
	for _, row := range s[first:end] {
		if !row.Wrapped {
			row = row.Right(margin)
		}
		frame.Inside = append(frame.Inside, row)
	}
	if b.Top.isSet() {
		frame.Above = s[:first-1]
		frame.Scrolled = strings.Contains(s[first-1].Text, "↑")
	}
	if b.Bottom.isSet() {
		frame.Below = s[end+1:]
		frame.Clipped = strings.Contains(s[end].Text, "↓")
	}
	return frame, true
}

func (b boxTable) isEdge(row agent.Row) bool {
	return b.Top.matchesRow(row) || b.Bottom.matchesRow(row)
}

// firstRow returns the row where the text begins, or -1.
func (b boxTable) firstRow(s agent.Screen, caret int) int {
	if b.Top.isSet() {
		edge := s[:caret].Last(b.isEdge)
		if edge < 0 || !b.Top.matchesRow(s[edge]) {
			return -1
		}
		return edge + 1
	}
	// With no edge, a draft's later rows are indented or wrapped. Any other may be output after a prompt.
	for i := caret; i >= 0; i-- {
		if _, isMarked := b.margin(s[i]); isMarked {
			return i
		}
		if s[i].Indent() == 0 && !s[i].Wrapped {
			break
		}
	}
	return -1
}

// endRow returns the row after the text, or -1.
func (b boxTable) endRow(s agent.Screen, caret int) int {
	if !b.Bottom.isSet() {
		return caret + 1
	}
	edge := slices.IndexFunc(s[caret:], b.isEdge)
	if edge < 0 || !b.Bottom.matchesRow(s[caret+edge]) {
		return -1
	}
	return caret + edge
}

// margin returns the column at which the text begins, if the row has the marker.
func (b boxTable) margin(row agent.Row) (column int, isMarked bool) {
	if !b.Marker.isSet() {
		return 0, true
	}
	return b.Marker.margin(row)
}

// margin returns the column after the pattern, if the row begins with that.
func (p pattern) margin(row agent.Row) (column int, found bool) {
	text := row.Text + "    " // A row has lost its last blanks, and a marker often ends in some.
	match := p.expression.FindStringIndex(text)
	if match == nil || strings.TrimSpace(text[:match[0]]) != "" {
		return 0, false
	}
	return ansi.StringWidth(text[:match[1]]), true
}

func (b boxTable) read(frame agent.Frame) *agent.Box {
	var solid []string
	for _, row := range frame.Inside {
		solid = append(solid, row.Solid)
	}
	box := &agent.Box{Draft: strings.TrimRight(strings.Join(solid, "\n"), " \n"), Scrolled: frame.Scrolled, Clipped: frame.Clipped}
	first := frame.Inside[0]
	caretAtStart := first.Caret && first.Column == 0 && !frame.Scrolled
	if caretAtStart && b.Placeholder.matches(strings.TrimSpace(textOf(frame.Inside))) {
		box.Draft = ""
	}
	box.AtStart = caretAtStart && box.Draft != ""
	return box
}
