package widget

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/hailmux/hailmux/themes"
)

func styles() *Styles {
	theme, _ := themes.Load("dark", nil, themes.Terminal{})
	return NewStyles(theme)
}

func TestAFieldEditsWholeCharacters(t *testing.T) {
	var f Field
	for _, msg := range []tea.Msg{
		tea.PasteMsg{Content: "src/日本\r\n👩‍👩‍👧\x1b\n"},
		tea.KeyPressMsg{Code: tea.KeyLeft},
		tea.KeyPressMsg{Code: tea.KeyBackspace},
		tea.KeyPressMsg{Code: 'w', Mod: tea.ModCtrl},
		tea.KeyPressMsg{Code: 'x', Text: "x"},
	} {
		f.Update(msg)
	}
	if got := f.Value(); got != "src/x␛" {
		t.Errorf("the field holds %q", got)
	}
}

func TestAFieldKeepsItsCursorInView(t *testing.T) {
	s := styles()
	var f Field
	f.SetValue(strings.Repeat("語", 5000) + "end")
	for width := 6; width < 12; width++ {
		line, cursor := f.Draw(s, width)
		if Width(line) != width || cursor >= width || !strings.HasSuffix(ansi.Strip(ansi.Truncate(line, cursor, "")), "end") {
			t.Errorf("at width %d: %q with the cursor at %d", width, line, cursor)
		}
	}
}

func TestAListScrollsToItsCursorAndIsClickedWhereItIsDrawn(t *testing.T) {
	l := List{ItemHeight: 2}
	l.SetCount(10)
	l.Move(7)
	lines := l.Draw(styles(), 3, 7, func(i int) []string { return []string{string(rune('0' + i))} })
	if got := strings.Join(strings.Fields(ansi.Strip(strings.Join(lines, " "))), " "); got != "5 6 ▌7 ▌" {
		t.Errorf("drew %q", got)
	}
	if index, found := l.ItemAt(3); !found || index != 6 {
		t.Errorf("the second item on show is %d", index)
	}
	if index, found := l.ItemAt(6); found {
		t.Errorf("the spare line holds item %d", index)
	}
}

func TestTheQuickWidthIsTheTrueOne(t *testing.T) {
	pieces := []string{"a", " ", "1", "m", "\x1b[1;38:5:9m", "\x1b[m", "\x1b[", "\x1b[2J", "─", "▌", "▟", "·", "…", "›", "•", "▸", "宽", "\u0301", "\ufe0f", "\t", "\xff"}
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5).Draw(t, "pieces"), "")
		if got, want := Width(line), ansi.StringWidth(line); got != want {
			t.Fatalf("%q is %d wide, not %d", line, want, got)
		}
	})
}
