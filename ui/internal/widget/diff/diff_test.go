package diff

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/themes"
	"github.com/hailmux/hailmux/ui/internal/widget"
)

// colouredDiff takes each line with its kind before it.
func colouredDiff(path string, lines ...string) *Diff {
	var patch []api.PatchLine
	for i, line := range lines {
		patch = append(patch, api.PatchLine{Kind: line[:1], Number: i + 1, Text: line[1:]})
	}
	d := New(path, patch)
	for {
		block, found := d.Uncoloured(0, 80, 1000)
		if !found {
			return d
		}
		d.Keep(d.Colour(block))
	}
}

// bracketed writes the lines with the brackets that mark gives around each run of a look.
func bracketed(d *Diff, mark func(look) string) string {
	var out strings.Builder
	for i := range d.Lines {
		text := d.text(i)
		for start := 0; start < len(text); {
			kind := mark(d.looks[i][start])
			end := start
			for end < len(text) && mark(d.looks[i][end]) == kind {
				end++
			}
			if kind == "" {
				out.WriteString(text[start:end])
			} else {
				out.WriteString(kind + "‹" + text[start:end] + "›")
			}
			start = end
		}
		out.WriteString("\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func styles(t *testing.T, profile colorprofile.Profile) *widget.Styles {
	theme, err := themes.Load("dark", nil, themes.Terminal{Profile: profile})
	if err != nil {
		t.Fatal(err)
	}
	return widget.NewStyles(theme)
}

func TestSyntaxFollowsTheFilesName(t *testing.T) {
	letters := map[look]string{keyword: "K", name: "N", literal: "L", remark: "C"}
	for _, c := range []struct{ path, patch, want string }{
		{"a/b.go", `+func f(n int) { return "if" + x2 } // for`, `K‹func› N‹f›(n N‹int›) { K‹return› L‹"if"› + x2 } C‹// for›`},
		{"B.PY", `+def f(): return None, f'é{x}' # c`, `K‹def› N‹f›(): K‹return› L‹None›, L‹f'é{x}'› C‹# c›`},
		{"a.rs", `+fn f<'a>(c: &'a str) { 'x' }`, `K‹fn› f<'a>(c: &'a N‹str›) { L‹'x'› }`},
		{"a.ts", "+const a = b.default + `x\n+if`", "K‹const› a = b.default + L‹`x›\nL‹if`›"},
		{"a.json", `+{"a": "b", "c": 1.5}`, `{N‹"a"›: L‹"b"›, N‹"c"›: L‹1.5›}`},
		{"a.yml", "+  - run: it's a#b # c", "  - N‹run›: it's a#b C‹# c›"},
		{"Dockerfile", "+FROM x", "K‹FROM› x"},
		{"a.sql", "+Select 1", "K‹Select› L‹1›"},
		{"notes", "+if 1", "if 1"},
		// A hunk may begin inside a comment or a string.
		{"a.c", "  * if so\n  */\n+if", " C‹* if so›\n C‹*/›\nK‹if›"},
		{"a.py", " \"\"\"\n+if", "L‹\"\"\"›\nK‹if›"},
		// What a removed line opens does not reach the added ones, or the next hunk.
		{"a.go", "-/* x\n+if\n@\n-if", "C‹/* x›\nK‹if›\n\nK‹if›"},
	} {
		d := colouredDiff(c.path, strings.Split(c.patch, "\n")...)
		if got := bracketed(d, func(l look) string { return letters[l&syntaxMask] }); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.path, got, c.want)
		}
	}
}

