package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

func TestOutput(t *testing.T) {
	const abcd = "a\r\nb\r\nc\r\nd"
	// Each runs on 6 columns and 4 rows.
	for _, c := range []struct{ name, output, want string }{
		{"text wraps", "abcdefgh", "abcdef>gh"},
		{"a full row does not wrap before more comes", "abcdef\r\ng", "abcdef|g"},
		{"a colour keeps a waiting wrap", "abcdef\x1b[31mg", "abcdef>g"},
		{"erasing spares a full row", "abcdef\x1b[m\x1b[Kg", "abcdef>g"},
		{"backspace leaves the last column", "abcdef\bX", "abcdXf"},
		{"without autowrap the last column is overwritten", "\x1b[?7labcdefgh", "abcdeh"},
		{"a line feed keeps the column", "ab\ncd", "ab|  cd"},
		{"newline mode returns the carriage", "\x1b[20hab\ncd", "ab|cd"},
		{"a tab stops at the edge", "a\tb", "a    b"},
		{"tab stops can be set", "\x1b[3g\x1b[3G\x1bH\ra\tb\x1b[Zc", "a c"},
		{"a wide character fits exactly", "abcd漢", "abcd漢"},
		{"a wide character wraps whole", "abcde漢", "abcde>漢"},
		{"overwriting the left half erases the right", "漢字\rx", "x 字"},
		{"overwriting the right half erases the left", "漢字\x1b[2Gx", " x字"},
		{"inserting pushes a wide character off whole", "abcd漢\r\x1b[@", " abcd"},
		{"deleting half a wide character erases it", "漢ab\r\x1b[P", " ab"},
		{"a mark joins its letter", "e\u0301\x1b[2Gx", "e\u0301x"},
		{"a mark joins across a colour", "e\x1b[31m\u0301\x1b[2Gx", "e\u0301x"},
		{"a mark joins in the last column", "abcdee\u0301x", "abcdee\u0301>x"},
		{"a mark with nothing to join is dropped", "\u0301a", "a"},
		{"a joined emoji is one wide cell", "👨‍🔬\x1b[3Gx", "👨‍🔬x"},
		{"a skin tone joins", "👋🏾\x1b[3Gx", "👋🏾x"},
		{"flags pair up", "🇳🇴🇸🇪\x1b[3Gxy", "🇳🇴xy"},
		{"jamo make a syllable", "\u1112\u1161\u11ab\x1b[3Gx", "\u1112\u1161\u11abx"},
		{"the emoji selector widens", "❤\ufe0f\x1b[3Gx", "❤\ufe0fx"},
		{"widening in the last column wraps", "abcde❤\ufe0fx", "abcde>❤\ufe0fx"},
		{"bad UTF-8 shows, and spares the next sequence", "a\xe2\x82\x1b[Cb", "a\ufffd\ufffd b"},
		{"C1 codes and bidi overrides are dropped", "a\u009b\u202eb", "ab"},
		{"insert mode", "abc\r\x1b[4hX漢", "X漢abc"},
		{"line drawing", "\x1b(0lqk\x1b(Bq", "┌─┐q"},
		{"shift out and in", "\x1b)0q\x0eq\x0fq", "q─q"},
		{"repeat", "─\x1b[3b", "────"},
		{"repeat stops after a row", "a\x1b[999999b", "aaaaaa>a"},
		{"erase characters", "abcdef\x1b[2G\x1b[2X", "a  def"},
		{"erase to the left", "abcdef\x1b[3G\x1b[1K", "   def"},
		{"erase above stops at the cursor", "ab\r\ncde\x1b[2G\x1b[1J", "|  e"},
		{"erase below", abcd + "\x1b[2;2H\x1b[J", "a|b"},
		{"erasing a row's end ends its wrap", "abcdefgh\x1b[1;4H\x1b[K", "abc|gh"},
		{"rows scroll into the scrollback", abcd + "\r\ne\r\nf", "a|b|=c|d|e|f"},
		{"a wrap reaches across the scrollback's edge", "abcdefg\n\n\n", "abcdef>=g"},
		{"clearing the screen ends that wrap", "abcdefg\n\n\n\x1b[2J\x1b[Hx", "abcdef|=x"},
		{"erasing the scrollback spares the screen", abcd + "\r\ne\x1b[3J", "b|c|d|e"},
		{"a region at the top feeds the scrollback", abcd + "\x1b[1;2r\x1b[2H\nx\r\ny", "a|b|=x|y|c|d"},
		{"a lower region does not", abcd + "\x1b[2;3r\x1b[3H\nx", "a|c|x|d"},
		{"reverse index scrolls the region", abcd + "\x1b[2;3r\x1b[2H\x1bMx", "a|x|b|d"},
		{"insert lines", abcd + "\x1b[2H\x1b[2L", "a|||b"},
		{"deleted lines are gone", abcd + "\x1b[H\x1b[2M", "c|d"},
		{"scroll up and down", abcd + "\x1b[S\x1b[2T", "a|=||b|c"},
		{"origin mode keeps to the region", "\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", "|a| b"},
		{"the cursor stops at a margin", "\x1b[2;3r\x1b[2H\x1b[9Aa\x1b[9Bb", "|a| b"},
		{"save and restore", "a\x1b7\x1b[3;3Hb\x1b8c\x1b[s\r\x1b[ud", "acd||  b"},
		{"the alternate screen has no scrollback", "x\x1b[?1049h\r" + abcd + "\r\ne", "b|c|d|e"},
		{"leaving it restores the screen and cursor", "x\x1b[?1049h\x1b[3;3Hy\x1b[?1049lz", "xz"},
		{"mode 47 leaves the cursor", "x\x1b[?47hy\x1b[?47lz", "x z"},
		{"a reset spares the scrollback", abcd + "\r\ne\x1b[?7l\x1bcabcdefg", "a|=abcdef>g"},
		{"a title may hold the byte 0x9c", "\x1b]0;✳ busy\aa", "a"},
		{"strings are swallowed", "\x1b_Gé\x1b\\\x1bPq#0\a\x1b\\a", "a"},
		{"cancel ends a sequence", "\x1b[3\x18a\x1b]0;x\x1ab", "ab"},
		{"a control code runs inside a sequence", "ab\x1b[\r1Cc", "ac"},
		{"huge counts are clamped", "\x1b[99999999999999999999;99999999999Hx", "|||     x"},
		{"an overlong sequence is ignored", "\x1b[" + strings.Repeat("0", 300) + "3Ca", "a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			equal(t, picture(written(6, 4, c.output)), c.want)
			bytewise := New(6, 4, 10)
			for _, b := range []byte(c.output) {
				bytewise.Write([]byte{b})
			}
			equal(t, picture(bytewise), c.want)
		})
	}
}

