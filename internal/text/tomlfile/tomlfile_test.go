package tomlfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestASyntaxErrorNamesItsLineAndItsCure(t *testing.T) {
	for text, want := range map[string]string{
		"theme = gruvbox":                    `f:1: text needs quotes; write theme = "gruvbox"`,
		"a = 1\r\ntheme = nord # cold\r\n":   `f:2: text needs quotes; write theme = "nord"`,
		"prefix = ctrl+a":                    `f:1: text needs quotes; write prefix = "ctrl+a"`,
		"quiet_after = 5m":                   `f:1: text needs quotes; write quiet_after = "5m"`,
		"mouse = True":                       `f:1: text needs quotes; write mouse = "True"`,
		"[dark]\naccent = #ff8800":           `f:2: text needs quotes; write accent = "#ff8800"`,
		"shell = [bash, -l]":                 `f:1: text in a list needs quotes`,
		`dir = "C:\Users\me"`:                `f:1: between double quotes, \ starts an escape`,
		"a = 1\rb = 2\r":                     `f:1: lines end with CR alone`,
		"```toml\na = 1\n```":                `f:1: this line is a Markdown fence`,
		"theme: dark":                        `f:1: write = after theme, and not a colon`,
		"theme =\n":                          `f:1: theme has no value`,
		"[dark]\naccent\u00a0 = \"#ff8800\"": `f:2: this line has a curly quote or a no-break space`,
		"theme = \"dark\"\u00a0":             `f:1: this line has a curly quote or a no-break space`,
		"theme = “dark”":                     `f:1: this line has a curly quote`,
		"mouse = true\nmouse = false":        `f:2: key mouse is already defined`,
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFilePastALimitIsRefusedBeforeItIsDecoded(t *testing.T) {
	keys := func(count int, separator string) string {
		all := make([]string, count)
		for i := range all {
			all[i] = fmt.Sprintf("k%d=1", i)
		}
		return strings.Join(all, separator)
	}
	if tables, err := Parse("f", []byte(keys(maxKeys, "\n"))); err != nil || len(tables) != maxKeys {
		t.Errorf("at the limit: %d keys, %v", len(tables), err)
	}
	for text, want := range map[string]string{
		keys(100_000, "\n"):                                          "f:5001: a file may have at most 5000 keys",
		"\na = {" + keys(100_000, ",") + "}":                         "f:2: a file may have at most 5000 keys",
		strings.Repeat("[[a]]\n", 100_000):                           "f:5001: a file may have at most 5000 keys",
		strings.Repeat("a.", 100_000) + "b = 1":                      "f:1: keys, lists and tables may nest at most 32 deep",
		"[" + strings.Repeat("a.", 100) + "b]":                       "f:1: keys, lists and tables may nest at most 32 deep",
		"a = " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "f:1: keys, lists and tables may nest at most 32 deep",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || err.Error() != want {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}
