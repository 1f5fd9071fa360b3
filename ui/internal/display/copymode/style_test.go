package copymode

import (
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/hailmux/hailmux/engine"
)

var code = page{
	"f(a, (b), c) one",
	"if x { two",
	"  one 終端 }",
	"a,b,c,d",
	"$ ",
}

// copyWith presses keys by tmux's names, from the last line's start.
func copyWith(t *testing.T, style Style, keys string) (copied string, m *Mode) {
	m = &Mode{}
	m.Open(code, 0, 2, style, AtCursor)
	for name := range strings.FieldsSeq(keys) {
		key := engine.Key{Code: rune(name[0]), Text: name}
		if len(name) > 1 {
			var err error
			if key, err = engine.ParseKey(name); err != nil {
				t.Fatal(err)
			}
		}
		if m.HasKeys() {
			copied += m.Key(code, uv.Key(key))
		}
	}
	return copied, m
}

func TestEachStyleHasItsKeys(t *testing.T) {
	for style, cases := range map[Style]map[string]string{
		Vi: {
			"g v % y":             "f(a, (b), c)",
			"g j f { v % y":       "{ two\n  one 終端 }",
			"2 k $ v % y":         "{ two\n  one 終端 }",
			"g $ * D":             "one 終端 }",
			"2 k ^ # D":           "one",
			"k f , ; v ; y":       ",c,",
			"k t , ; v ; , y":     "b",
			"k X g M-x y":         "a,b,c,d",
			": 2 Enter H y":       "f(a, (b), c) one",
			": 9 BSpace Escape y": "$",
			"K K J H y":           "if x { two",
		},
		TmuxVi: {
			"k Space l Space l Enter":       ",b",
			"g Space v j l Enter":           "f(\nif",
			"g C-v Space j l Enter":         "f(\nif",
			"k v l y":                       "a,",
			"k Space Escape Escape V Enter": "a,b,c,d",
		},
		Emacs: {
			"C-p C-Space C-f C-f M-w":                "a,",
			"C-p C-Space C-e C-w":                    "a,b,c,d",
			"C-p C-e C-Space C-a Enter":              "a,b,c,d",
			"M-2 C-p M-m C-Space M-f M-f M-w":        "one 終端",
			"M-< C-n C-Space M-f M-w":                "if",
			"M-< R C-Space C-n C-f C-f M-w":          "f(\nif",
			"C-r o n e C-r Enter C-k":                "one",
			"M-< C-n C-Space C-s t w Enter M-w":      "if x { tw",
			"M-< C-e C-M-b C-Space C-f C-f M-w":      "(a",
			"C-p C-Space C-f C-g M-w":                "",
			"C-p C-Space y j k 2 C-f M-w":            "a",
			"g 2 Enter M-R C-Space M-1 2 Right M-w ": "f(a, (b), c)",
		},
	} {
		for keys, want := range cases {
			if got, m := copyWith(t, style, keys); got != want || m.HasKeys() {
				t.Errorf("style %d, %s: copied %q, want %q", style, keys, got, want)
			}
		}
	}
}

func TestInTmuxsStylesUpFromAPromptLeadsToTheEndOfALine(t *testing.T) {
	var m Mode
	m.Open(code, 2, 2, TmuxVi, AtCursor)
	var cols []int
	for _, name := range []string{"k", "k", "h", "j", "k"} {
		m.Key(code, uv.Key{Code: rune(name[0]), Text: name})
		cols = append(cols, m.Cursor().Col)
	}
	if want := []int{7, 12, 11, 7, 11}; !slices.Equal(cols, want) {
		t.Errorf("the cursor was in the columns %v, want %v", cols, want)
	}
}

func TestOpeningAPageUp(t *testing.T) {
	var m Mode
	if m.Open(code, 0, 2, Emacs, PageUp); m.Top(code) != 100 {
		t.Errorf("the view starts at line %d", m.Top(code))
	}
}
