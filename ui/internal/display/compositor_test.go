package display

import (
	"fmt"
	"image"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/terminal"
)

// glass is a terminal that takes everything at once.
type glass struct {
	terminal.Device
	screen  *engine.Terminal
	written []byte
}

func (g *glass) TryWrite(p []byte) (int, error) {
	g.written = append(g.written, p...)
	return g.screen.Write(p)
}

func newCompositor(t interface {
	Fatal(...any)
	Cleanup(func())
}, cols, rows int, profile colorprofile.Profile,
) (*compositor, *glass) {
	g := &glass{screen: engine.New(cols, rows, 0)}
	c := &compositor{
		device: g, fail: func(err error) { t.Fatal(err) },
		canvas: newCanvas(cols, rows), painter: painter{profile: profile}, viewports: map[string]*viewport{},
	}
	t.Cleanup(c.close)
	return c, g
}

// only shows one pane, and returns a function that prints in it and gives what was drawn.
func only(c *compositor, g *glass, scene Scene) (output func(string) string) {
	pane := scene.Panes[0]
	screen := engine.New(pane.Area.Dx(), pane.Area.Dy(), 0)
	c.show(scene, map[string]*engine.Terminal{pane.ID: screen}, false)
	return func(text string) (drawn string) {
		_, _ = screen.Write([]byte(text))
		c.locked(func() {
			c.drawAll()
			drawn, g.written = string(g.written), nil
		})
		return drawn
	}
}

func describe(cells []engine.Cell, table *engine.Table, cols int) string {
	var b strings.Builder
	for x := range cols {
		cell := engine.Row{Cells: cells}.At(x)
		fmt.Fprintf(&b, "%q%v%s ", table.Text(cell), cell.Style(), table.Link(cell))
	}
	return b.String()
}

var (
	texts  = []string{"a", "word ", "        ", "終端", "é", "e\u0301", "❤️", "👩‍💻", "🇩🇪", "─", "●"}
	looks  = []string{"\x1b[m", "\x1b[1;31m", "\x1b[44m", "\x1b[4:3;58;5;9m", "\x1b[38;2;1;2;3m", "\x1b]8;;http://a\a", "\x1b]8;;\a"}
	orders = []string{"\r\n", "\x1b[H", "\x1b[2;4H", "\x1b[K", "\x1b[2J", "\x1b[2P", "\x1b[L", "\x1b[?1049h", "\x1b[?1049l", "\x1b[?25l", "\x1b[?25h", "\x1b[5 q"}
)

func stream(t *rapid.T, kinds ...[]string) string {
	var pieces []string
	for _, kind := range kinds {
		pieces = append(pieces, kind...)
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "stream"), "")
}

func someScene(t *rapid.T) Scene {
	layer := func() []Layer {
		at := rapid.IntRange(-2, 22)
		return []Layer{{at.Draw(t, "x"), at.Draw(t, "y") / 4, stream(t, texts, looks, []string{"\n"})}}
	}
	split := rapid.IntRange(1, 20).Draw(t, "split")
	scene := Scene{
		Chrome: layer(), Overlays: layer(), Keys: "left", Dim: rapid.Bool().Draw(t, "dim"),
		Panes: []Pane{{"left", image.Rect(1, 1, split, 5)}, {"right", image.Rect(split, 0, 30, 4)}},
	}
	if rapid.Bool().Draw(t, "popup") {
		scene.Panes[1].Area = image.Rect(4, 2, 18, 4)
		scene.PopupFrame = []Layer{{3, 1, "+--------------+"}, {3, 2, "|\n|"}, {18, 2, "|\n|"}}
	}
	return scene
}

// After any history, the terminal shows what a new compositor would mean to draw.
func TestWhatIsWrittenEqualsTheIntent(t *testing.T) {
	const cols, rows = 24, 6
	rapid.Check(t, func(t *rapid.T) {
		c, g := newCompositor(t, cols, rows, colorprofile.TrueColor)
		screens := map[string]*engine.Terminal{"left": engine.New(12, 4, 5), "right": engine.New(16, 5, 5)}
		scene := someScene(t)
		c.show(scene, screens, true)
		for range 12 {
			if step := rapid.SampledFrom([]string{"left", "left", "right", "scene"}).Draw(t, "step"); step == "scene" {
				scene = someScene(t)
				c.show(scene, screens, true)
			} else {
				_, _ = screens[step].Write([]byte(stream(t, texts, looks, orders)))
				c.locked(c.drawAll)
			}
		}
		c.close()
		fresh, _ := newCompositor(t, cols, rows, colorprofile.TrueColor)
		fresh.show(scene, screens, true)
		g.screen.Read(func(s engine.Screen) {
			for y := range rows {
				got, want := describe(s.Row(y).Cells, s.Row(y).Table, cols), describe(fresh.canvas.row(y), &fresh.canvas.table, cols)
				if got != want {
					t.Fatalf("row %d\n got %s\nwant %s", y, got, want)
				}
			}
			if want := fresh.extras().cursor; s.Cursor.Visible != want.Visible || want.Visible && s.Cursor != want {
				t.Fatalf("cursor %+v, want %+v", s.Cursor, want)
			}
		})
	})
}