func TestStylesReachTheScreenAndTheScrollback(t *testing.T) {
	for codes, want := range map[string]Style{
		"1;2;3;5;7;8;9;53":       {Attrs: Bold | Dim | Italic | grid.Blink | Reverse | grid.Hidden | grid.Strike | grid.Overline},
		"1;2;3;22":               {Attrs: Italic},
		"1;31;;4":                {Attrs: Underline},
		"31;102":                 {Fg: Basic(1), Bg: Basic(10)},
		"97;47;39":               {Bg: Basic(7)},
		"38;5;1;48;2;1;2;3;1":    {Fg: Indexed(1), Bg: RGB(1, 2, 3), Attrs: Bold},
		"38:2::9:8:7;48:2:1:2:3": {Fg: RGB(9, 8, 7), Bg: RGB(1, 2, 3)},
		"48;2;255;255;255":       {Bg: RGB(255, 255, 255)},
		"4:3;58:5:9":             {Attrs: grid.CurlyUnderline, Underline: Indexed(9)},
		"21;58;2;0;0;0":          {Attrs: grid.DoubleUnderline, Underline: RGB(0, 0, 0)},
		"4;4:0":                  {},
		"32;38;5;999;1":          {Fg: Basic(2), Attrs: Bold},
		"38;2;1":                 {},
	} {
		output := "\x1b[" + codes + "mx\x1b[m\r\n"
		written(4, 2, output, output).Read(func(s Screen) {
			equal(t, s.Row(0).At(0).Style(), want)
			equal(t, s.Line(s.First).At(0).Style(), want)
		})
	}
}

