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
		term, ok := NewTerm(text, false)
		if !ok || !utf8.ValidString(text) {
			return
		}
		raw, _ := json.Marshal(text)
		var sieve Sieve
		sieve.Load(string(raw))
		if !term.In(text) || !sieve.Has(&term) {
			t.Errorf("%q does not match itself", text)
		}
		var dictionary Dictionary
		var first, again []uint32
		for _, numbers := range []*[]uint32{&first, &again} {
			dictionary.Cut(text, func(uses []Use) {
				for _, use := range uses {
					*numbers = append(*numbers, use.Token)
				}
			})
		}
		if !slices.Equal(first, again) {
			t.Errorf("%q has the tokens %v, and then %v", text, first, again)
		}
		var tokens []string
		for token := range dictionary.Sorted() {
			tokens = append(tokens, string(token))
		}
		for _, lookup := range term.Lookups {
			if !slices.ContainsFunc(lookup, func(p Probe) bool { return slices.Contains(tokens, p.Token) }) || !slices.IsSorted(tokens) {
				t.Errorf("%q looks up %v, but has the tokens %q", text, lookup, tokens)
			}
		}
	})
}

func TestEachFormOfAWordFindsTheOthers(t *testing.T) {
	families := []string{
		"error errors", "retry retries retried retrying", "use uses used using", "try tries tried trying", "run runs running",
		"migrate migration migrations migrating", "cache caches cached caching", "possible possibly possibility", "id ids", "key keys",
	}
	for i, family := range families {
		for word := range strings.FieldsSeq(family) {
			term, _ := NewTerm(word, false)
			term.AllowForms()
			for j, other := range families {
				for form := range strings.FieldsSeq(other + " us it errand runner") {
					var sieve Sieve
					sieve.Load(form)
					want := i == j && slices.Contains(strings.Fields(family), form)
					isLookedUp := slices.ContainsFunc(term.Lookups[0], func(p Probe) bool { return p.Matches([]byte(form)) })
					inName := "get" + strings.ToUpper(form[:1]) + form[1:] + "Now"
					if term.In(form) != want || term.In(inName) != want || isLookedUp != want || want && !sieve.Has(&term) {
						t.Errorf("%s should find %s: %t", word, form, want)
					}
				}
			}
		}
	}
}

func TestTheSieveReadsThroughEscapes(t *testing.T) {
	const padding = `{"text":"some words to fill the first bytes `
	for _, c := range []struct {
		query, raw string
		want       bool
	}{
		{"cafe", `CAF\u00c9`, true},
		{"cafe", `caf\\u00e9`, true},
		{"cafe", `ca fe`, false},
		{"go now", `go\nnow`, true},
		{"go now", `go\\n\t \"Now`, true},
		{"go now", `go—now`, true},
		{"go now", `go on now`, false},
		{"go now", `go, go now`, true},
		{"配置", `\u914d\u7f6e`, true},
	} {
		term, _ := NewTerm(c.query, false)
		for _, line := range []string{c.raw, padding + c.raw + padding} {
			var sieve Sieve
			if sieve.Load(line); sieve.Has(&term) != c.want {
				t.Errorf("%q in %s: want %t", c.query, line, c.want)
			}
		}
	}
}

func TestRespellingsAreWithinASlipOrTwo(t *testing.T) {
	for typed, meant := range map[string]map[string]bool{
		"cahce":        {"cache": true, "cahce": false, "catch": false},
		"imeout":       {"timeout": true},
		"rimeout":      {"timeout": true},
		"itmeout":      {"timeout": true},
		"ttimeout":     {"timeout": true},
		"notifcaitons": {"notifications": true, "notification": false},
		"cat":          {"car": false},
		"прмиер":       {"пример": true},
	} {
		for word, want := range meant {
			if slices.ContainsFunc(Respellings(typed), func(p Probe) bool { return p.Matches([]byte(word)) }) != want {
				t.Errorf("%s for %s: want %t", typed, word, want)
			}
		}
	}
	if got := strings.Join(Split("parseHTTPConfig a/b.go 检查配置 文"), " "); got != "parse http config a b go 检查 查配 配置 文" {
		t.Errorf("split into %q", got)
	}
}