func TestAnEchoWritesOnlyItsCharacter(t *testing.T) {
	c, g := newCompositor(t, 40, 5, colorprofile.TrueColor)
	output := only(c, g, Scene{Keys: "p", Panes: []Pane{{"p", image.Rect(1, 1, 39, 4)}}})
	output("$ l")
	if drawn := output("s"); drawn != "s" {
		t.Errorf("wrote %q", drawn)
	}
	if drawn := output("\r$ ls"); drawn != "" {
		t.Errorf("wrote %q for no change", drawn)
	}
}

func TestNeitherKeysNorScenesPileFramesOnASlowLink(t *testing.T) {
	c, g := newCompositor(t, 200, 100, colorprofile.TrueColor)
	c.answered()
	output := only(c, g, Scene{Panes: []Pane{{"p", image.Rect(0, 0, 200, 100)}}})
	frames := 0
	for letter := 'a'; letter <= 'z'; letter++ {
		frames += strings.Count(output("\x1b[H"+strings.Repeat(string(letter), 200*100)), probe)
	}
	if frames != maxUnansweredUrgent {
		t.Errorf("%d frames went out unread", frames)
	}
	for range frames {
		c.answered()
	}
	if output(""); !strings.HasPrefix(g.screen.Text(engine.TextOptions{}), "zzz") {
		t.Error("the newest screen did not follow the answers")
	}
}

func TestTheKeypadModeFollowsThePane(t *testing.T) {
	c, g := newCompositor(t, 20, 4, colorprofile.TrueColor)
	output := only(c, g, Scene{Keys: "p", Panes: []Pane{{"p", image.Rect(0, 0, 5, 2)}}})
	output("")
	for _, mode := range []string{"\x1b=", "\x1b>"} {
		if drawn := output(mode); drawn != mode {
			t.Errorf("%q drew %q", mode, drawn)
		}
	}
}

func TestDisputedWidthsNeverMoveAFrame(t *testing.T) {
	// Each replacement plays a terminal that gives the grapheme another width.
	for grapheme, instead := range map[string]string{"❤️": "n", "👩‍💻": "wide", "●": "ww", "☺️": ""} {
		c, g := newCompositor(t, 12, 2, colorprofile.TrueColor)
		output := only(c, g, Scene{Chrome: []Layer{{0, 0, "|      |next"}}, Panes: []Pane{{"p", image.Rect(1, 0, 7, 1)}}})
		drawn := output("ghosts") + output("\rgh"+grapheme+"\x1b[5Gts")
		other := vt.NewEmulator(12, 2)
		_, _ = other.WriteString(strings.NewReplacer(grapheme, instead, probe, "").Replace(drawn))
		got, _, _ := strings.Cut(ansi.Strip(other.Render()), "\n")
		if !strings.HasPrefix(got, "|gh") || got[5:] != "ts|next" || strings.Contains(got, "o") {
			t.Errorf("%s drawn as %q: %q", grapheme, instead, got)
		}
	}
}

func TestColoursDegradeToTheTerminal(t *testing.T) {
	for profile, want := range map[colorprofile.Profile]string{
		colorprofile.TrueColor: "\x1b[1;38;2;255;0;0mx",
		colorprofile.ANSI256:   "\x1b[1;38;5;196mx",
		colorprofile.ANSI:      "\x1b[1;91mx",
		colorprofile.ASCII:     "\x1b[1mx",
	} {
		c, g := newCompositor(t, 10, 2, profile)
		output := only(c, g, Scene{Panes: []Pane{{"p", image.Rect(0, 0, 10, 2)}}})
		if drawn := output("\x1b[1;38;2;255;0;0mx"); !strings.Contains(drawn, want) {
			t.Errorf("%v: wrote %q", profile, drawn)
		}
	}
}