func TestErasingKeepsOnlyTheBackground(t *testing.T) {
	written(4, 2, "\x1b[1;4;31;44m\x1b[2J").Read(func(s Screen) {
		equal(t, s.Row(1).At(3).Style(), Style{Bg: Basic(4)})
	})
}

func TestText(t *testing.T) {
	term := written(4, 3, "old\r\n\x1b[1mab\x1b]8;id=1;http://x/a;b\ac\x1b]8;;\a\x1b[mde  \r\n")
	equal(t, term.Text(TextOptions{}), "abcd\ne\n")
	equal(t, term.Text(TextOptions{Scrollback: true, Join: true}), "old\nabcde\n")
	equal(t, term.Text(TextOptions{ANSI: true}), "\x1b[1mab\x1b]8;;http://x/a;b\x1b\\c\x1b[m\x1b]8;;\x1b\\d\ne\n")
	equal(t, New(4, 3, 0).Text(TextOptions{}), "")
}

func TestScrollbackKeepsItsLimitAndItsNumbers(t *testing.T) {
	term := New(20, 2, 1000)
	for n := range 5000 {
		fmt.Fprintf(term, "line %d\r\n", n)
	}
	term.Read(func(s Screen) {
		equal(t, s.Top-s.First, 1000)
		for n := s.First; n <= s.Top; n++ {
			equal(t, s.Line(n).String(), fmt.Sprint("line ", n))
		}
		equal(t, s.Line(s.First-1).String(), "")
	})
}

func TestStampsChangeOnlyWithTheirRows(t *testing.T) {
	term := written(6, 3, "a\r\nb\r\nc")
	stamps := func() (all [3]uint64) {
		term.Read(func(s Screen) { all = [...]uint64{s.Row(0).Stamp, s.Row(1).Stamp, s.Row(2).Stamp} })
		return all
	}
	before := stamps()
	write(term, "x\n")
	after := stamps()
	equal(t, after[0], before[1])
	equal(t, slices.Contains(before[:], after[1]) || slices.Contains(before[:], after[2]), false)
}

func TestSynchronizedOutputShowsOnlyWholeFrames(t *testing.T) {
	term := written(6, 2, "old", "\x1b[?2026h\x1b[2J\x1b[Hne")
	equal(t, picture(term), "old")
	equal(t, cursorOf(term).X, 3)
	write(term, "w!\x1b[?2026l\x1b[?2026h\r\n\n\ntorn")
	equal(t, picture(term), "new!")
	write(term, "\x1b[?2026l")
	equal(t, picture(term), "new!||=|torn")
}

func TestSynchronizedOutputHasATimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		term := written(6, 2, "\x1b[?2026hstuck")
		start, shown := time.Now(), make(chan string, 2)
		time.Sleep(heldFrameTimeout / 2)
		write(term, "\x1b[?2026h")
		term.Watch(func() { shown <- picture(term) })
		equal(t, <-shown, "stuck")
		equal(t, time.Since(start), heldFrameTimeout)
	})
}

func TestGraphemesAndLinksAreSweptAndStayRight(t *testing.T) {
	term := guarded(t, written(20, 3, "\x1b]8;;http://kept\ae\u0301\x1b]8;;\a"))
	for n := range 20_000 {
		fmt.Fprintf(term, "\x1b[2H\x1b]8;;http://x/%d\a%c\u0301", n, 0x4e00+n)
	}
	term.Read(func(s Screen) {
		kept, last := s.Row(0), s.Row(1)
		equal(t, kept.String()+kept.Table.Link(kept.At(0)), "e\u0301http://kept")
		equal(t, last.String()+last.Table.Link(last.At(0)), string(rune(0x4e00+19_999))+"\u0301http://x/19999")
		equal(t, kept.Table.Len() < 2000, true)
	})
}

func TestLinksAreASCIIWithoutControls(t *testing.T) {
	equal(t, written(9, 1, "\x1b]8;;a/✳\x01\u009c b\ax").Text(TextOptions{ANSI: true}), "\x1b]8;;a/%E2%9C%B3 b\x1b\\x\x1b]8;;\x1b\\\n")
}

