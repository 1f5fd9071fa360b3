package widget

import (
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/themes"
)

func areaWith(text string) (*TextArea, *Styles) {
	theme, _ := themes.Load("dark", nil, themes.Terminal{})
	area := &TextArea{Field: &Field{Multiline: true}}
	area.Field.SetValue(text)
	return area, NewStyles(theme)
}

func TestATextAreaWrapsBetweenWordsAndMovesByRows(t *testing.T) {
	area, s := areaWith("one two three\n\nabcdefghijkl")
	lines, cursor, isCut := area.Draw(s, 10, 9)
	for i := range lines {
		lines[i] = strings.TrimSpace(ansi.Strip(lines[i]))
	}
	if want := []string{"one two", "three", "", "abcdefghi", "jkl"}; !slices.Equal(lines, want) || cursor != image.Pt(3, 4) || isCut {
		t.Fatalf("%q, with the cursor at %v", lines, cursor)
	}
	if area.Move(1) || !area.Move(-1) || area.Field.after != "defghijkl" {
		t.Errorf("a row up, the cursor is before %q", area.Field.after)
	}
	if area.Click(image.Pt(30, 0)); area.Field.before != "one two" {
		t.Errorf("at the end of the first row, the cursor is after %q", area.Field.before)
	}
}

func TestATextAreaKeepsItsCursorInViewAndReachesEveryRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", " ", "\n", "\t", "宽字", "👩‍💻", "e\u0301", strings.Repeat("x", 30)}
	for _, count := range []int{1, 5, 40, 40, 40, 1600} {
		var text strings.Builder
		for range count {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		area, s := areaWith(text.String())
		width := 4 + count/20 + random.IntN(20)
		for moved := true; moved; moved = area.Move(-1) {
			lines, cursor, _ := area.Draw(s, width, 4)
			isOff := slices.ContainsFunc(lines, func(line string) bool { return Width(line) != width })
			if isOff || len(lines) > 4 || !cursor.In(image.Rect(0, 0, width, len(lines))) {
				t.Fatalf("at a width of %d: %q, with the cursor at %v", width, lines, cursor)
			}
		}
		if area.MoveAlong(0); area.Field.before != "" {
			t.Errorf("the cursor stops after %q", area.Field.before)
		}
	}
}
