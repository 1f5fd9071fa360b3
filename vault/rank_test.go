package vault

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func filler(words int) string { return strings.Repeat(" lorem", words) + " " }

// In these tests the better match is the older, so that recency cannot pass for rank.

func TestTitlesOutweighPromptsAndThoseAnswersAndThoseTools(t *testing.T) {
	s := newStore(t)
	s.claude("title").prompt("hi").add(object{"type": "custom-title", "customTitle": "The heron flies"})
	s.claude("prompt").prompt("tidy the docs").prompt("a heron flies")
	s.claude("answer").prompt("hi").answer("a heron flies")
	s.claude("tool").prompt("hi").output("a heron flies")
	s.claude("newer").prompt("hi").output("heron flies, heron flies")
	for _, query := range []string{"heron", "flies heron", `"heron flies"`, "her*", "he*"} {
		s.finds(query, "title prompt answer newer tool")
	}
}

func TestWordsCloseTogetherOutrankScatteredOnes(t *testing.T) {
	s := newStore(t)
	s.claude("beside").prompt("hi").answer(filler(30) + "pool connection")
	s.claude("sentence").prompt("hi").answer("connection" + filler(6) + "pool")
	s.claude("paragraph").prompt("hi").answer("connection" + filler(30) + "pool")
	s.claude("logged").prompt("hi").output("pool" + filler(20_000) + "the connection\npool is full")
	s.claude("message").prompt("hi").answer("connection" + filler(300) + "pool")
	s.claude("session").prompt("hi").answer("connection").answer("pool")
	s.claude("log").prompt("hi").output("connection" + filler(30) + "pool")
	found := s.finds("connection pool", "beside sentence paragraph message logged session log").Sessions
	if snippet := string(found[4].Snippet); !strings.Contains(snippet, "connection pool is full") {
		t.Errorf("the snippet is not where they are close: %q", snippet)
	}
	// A hurried search reads no tool output for this, and says that its order may change.
	hurried := s.page(api.Query{Text: "connection pool", Hurry: true})
	if !hurried.Partial || !strings.HasSuffix(ids(hurried), "session log logged") {
		t.Errorf("in a hurry: %q, partial %t", ids(hurried), hurried.Partial)
	}
}

func TestASnippetIsThePassageThatScored(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("about herons").answer("a nest").answer("nest" + filler(50) + "a heron's nest fell")
	if found := s.finds("heron nest", "a").Sessions[0]; !strings.HasSuffix(string(found.Snippet), "heron's nest fell") || len(found.Matches) != 2 {
		t.Errorf("snippet %q with %v", found.Snippet, found.Matches)
	}
}

func TestOtherFormsMatchUnlessQuoted(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi").answer("we retried the uploads")
	s.claude("b").prompt("hi").output("maxRetries uploading")
	s.claude("c").prompt("hi").output("retry upload")
	for query, want := range map[string]string{
		"retry upload": "a c b", "Retries ": "a c b", `"retry"`: "c", `"retried" upload`: "a", `"retry uploads"`: "", "retry*": "c", "uploads*": "a",
	} {
		for _, found := range s.finds(query, want).Sessions {
			if len(found.Matches) == 0 {
				t.Errorf("%q has no match to show in %q", query, found.Snippet)
			}
		}
	}
	if got := ids(s.page(api.Query{Text: "uploads", Typing: true})); got != "a c b" {
		t.Errorf("typing finds %q", got)
	}
	if e := s.read("a", api.Window{At: api.PositionStart, Find: "retrying upload", After: 1}); !e.Found {
		t.Error("the reader does not find other forms")
	}
}

