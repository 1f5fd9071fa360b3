package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/engine/internal/grid"
)

// A sample is output for a terminal of some size.
type sample struct {
	name       string
	cols, rows int
	output     string
	scrollback bool // tmux's must be equal too
}

// A difference is output on 6 columns and 3 rows that another terminal shows
// differently, and why that is intended. The generated samples avoid it.
type difference struct{ output, reason string }

func (d difference) sample() sample { return sample{d.reason, 6, 3, d.output, true} }

var differencesFromVT = []difference{
	{"abcde漢", "x/vt loses a wide character at the right edge"},
	{"\x1b]0;✳ x\a", "x/vt ends a string at the byte 0x9c inside a character"},
	{"ab\r\x1b[4hX", "x/vt has no insert mode"},
	{"\x1b)0\x0eq", "x/vt ignores shift out"},
	{"\x1b[sab\x1b[uX", "x/vt ignores CSI u"},
	{"a\x1b[?47hb", "x/vt ignores mode 47"},
	{"─\x1b[b", "x/vt repeats only ASCII"},
	{"abc\x1b[2G\x1b[1J", "x/vt erases the cursor's whole row for ED 1"},
	{"a\x1b[3J", "x/vt clears the screen with the scrollback"},
	{"abcdef\x1b[K", "we spare a full row's last column, as tmux does"},
	{"\x1b[?2026ha", "x/vt holds no frame back"},
}

// commonOutput returns output that all terminals agree on: text that may wrap
// or be wide but not both, and a known cursor before each edit.
func commonOutput(r *rand.Rand, cols, rows int) string {
	var out strings.Builder
	for range 60 {
		fmt.Fprintf(&out, "\x1b[%d;%dH", 1+r.IntN(rows), 1+r.IntN(cols))
		switch n := 1 + r.IntN(3); r.IntN(12) {
		case 0:
			top := 1 + r.IntN(rows-1)
			fmt.Fprintf(&out, "\x1b[%d;%dr\x1b[%dH%s\x1b[r", top, top+1+r.IntN(rows-top), top,
				pick(r, "\n\n\n", "\x1bM", "\x1b[L", "\x1b[2M", "\x1b[S", "\x1b[2T"))
		case 1, 2:
			fmt.Fprintf(&out, "\x1b[%d%c*", n, pick(r, []rune("ABCDEFGd")...))
		case 3:
			fmt.Fprintf(&out, "\x1b[%dG\x1b[%d%c", 1+r.IntN(cols/2), n, pick(r, []rune("@PX")...))
		case 4:
			out.WriteString(pick(r, "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[J"))
		case 5:
			out.WriteString(pick(r, "\r\n", "\x1bD", "\x1b7\x1b[H*\x1b8*", "\x1b(0lqk\x1b(B", "\r-\x1b[3b"))
		case 6:
			fmt.Fprintf(&out, "\x1b[%sm%s\x1b[m", pick(r, "1", "2;3", "4", "7;92", "9"), pick(r, codeWords...))
		default:
			out.WriteString(phrase(r, r.IntN(2*cols), 0.3))
		}
	}
	return out.String() + "\x1b[H\x1b[2K" + pick(r, wideWords[:10]...) + "\t*"
}

func generatedSamples(n int) (samples []sample) {
	for seed := range uint64(n) {
		r := rand.New(rand.NewPCG(seed, 2))
		cols, rows := 12+r.IntN(30), 3+r.IntN(8)
		samples = append(samples, sample{fmt.Sprint("generated ", seed), cols, rows, commonOutput(r, cols, rows), false})
	}
	for _, f := range floods {
		samples = append(samples, sample{f.name, 200, 50, string(flood(f.piece, 16<<10)), true})
	}
	return samples
}

