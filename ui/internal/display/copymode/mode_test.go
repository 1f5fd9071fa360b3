package copymode

import (
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"pgregory.net/rapid"
)

// page is a source whose screen is its last three rows. A row that ends in a
// backslash wraps, and its first line has the number 100.
type page []string

func (p page) Bounds() (first, top, end int) { return 100, 97 + len(p), 100 + len(p) }

func (p page) Line(n int) Line {
	text, wrapped := strings.CutSuffix(p[n-100], `\`)
	line := Line{Wrapped: wrapped}
	for _, r := range text {
		line.Cells = append(line.Cells, string(r))
		if r > 0x3000 {
			line.Cells = append(line.Cells, "")
		}
	}
	return line
}

var sample = page{
	"first Needle  ",
	"",
	`see /usr/lo\`,
	"cal/bin now",
	"a.b 終端 needle",
	"$ ",
}

// press types space-separated keys and returns what they copied.
func press(m *Mode, keys string) (copied string) {
	named := map[string]uv.Key{
		"enter": {Code: uv.KeyEnter}, "esc": {Code: uv.KeyEscape}, "bs": {Code: uv.KeyBackspace},
		"^v": {Code: 'v', Mod: uv.ModCtrl}, "^u": {Code: 'u', Mod: uv.ModCtrl}, "^f": {Code: 'f', Mod: uv.ModCtrl},
	}
	for name := range strings.FieldsSeq(keys) {
		key, ok := named[name]
		if !ok {
			key = uv.Key{Code: []rune(name)[0], Text: name}
		}
		if m.HasKeys() {
			copied += m.Key(sample, key)
		}
	}
	return copied
}

func TestKeysSelectAndCopy(t *testing.T) {
	for keys, want := range map[string]string{
		"g y":                             "first Needle",
		"g v e y":                         "first",
		"g w v $ enter":                   "Needle",
		"2 k y":                           "see /usr/local/bin now",
		"g 2 j 0 W v E y":                 "/usr/local/bin",
		"g V } j y":                       "first Needle\n\nsee /usr/local/bin now",
		"k 0 W v l y":                     "終端",
		"k $ v b y":                       "needle",
		"k 0 v t n y":                     "a.b 終端",
		"2 k 0 ^v j 2 l y":                "cal\na.b",
		"? n e e enter v e y":             "needle",
		"? n e e enter n v e y":           "Needle",
		"? n e e enter n n v e y":         "needle",
		"? N e enter v e y":               "Needle",
		"/ l o c a x bs l enter v e y":    "local",
		"g v e esc w v e y":               "Needle",
		"g w v e o b y":                   "first Needle",
		"g v e q":                         "",
		"g ? n e e d esc v e y":           "first",
		"g / m i s s i n g enter v e y":   "first",
		"g / f i r s t enter n N n v e y": "first",
	} {
		var m Mode
		m.Start(sample, 2, 2)
		if got := press(&m, keys); got != want || m.Active() {
			t.Errorf("%s: copied %q, want %q; still active: %v", keys, got, want, m.Active())
		}
	}
}

func TestAMatchIsMarkedAcrossAWrap(t *testing.T) {
	var m Mode
	m.Start(sample, 0, 0)
	press(&m, "? l o c a l enter")
	got := slices.Concat(m.Matches(sample, 102), m.Matches(sample, 103), m.Matches(sample, 104))
	if want := []Span{{9, lineEnd}, {0, 3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	press(&m, "/ z enter")
	if status, _ := m.Status(); status != "not found: z" {
		t.Errorf("status %q", status)
	}
}

func TestMouseSelects(t *testing.T) {
	for name, c := range map[string]struct {
		clicks int
		drag   []int
		want   string
	}{
		"click":               {1, nil, ""},
		"drag":                {1, []int{5, 1}, "al/bin now\na.b 終"},
		"drag above the view": {1, []int{4, -1}, "/usr/loca"},
		"double click":        {2, nil, "/usr/local/bin"},
		"triple click":        {3, nil, "see /usr/local/bin now"},
	} {
		var m Mode
		m.Press(sample, 1, 0, c.clicks)
		if c.drag != nil {
			m.Drag(sample, c.drag[0], c.drag[1])
		}
		if got := m.Release(sample); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScrollingHoldsItsPlaceUntilTheBottom(t *testing.T) {
	var m Mode
	m.Scroll(sample, -2)
	longer := append(slices.Clone(sample), "more")
	if top := m.Top(longer); top != 101 {
		t.Errorf("new output moved the view to %d", top)
	}
	if m.Scroll(longer, 9); m.Active() {
		t.Error("the bottom did not return to the live screen")
	}
}

func TestTheCursorStaysInView(t *testing.T) {
	keys := strings.Fields("h j k l w b e W B E 0 ^ $ { } g G H M L ^u ^f ^v v V o f T 3 / ? n N e enter bs")
	rapid.Check(t, func(t *rapid.T) {
		var m Mode
		m.Start(sample, 0, 0)
		for _, key := range rapid.SliceOf(rapid.SampledFrom(keys)).Draw(t, "keys") {
			press(&m, key)
			if row := m.Cursor().Line - m.Top(sample); m.HasKeys() && (row < 0 || row > 2) {
				t.Fatalf("the cursor is on row %d", row)
			}
		}
	})
}

// counted is a source that counts the lines that are read.
type counted struct {
	page
	reads int
}

func (c *counted) Line(n int) Line {
	c.reads++
	return c.page.Line(n)
}

func TestAHugeCountSkipsWholeLapsOfASearch(t *testing.T) {
	for count, want := range map[string]string{"9 9 9 8": "needle", "9 9 9 9": "Needle"} {
		var m Mode
		m.Start(sample, 0, 2)
		press(&m, "? n e e enter "+count)
		src := &counted{page: sample}
		m.Key(src, uv.Key{Code: 'n', Text: "n"})
		if got := press(&m, "v e y"); got != want || src.reads > 200 {
			t.Errorf("%s n found %q in %d reads, want %q", count, got, src.reads, want)
		}
	}
}
