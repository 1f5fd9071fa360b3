package words

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFindMarksWhatWasAskedFor(t *testing.T) {
	for _, c := range []struct {
		query, text, want string
		prefix            bool
	}{
		{"retry", "Retry, RETRY; retrying", "Retry|RETRY", false},
		{"retr", "a retry of getRetryCount, not a entretr", "retry|Retry", true},
		{"server", "newHTTPServer", "Server", false},
		{"http", "newHTTPServer", "HTTP", false},
		{"parseConfig", "myParseConfigFile parseconfig parse config", "ParseConfig|parseconfig", false},
		{"the rapist", "therapist", "", false},
		{"src/main.go", "see /a/src/main.go:12", "src/main.go", false},
		{"cafe", "Café cafe\u0301 ＣＡＦＥ", "Café|cafe\u0301|ＣＡＦＥ", false},
		{"GRÖSSE", "größe", "größe", false},
		{"łódź", "Lodz", "Lodz", false},
		{"λόγος", "ΛΟΓΟΣ", "ΛΟΓΟΣ", false},
		{"配置", "检查配置文件，置配", "配置", false},
		{"ファイル", "設定ファイルのエラー", "ファイル", false},
		{"api", "调用API接口", "API", false},
	} {
		term, _ := NewTerm(c.query, c.prefix)
		var got []string
		Find([]Term{term}, c.text, func(start, end int) bool { got = append(got, c.text[start:end]); return true })
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q in %q: marked %q, want %q", c.query, c.text, got, c.want)
		}
	}
}

// Whatever a text is, a query for all of it is found by every stage of a search.
func FuzzATextMatchesItself(f *testing.F) {
	for _, seed := range []string{"newHTTPServer2Go", "a\nb\\n\"c", "Größe <é>", "検査配置 x", "ﬁ ǅ ½ ﷺ", "\u0301a", "が\u3099ｶﾞ", strings.Repeat("é", 50) + "Bc"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var set Set
		set.Add(text)
		term, ok := NewTerm(text, false)
		if !ok || !utf8.ValidString(text) {
			return
		}
		raw, _ := json.Marshal(text)
		if !term.In(text) || !new(Sieve).Possible(term, string(raw)) {
			t.Errorf("%q does not match itself", text)
		}
		shards := set.Take()
		tokens := strings.Split(strings.Join(shards[:], ""), " ")
		for _, lookup := range term.Lookups {
			if !slices.ContainsFunc(lookup, func(p Probe) bool { return slices.Contains(tokens, p.Token) }) {
				t.Errorf("%q looks up %v, but has the tokens %q", text, lookup, tokens)
			}
		}
	})
}
