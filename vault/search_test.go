package vault

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/search/words"
)

func TestSearchFindsWordsHoweverTheyAreWritten(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hello").output("x\nparseWidgetConfig max_gadget_count src/net/dial.go").answer("red green blue 检查配置文件 Größe café")
	s.codex("b", nil).prompt("hello").answer("blue green red 置配 检查，文件 src net").output("dial go").compress()
	s.codebuddy("p", "c").prompt("don't use c++ AND NOT foo-bar 設定ファイル")
	for query, want := range map[string]string{
		"hello": "b a", "HELLO widget": "a", "parsewidgetconfig": "a", "parsewid*": "a", "WidgetConfig": "a", "gadget": "a", "gadget_count": "a",
		"net/dial.go": "a", `"red green blue"`: "a", `"blue green`: "b", "red blue": "b a", "配置": "a", "配": "b a", "检查配置": "a", "查文": "",
		"grosse CAFE": "a", "ファイル": "c", "wid": "a", "wid ": "", `"wid"`: "", "gad* hello": "a", "he*": "b a", "hello absent": "",
		"don't": "c", "c++": "c", "AND NOT": "c", "foo-bar": "c", "(foo) ^bar:": "c", `"`: "", "*": "", "\x00": "", "NEAR(a b)": "",
	} {
		for _, found := range s.finds(query, want).Sessions {
			if found.At == "" || len(found.Matches) == 0 {
				t.Errorf("%q has no match to show in %q", query, found.Snippet)
			}
		}
	}
}

func TestAWordBeingTypedIsAPrefix(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("upload")
	s.claude("b").prompt("up")
	for text, want := range map[string]string{"u": "b a", "up": "b a", "upl": "a", "up ": "b", "up agent:": "b", "since:2": "", "since:ye": "b a", `"`: "b a"} {
		if got := ids(s.page(api.Query{Text: text, Typing: true})); got != want {
			t.Errorf("typing %q finds %q, want %q", text, got, want)
		}
	}
	s.finds("up", "b")
}

func TestWordsMayLieFarApartInASession(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("first")
	for range 20 {
		w.output("filler")
	}
	w.answer("last").add(object{"type": "custom-title", "customTitle": "Named"})
	s.finds("first last named", "a")
}

func TestAPhraseIsFoundAndDroppedInALargeChunk(t *testing.T) {
	s := newStore(t)
	var many strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&many, "%c%d ", 'a'+i%26, i)
	}
	w := s.claude("a").prompt("hi").output(many.String() + "zebra findTheYak")
	s.finds(`"a26 b27" TheYak zeb*`, "a")
	s.finds(`"b27 a26"`, "")
	w.remove()
	s.sync()
	term, _ := words.NewTerm("zebra", false)
	if _, spots, err := s.lookup(t.Context(), term); err != nil || len(spots[0]) > 0 {
		t.Errorf("left in the index: %v, %v", spots, err)
	}
}

func TestASnippetMarksItsMatchAndOpensTheReaderThere(t *testing.T) {
	s := newStore(t)
	image := object{"type": "image", "source": object{"data": strings.Repeat("Ab+/", 20_000)}}
	w := s.claude("a").prompt("one").answer("two")
	w.chain(object{"type": "user", "message": object{"content": []object{image, image, {"type": "text", "text": "three"}}}})
	w.output(strings.Repeat("padding ", 99) + "\x1b[31mHéron\n" + strings.Repeat("é", 200)).answer("four")
	found := s.finds("31mheron", "a").Sessions[0]
	if m := found.Matches[0]; found.Snippet[m.Start:m.End] != "31mHéron" || !strings.Contains(string(found.Snippet), "padding ␛[31m") {
		t.Errorf("snippet %q with %v", found.Snippet, found.Matches)
	}
	for _, word := range []string{"three", "four"} {
		e := s.read("a", api.Window{At: s.finds(word, "a").Sessions[0].At, Before: 1, After: 1})
		if e.Focus != 1 || e.Messages[1].Text != word {
			t.Errorf("%s opens at message %d of %.80q", word, e.Focus, texts(e.Messages))
		}
	}
}

func TestFiltersWorkAsFieldsAndInTheText(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("fix").answer("ok")
	s.clock = s.clock.Add(10 * day)
	s.codex("b", nil).prompt("fix")
	s.codebuddy("api v2", "c").prompt("fix")
	s.sync()
	s.must(s.MarkScripted(t.Context(), "codex", "b"))
	for text, want := range map[string]string{
		"fix agent:codex": "b", "project:API": "c a", "project:/work/api fix": "a", `project:"api v2"`: "c", "cwd:/": "c b a",
		"branch:nav": "b", "model:opus": "a", "since:2026-01-10": "c b", "before:2026-01-10": "a", "is:scripted": "b", "session:c": "c",
		"Agent:CODEX Fix": "b", "IS:Scripted": "b", "Session:C": "c", "Before:Jan 10 2026 fix": "a",
	} {
		s.finds(text, want)
	}
	for want, q := range map[string]api.Query{"a": {Cwd: "/work/api"}, "b a": {Cwd: "/work/api", Also: []string{"/work/web"}}, "c a": {SkipScripted: true}, "c b": {Since: s.clock.Add(-day)}, "c": {Agent: "CodeBuddy"}} {
		if got := ids(s.page(q)); got != want {
			t.Errorf("%+v finds %q, want %q", q, got, want)
		}
	}
}

func TestCursorsHoldWhileSessionsAreAdded(t *testing.T) {
	s := newStore(t)
	for i, text := range []string{"word", "other", "word", "other", "word"} {
		s.claude(fmt.Sprint("s", i)).prompt(text).output("word")
	}
	for _, c := range [][2]string{{"word", "s4 s2|s0 s3|s1"}, {"wor", "s4 s2|s0 s3|s1"}, {"", "s4 s3|s2 s1|s0"}} {
		var pages []string
		var added []*transcript
		for q := (api.Query{Text: c[0], Limit: 2}); pages == nil || q.Cursor != ""; {
			page := s.page(q)
			pages, q.Cursor = append(pages, ids(page)), string(page.Next)
			added = append(added, s.claude(fmt.Sprint("new", len(pages))).prompt("word"))
		}
		if got := strings.Join(pages, "|"); got != c[1] {
			t.Errorf("pages of %q are %q, want %q", c[0], got, c[1])
		}
		for _, w := range added {
			w.remove()
		}
	}
	for _, q := range []api.Query{{Cursor: "nonsense"}, {Text: strings.Repeat("a ", search.MaxQuery)}} {
		if _, err := s.Search(t.Context(), q); api.CodeOf(err) != api.CodeUsage {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzNoQueryIsAnError(f *testing.F) {
	for _, seed := range []string{`a"b`, "_ __a _*", "a AND (", "x:y agent: \xff", "配置* \u0301", strings.Repeat("aBcDe-", 340), strings.Repeat("aB", 60)} {
		f.Add(seed, true)
	}
	s := &store{home: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string, typing bool) {
		if s.t = t; s.Vault == nil {
			s.Vault = s.open("cache")
			s.claude("a").prompt("a b 配置")
			s.sync()
		}
		before, _ := s.Revision(t.Context())
		if _, err := s.Search(t.Context(), api.Query{Text: text[:min(len(text), search.MaxQuery)], Typing: typing}); err != nil {
			t.Fatal(err)
		}
		if after, _ := s.Revision(t.Context()); after != before {
			t.Fatal("the query was taken for damage to the index")
		}
	})
}