// recordedSamples returns the agents' sessions, each up to the middle and up to
// its end or first resize, since terminals reflow each in their own way.
func recordedSamples(t *testing.T) (samples []sample) {
	paths := must(filepath.Glob("../testdata/recordings/*/*/session.cast"))
	if len(paths) == 0 {
		t.Fatal("no recordings")
	}
	for _, path := range paths {
		decoder := json.NewDecoder(bytes.NewReader(must(os.ReadFile(path))))
		var header struct{ Width, Height int }
		equal(t, decoder.Decode(&header), nil)
		var writes []string
		for event := []any{}; decoder.Decode(&event) == nil && event[1] != "r"; {
			if event[1] == "o" {
				writes = append(writes, event[2].(string))
			}
		}
		for _, n := range []int{len(writes) / 2, len(writes)} {
			name := fmt.Sprint(strings.TrimPrefix(filepath.Dir(path), "../testdata/recordings/"), " ", n)
			samples = append(samples, sample{name, header.Width, header.Height, strings.Join(writes[:n], "") + "\x18\x1b[?2026l", false})
		}
	}
	return samples
}

// referenceStyle is a style as x/vt keeps it.
func referenceStyle(s Style) uv.Style {
	convert := func(c Color) color.Color {
		switch r, g, b := c.RGB(); c.Kind() {
		case BasicColor, IndexedColor:
			return ansi.IndexedColor(c.Index())
		case TrueColor:
			return color.RGBA{r, g, b, 0xff}
		default:
			return nil
		}
	}
	out := uv.Style{Fg: convert(s.Fg), Bg: convert(s.Bg), UnderlineColor: convert(s.Underline), Underline: uv.Underline(s.Attrs / Underline)}
	for ours, theirs := range map[Attrs]uint8{
		Bold: uv.AttrBold, Dim: uv.AttrFaint, Italic: uv.AttrItalic, grid.Blink: uv.AttrBlink,
		Reverse: uv.AttrReverse, grid.Hidden: uv.AttrConceal, grid.Strike: uv.AttrStrikethrough,
	} {
		if s.Attrs&ours != 0 {
			out.Attrs |= theirs
		}
	}
	return out
}

// differsFromVT returns the first cell or cursor on which x/vt disagrees, if any.
func differsFromVT(t *testing.T, s sample) (found string) {
	ref := reference(t, s.cols, s.rows)
	ref.WriteString(s.output)
	guarded(t, written(s.cols, s.rows, s.output)).Read(func(screen Screen) {
		if at := ref.CursorPosition(); at.X != screen.Cursor.X || at.Y != screen.Cursor.Y {
			found = fmt.Sprintf("the cursor is at %+v, and in x/vt at %v", screen.Cursor, at)
		}
		for i := s.cols*s.rows - 1; i >= 0; i-- {
			x, row := i%s.cols, screen.Row(i/s.cols)
			ours, theirs := row.At(x), ref.CellAt(x, i/s.cols)
			if ours.Width() == 0 || ours == (Cell{}) && theirs.Equal(&uv.EmptyCell) {
				continue
			}
			if style := referenceStyle(ours.Style()); row.Table.Text(ours) != theirs.Content || !style.Equal(&theirs.Style) {
				found = fmt.Sprintf("cell %d of %q is %q %v, and in x/vt %q %v", x, row, row.Table.Text(ours), style, theirs.Content, theirs.Style)
			}
		}
	})
	return found
}

func TestScreensEqualThoseOfVT(t *testing.T) {
	for _, s := range append(generatedSamples(100), recordedSamples(t)...) {
		s.output = strings.ReplaceAll(s.output, "\x1b]0;✳", "\x1b]0;*") // the byte 0x9c
		if found := differsFromVT(t, s); found != "" {
			t.Errorf("%s: %s", s.name, found)
		}
	}
}

func TestIntendedDifferencesFromVTAreReal(t *testing.T) {
	for _, d := range differencesFromVT {
		if differsFromVT(t, d.sample()) == "" {
			t.Errorf("no longer so: %s", d.reason)
		}
	}
}

func TestRecordingsSurviveASnapshot(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, s := range recordedSamples(t) {
		checkSnapshot(t, written(s.cols, s.rows), s.output, r.IntN(len(s.output)), Update{})
	}
}