func TestEveryLanguageReadsAnyTextWhole(t *testing.T) {
	pieces := []string{`"`, `'`, "`", `\`, "/*", "*/", "#", "--", "\n", " ", "if", "宽", "1.", "<", "$", "{", ":", "(", `"""`}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range languages {
		l := &languages[i]
		l.looksOf("")
		for range 20 {
			var source, read strings.Builder
			for range 30 {
				source.WriteString(pieces[random.IntN(len(pieces))])
			}
			tokens, err := chroma.Tokenise(l.lexer, nil, source.String())
			for _, token := range tokens {
				read.WriteString(token.Value)
			}
			if err != nil || read.String() != source.String() {
				t.Fatalf("%s read %q as %q: %v", l.files, source.String(), read.String(), err)
			}
		}
	}
}

func TestTheWordsThatChangedStandOut(t *testing.T) {
	for patch, want := range map[string]string{
		"-items[k] = v\n+items[k] = clone(v)":                     "items[k] = v\nitems[k] = *‹clone(›v*‹)›",
		"-send(a, b, 3)\n+// Try more often.\n+send(first, b, 5)": "send(*‹a›, b, *‹3›)\n// Try more often.\nsend(*‹first›, b, *‹5›)",
		"-load(path)\n+err := load(path, all)":                    "load(path)\n*‹err := ›load(path*‹, all›)",
		"-one thing here\n+quite another matter":                  "one thing here\nquite another matter",
		"-这是旧的句子\n+这是新的句子":                                        "这是*‹旧›的句子\n这是*‹新›的句子",
		"-x = 1\n+x = 1 ":                                         "x = 1\nx = 1*‹ ›",
	} {
		d := colouredDiff("notes", strings.Split(patch, "\n")...)
		if got := bracketed(d, func(l look) string { return map[look]string{changedFlag: "*"}[l] }); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestALongLineWrapsBetweenWordsBelowItsIndentation(t *testing.T) {
	d := colouredDiff("a.go", "+\treturn fmt.Errorf(format, first, second)")
	var got []string
	for _, row := range d.Rows(0, 36) {
		got = append(got, strings.TrimRight(ansi.Strip(d.Paint(styles(t, 0), row, nil, 36)), " "))
	}
	if want := []string{"  1 +     return fmt.Errorf(format,", "    +     first, second)"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestRowsHoldAllOfALineAndNoControlCode(t *testing.T) {
	pieces := []string{"word", " ", "\t", "宽", "👩‍💻", "e\u0301", "⚠️", "\x1b[2J", "\x9b", "\r", "\n", "\u202e", ",", `"`}
	random := rand.New(rand.NewPCG(3, 4))
	s := styles(t, 0)
	for range 300 {
		line := "+"
		for range random.IntN(40) {
			line += pieces[random.IntN(len(pieces))]
		}
		d := colouredDiff("a.go", "-"+line[1:]+"x", line)
		width := 12 + random.IntN(40)
		shown := ""
		for _, row := range d.Rows(1, width) {
			painted := d.Paint(s, row, row.Find(regexp.MustCompile("e|👩")), width)
			text := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(painted, "")
			if widget.Width(painted) != width || strings.ContainsAny(text, "\x1b\u009b\r\n\t\u202e") {
				t.Fatalf("%q at %d: %q", line, width, painted)
			}
			shown += text[d.Gutter():]
		}
		if strings.ReplaceAll(shown, " ", "") != strings.ReplaceAll(d.text(1), " ", "") {
			t.Fatalf("%q at %d shows as %q", line, width, shown)
		}
	}
}

func TestChangedWordsAndMatchesShowWithoutColour(t *testing.T) {
	d := colouredDiff("a.go", "-limit = 3", "+limit = 5")
	row := d.Rows(1, 40)[0]
	painted := d.Paint(styles(t, colorprofile.ASCII), row, row.Find(regexp.MustCompile("limit")), 40)
	if !strings.Contains(painted, "\x1b[1;4m5") || !strings.Contains(painted, "\x1b[1;7mlimit") || strings.Contains(painted, "38;") {
		t.Errorf("painted %q", painted)
	}
}

func TestOnlyTheBlocksInReachAreColoured(t *testing.T) {
	d := New("a.go", slices.Repeat([]api.PatchLine{{Kind: Added, Text: "\tx++"}}, 20000))
	block, _ := d.Uncoloured(10100, 80, 50)
	d.Keep(d.Colour(block))
	if _, more := d.Uncoloured(10100, 80, 50); more || block != (Block{10000, 10000 + maxBlockLines}) {
		t.Errorf("coloured %v, and more is wanted: %v", block, more)
	}
}