func TestNothingReachesTheTerminalAsACommand(t *testing.T) {
	const hostile = "\x1b]2;EVIL\a\x1b]52;c;?\a\x1bP+qEVIL\x1b\\\x1b_EVIL\x1b\\\x1b[21t\x1b[?1049l\x1b[99;99Hx\a"
	c, g := newCompositor(t, 20, 4, colorprofile.TrueColor)
	output := only(c, g, Scene{Title: "a\x1b\\\x1b[21t", Panes: []Pane{{"p", image.Rect(0, 0, 5, 2)}}})
	drawn := output(hostile)
	for _, leak := range []string{"EVIL", "]52", "\x1b[21t", "1049", "\a"} {
		if strings.Contains(drawn, leak) {
			t.Errorf("%q got through: %q", leak, drawn)
		}
	}
	if got := g.screen.Text(engine.TextOptions{}); got != "\n    x\n" {
		t.Errorf("drew outside its area: %q", got)
	}
}

func TestEndlessLinksKeepTheTableSmall(t *testing.T) {
	c, g := newCompositor(t, 20, 2, colorprofile.TrueColor)
	output := only(c, g, Scene{Overlays: []Layer{{5, 0, "👩‍💻"}}, Panes: []Pane{{"p", image.Rect(0, 0, 20, 2)}}})
	for n := range 5000 {
		if url := fmt.Sprint("http://a/", n); !strings.Contains(output("\r\x1b]8;;"+url+"\ax"), url) {
			t.Fatalf("%s was not drawn", url)
		}
	}
	c.close()
	if n, text := c.canvas.table.Len(), g.screen.Text(engine.TextOptions{}); n > 2000 || text != "x    👩‍💻\n" {
		t.Errorf("%d entries, showing %q", n, text)
	}
}

func BenchmarkFrameOfAScrollingPane(b *testing.B) {
	c, _ := newCompositor(b, 200, 50, colorprofile.TrueColor)
	screen := engine.New(200, 50, 0)
	v := &viewport{screen: screen, area: c.canvas.bounds(), stamps: make([]uint64, 50)}
	for n := 0; b.Loop(); n++ {
		_, _ = fmt.Fprintf(screen, "%s\r\n", strings.Repeat(fmt.Sprint(" \x1b[3", n%7, "mword\x1b[m", n), n%12))
		v.draw(c.canvas, &c.scene)
		c.painter.paint(c.canvas, extras{})
	}
}

func TestAHiddenCursorStaysAtTheCaretForAnInputMethod(t *testing.T) {
	c, g := newCompositor(t, 40, 6, colorprofile.TrueColor)
	output := only(c, g, Scene{Keys: "p", Panes: []Pane{{"p", image.Rect(2, 1, 39, 5)}}})
	for _, step := range []struct {
		output string
		caret  image.Point
	}{
		{"\x1b[?25l> 你好\x1b7\x1b[4Ha status line\x1b8", image.Pt(8, 1)},
		{"\x1b7\x1b[4Hanother\x1b8", image.Pt(8, 1)},
		{"\b\b", image.Pt(6, 1)},
	} {
		output(step.output)
		g.screen.Read(func(s engine.Screen) {
			if s.Cursor.Visible || image.Pt(s.Cursor.X, s.Cursor.Y) != step.caret {
				t.Errorf("after %q the cursor is %+v, want it hidden at %v", step.output, s.Cursor, step.caret)
			}
		})
	}
}

func TestThePiecesOfALinkShareAnID(t *testing.T) {
	c, g := newCompositor(t, 12, 4, colorprofile.TrueColor)
	output := only(c, g, Scene{Panes: []Pane{{"p", image.Rect(1, 0, 11, 4)}}})
	drawn := output("\x1b]8;;http://a\aa link that")
	drawn += output(" wraps\x1b]8;;http://b\aother")
	starts := regexp.MustCompile(`\x1b\]8;id=(\w+);http://(.)`).FindAllStringSubmatch(drawn, -1)
	idOf := map[string]string{}
	for _, start := range starts {
		if id, seen := idOf[start[2]]; seen && id != start[1] {
			t.Errorf("one link has two ids in %q", drawn)
		}
		idOf[start[2]] = start[1]
	}
	if len(starts) < 3 || len(starts) != strings.Count(drawn, "http://") || idOf["a"] == idOf["b"] {
		t.Errorf("wrote %q", drawn)
	}
}
