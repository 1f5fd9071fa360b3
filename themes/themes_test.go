package themes

import (
	"fmt"
	"image/color"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

func linear(c color.Color) [3]float64 {
	r, g, b := channels(c)
	out := [3]float64{r, g, b}
	for i, v := range out {
		if out[i] = v / 12.92; v > 0.04045 {
			out[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return out
}

// contrast is the ratio that WCAG defines.
func contrast(a, b color.Color) float64 {
	luminance := func(c [3]float64) float64 { return 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] + 0.05 }
	la, lb := luminance(linear(a)), luminance(linear(b))
	return max(la, lb) / min(la, lb)
}

// eachTheme visits every built-in theme on a dark and on a light terminal.
func eachTheme(t *testing.T, profile colorprofile.Profile, visit func(label string, theme *Theme)) {
	for _, name := range Names("") {
		for _, light := range []bool{false, true} {
			theme, err := Load(name, nil, Terminal{Light: light, Profile: profile})
			if err != nil {
				t.Fatal(err)
			}
			visit(fmt.Sprintf("%s (light %v, %v)", name, light, profile), theme)
		}
	}
}

func TestEveryThemeHasEnoughContrast(t *testing.T) {
	for profile, least := range map[colorprofile.Profile]float64{colorprofile.TrueColor: 4.5, colorprofile.ANSI256: 3.5} {
		eachTheme(t, profile, func(label string, theme *Theme) {
			if theme.background == nil {
				return // the terminal's own colours
			}
			for role, c := range theme.roles() {
				onBackground, onSurface := least, 3.0
				switch role {
				case "background", "surface":
					continue
				case "border":
					onBackground, onSurface = 1.5, 1
				}
				if b, s := contrast(*c, theme.background), contrast(*c, theme.Surface); b < onBackground || s < onSurface {
					t.Errorf("%s: %s has contrast %.2f, and %.2f when selected", label, role, b, s)
				}
			}
		})
	}
}

func checkApart(t *testing.T, label string, least float64, colours ...color.Color) {
	t.Helper()
	for i, a := range colours {
		for j, b := range colours[:i] {
			if d := distance(a, b); d < least {
				t.Errorf("%s: colours %d and %d are %.2f apart", label, j, i, d)
			}
		}
	}
}

func TestStatesDifferInColourAtEveryDepth(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI} {
		eachTheme(t, profile, func(label string, theme *Theme) {
			checkApart(t, label, 0.25, theme.Working, theme.Question, theme.Done, theme.Error, theme.Muted)
			if _, basic := theme.Working.(ansi.BasicColor); profile == colorprofile.ANSI && !basic {
				t.Errorf("%s: working is %T", label, theme.Working)
			}
		})
	}
}

func TestTheColorblindThemeNeedsNoRedAgainstGreen(t *testing.T) {
	// With one kind of cone missing, red and green merge into one channel.
	for kind, red := range map[string]float64{"protanopia": 0.11, "deuteranopia": 0.29} {
		see := func(c color.Color) color.Color {
			l := linear(c)
			encode := func(v float64) uint8 { return uint8(255 * math.Pow(v, 1/2.2)) }
			merged := encode(red*l[0] + (1-red)*l[1])
			return color.RGBA{merged, merged, encode(l[2]), 0xff}
		}
		for _, light := range []bool{false, true} {
			theme, _ := Load("colorblind", nil, Terminal{Light: light})
			checkApart(t, fmt.Sprint(kind, light), 0.45, see(theme.Working), see(theme.Question), see(theme.Done), see(theme.Error))
		}
	}
}

func TestWithoutColourEveryStateHasItsOwnGlyph(t *testing.T) {
	for _, ascii := range []bool{false, true} {
		theme, _ := Load(auto, nil, Terminal{Profile: colorprofile.ASCII, ASCII: ascii})
		glyphs := map[string]bool{}
		for _, state := range strings.Fields("starting idle working question done error exited suspended") {
			colour, glyph := theme.State(state)
			if colour != nil || glyphs[glyph] {
				t.Errorf("%s is %v %s", state, colour, glyph)
			}
			glyphs[glyph] = true
		}
		for field, glyph := range reflect.ValueOf(theme.Glyphs).Fields() {
			if s := glyph.String(); glyph.Kind() == reflect.String && (ansi.StringWidth(s) != 1 || ascii && len(s) != 1) {
				t.Errorf("%s is %q", field.Name, s)
			}
		}
	}
}

func TestMutedTextStaysGreyIn256Colours(t *testing.T) {
	for _, name := range []string{"dark", "light"} {
		theme, _ := Load(name, nil, Terminal{Profile: colorprofile.ANSI256})
		if r, g, b := channels(theme.Muted); r != g || g != b {
			t.Errorf("%s: muted is %v", name, theme.Muted)
		}
	}
}