func TestWithNoMatchTheClosestStandApart(t *testing.T) {
	s := newStore(t)
	s.claude("wanted").prompt("invoice rounding errors")
	s.claude("half").prompt("hi").output("invoice errors")
	s.codex("other", nil).prompt("the invoice of a walrus")
	s.claude("unrelated").prompt("hello there")
	for query, want := range map[string]string{
		"invoce roundnig":                   "wanted",
		"invoice rounding error penny":      "wanted",
		`"rounding invoice"`:                "wanted",
		"invoice_rounding_bug":              "wanted",
		"the one where we had a wlarus":     "other",
		"invoice rounding agent:codex":      "other",
		"invoice errors zebra session:half": "half",
		"invoice rounding":                  "",
		"zebra":                             "",
		"the zebra":                         "",
		"agent:none":                        "",
	} {
		page := s.page(api.Query{Text: query})
		first, _, _ := strings.Cut(ids(api.Page{Sessions: page.Closest}), " ")
		if first != want || page.Closest == nil || want != "" && (len(page.Sessions) > 0 || len(page.Closest[0].Matches) == 0) {
			t.Errorf("%q finds %q, and as the closest %+v", query, ids(page), page.Closest)
		}
	}
	if page := s.page(api.Query{Text: "invoce", Hurry: true}); !page.Partial {
		t.Error("a hurried search does not say that the closest are still to come")
	}
}

func TestAnotherMachinesMatchReplacesTheClosest(t *testing.T) {
	near := func(id string, score int) api.Page {
		return api.Page{Closest: []api.Session{{ID: id, Score: score}}}
	}
	page := near("a", 1)
	if Merge(&page, near("b", 2), 0); ids(api.Page{Sessions: page.Closest}) != "b a" {
		t.Errorf("merged into %+v", page)
	}
	Merge(&page, api.Page{Sessions: []api.Session{{ID: "c"}}}, 0)
	if Merge(&page, near("d", 3), 0); ids(page) != "c" || len(page.Closest) > 0 {
		t.Errorf("merged into %+v", page)
	}
}

func TestPagesOfTwoMachinesAddUpToOneRanking(t *testing.T) {
	s := newStore(t)
	other := &store{t: t, home: t.TempDir(), clock: s.clock}
	other.Vault = other.open("cache")
	for i := range 24 {
		w := []*store{s, other}[i%2].claude(fmt.Sprint("s", i)).prompt("hi")
		text := "red" + filler(i%4*9) + "fox"
		[]func(string) *transcript{w.prompt, w.answer, w.output}[i%3](text)
	}
	both := func(q api.Query) api.Page {
		page := s.page(q)
		Merge(&page, other.page(q), q.Limit)
		return page
	}
	whole := both(api.Query{Text: "red fox"})
	var pages []string
	for q := (api.Query{Text: "red fox", Limit: 5}); pages == nil || q.Cursor != ""; {
		page := both(q)
		pages = append(pages, ids(page))
		q.Cursor = string(page.Next)
		s.claude(fmt.Sprint("new", len(pages))).prompt("red fox") // It changes how common the words are.
	}
	if got := strings.Join(pages, " "); got != ids(whole) || len(whole.Sessions) != 24 {
		t.Errorf("the pages are %q, and the whole %q", got, ids(whole))
	}
}

func TestTheReaderFindsInEitherDirectionAcrossChunks(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("first heron")
	for i := range 30 {
		w.output(fmt.Sprint("filler ", i))
		if i == 15 {
			w.answer("middle heron").prompt("[Request interrupted by user]")
		}
	}
	w.answer("last heron")
	for _, c := range []struct {
		window api.Window
		want   string
	}{
		{api.Window{At: api.PositionStart, Find: "heron"}, "first heron"},
		{api.Window{Find: "heron", Backward: true}, "last heron"},
		{api.Window{At: api.PositionStart, Find: "heron mid"}, "middle heron"},
		{api.Window{Find: `"first heron"`, Backward: true}, "first heron"},
		{api.Window{At: api.PositionStart, Find: "interrupted"}, agent.Interrupted},
		{api.Window{At: api.PositionStart, Find: "first last"}, ""},
	} {
		c.window.After = 1
		if got := texts(s.read("a", c.window).Messages); got != c.want {
			t.Errorf("%+v finds %q", c.window, got)
		}
	}
	s.finds("interrupted", "")
}