func TestHostileOutputIsBounded(t *testing.T) {
	var links strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&links, "\x1b]8;;%02000d\ax", n)
	}
	for name, output := range map[string]string{
		"a string without end":   "\x1b]0;" + strings.Repeat("x", 8<<20),
		"a sequence without end": "\x1b[" + strings.Repeat("1;", 1<<20),
		"a grapheme without end": "e" + strings.Repeat("\u0301", 1<<20),
		"titles pushed":          strings.Repeat("\x1b]2;"+strings.Repeat("t", 5000)+"\a\x1b[22t", 1000),
	} {
		if size := len(guarded(t, written(80, 24, output)).Snapshot().Data); size > 100<<10 {
			t.Errorf("%s leaves %d bytes of state", name, size)
		}
	}
	term := New(80, 2, 1000)
	write(term, links.String())
	if size := len(term.Snapshot().Data); size > 5<<20 {
		t.Errorf("20 MB of links leave %d bytes of state", size)
	}
}

func TestResize(t *testing.T) {
	// Each starts on 6 columns and 4 rows; "_" is typed after the resize.
	for _, c := range []struct {
		name, output string
		cols, rows   int
		want         string
	}{
		{"narrowing wraps", "abcde\r\nf", 3, 4, "abc>de|f_"},
		{"widening joins", "abcdefgh\r\ni", 9, 4, "abcdefgh|i_"},
		{"the cursor keeps to its letter", "abcdefgh\x1b[2;1H", 4, 4, "abcd>ef_h"},
		{"the blank after a prompt stays", "abc$ ", 4, 4, "abc$> _"},
		{"a cursor at the new edge waits to wrap", "abcd", 4, 4, "abcd>_"},
		{"wide characters stay whole", "a漢字b", 4, 4, "a漢>字b_"},
		{"the gap before a wide character closes", "abcde漢", 9, 4, "abcde漢_"},
		{"a real blank before one does not", "abcde 漢", 9, 4, "abcde 漢_"},
		{"coloured blanks make no rows", "a\x1b[44m\x1b[K\x1b[m\r\nb", 3, 4, "a|b_"},
		{"the scrollback is wrapped too", "abcde\r\n1\r\n2\r\n3\r\n4", 3, 4, "abc>de|=1|2|3|4_"},
		{"fewer rows drop blank ones first", "a\r\nb", 6, 2, "a|b_"},
		{"and then scroll", "a\r\nb\r\nc", 6, 2, "a|=b|c_"},
		{"text below the cursor is kept", "a\r\nb\r\nc\x1b[H", 6, 1, "a|b|=_"},
		{"more rows bring lines back", "a\r\nb\r\nc\r\nd\r\ne", 6, 6, "a|b|c|d|e_"},
		{"but not onto a cleared screen", "a\n\n\n\n\x1b[H\x1b[2J", 7, 6, "a|=_"},
		{"the alternate screen is cut", "\x1b[?1049habc漢\r\n", 4, 4, "abc|_"},
		{"the region is reset", "\x1b[1;2r\x1b[?6h\x1b[2H", 5, 4, "|_"},
	} {
		t.Run(c.name, func(t *testing.T) {
			term := guarded(t, written(6, 4, c.output))
			term.Resize(c.cols, c.rows)
			write(term, "_")
			equal(t, picture(term), c.want)
		})
	}
}

func TestTheMainScreenReflowsBehindTheAlternateOne(t *testing.T) {
	term := written(6, 4, "abcde\x1b[?1049h")
	term.Resize(3, 4)
	write(term, "\x1b[?1049l_")
	equal(t, picture(term), "abc>de_")
}

func TestNarrowingAFullScrollbackLosesNothing(t *testing.T) {
	term, all := New(40, 5, 100), TextOptions{Scrollback: true}
	for n := range 200 {
		fmt.Fprintf(term, "%030d\r\n", n)
	}
	before := term.Text(all)
	term.Resize(1, 1)
	restored := New(9, 9, 100)
	restored.Apply(term.Snapshot())
	for _, term := range []*Terminal{term, restored} {
		term.Resize(40, 5)
		equal(t, term.Text(all), before)
	}
}
