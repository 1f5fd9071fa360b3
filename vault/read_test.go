package vault

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

func (s *store) spent(by, want string) {
	s.t.Helper()
	s.sync()
	stats, err := s.Stats(s.t.Context(), api.Query{}, by)
	s.must(err)
	var got []string
	for _, g := range stats.Groups {
		got = append(got, fmt.Sprintf("%s:%d:%d", g.Key, g.Sessions, g.Tokens.Output))
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("by %s: %q, want %q", by, got, want)
	}
}

func TestTitlesAreTheAgentsOwnOrWhatWasTyped(t *testing.T) {
	s := newStore(t)
	is := func(id, want string) {
		t.Helper()
		if got := s.read(id, api.Window{}).Session.Title; string(got) != want {
			t.Errorf("title %q, want %q", got, want)
		}
	}
	w := s.claude("a").prompt("<command-name>/clear</command-name>").prompt("<local-command-stdout>x</local-command-stdout>")
	s.finds("", "")
	w.add(object{"type": "summary", "summary": "another session's"}).prompt("fix\n\x07it").prompt("more")
	is("a", "fix ␇it")
	w.add(object{"type": "ai-title", "aiTitle": "Generated"})
	is("a", "Generated")
	w.add(object{"type": "custom-title", "customTitle": "Mine"}).add(object{"type": "ai-title", "aiTitle": "Later"})
	is("a", "Mine")

	s.codex("b", nil).prompt("typed")
	is("b", "typed")
	(&transcript{store: s, file: s.path(".codex/session_index.jsonl")}).add(object{"id": "b", "thread_name": "One"}).add(object{"id": "b", "thread_name": "Two"})
	is("b", "Two")
}

func TestARewindDropsTurnsButParallelToolsAndCompactionDoNot(t *testing.T) {
	s := newStore(t)
	for _, w := range []*transcript{s.claude("a"), s.codebuddy("p", "b")} {
		branch := w.prompt("p1").answer("a1").last
		w.output("o1").last = branch
		branch = w.output("o2").last
		dropped := w.prompt("p2").answer("lost").last
		w.last = branch
		w.prompt("p3")
		s.reads(w.id, false, "p1 a1 o1 o2 p3")
		s.reads(w.id, true, "p1 a1 o1 o2 ~p2 ~lost p3")
		found := s.finds("lost session:"+w.id, w.id).Sessions[0]
		if e := s.read(w.id, api.Window{At: found.At, After: 1}); found.Messages != 3 || !e.All || texts(e.Messages) != "~lost" {
			t.Errorf("%d messages; the match opens as %+v", found.Messages, e)
		}
		w.last = dropped
		w.prompt("p4")
		s.reads(w.id, false, "p1 a1 o1 o2 p2 lost p4")
	}
	w := s.claude("c").prompt("p1").answer("a1")
	before := w.last
	w.last = ""
	kept := w.chain(object{"type": "system", "subtype": "compact_boundary", "logicalParentUuid": before}).prompt("p2").last
	w.prompt("p3").last = kept
	w.chain(object{"type": "attachment"}).prompt("p4")
	s.reads("c", false, "p1 a1 Conversation compacted p2 p4")
	w.last = ""
	w.prompt("anew")
	s.reads("c", false, "anew")
}

func TestCodexRewindsAndForksBuildOnOtherFiles(t *testing.T) {
	s := newStore(t)
	on := func(part string, w *transcript) object {
		return object{"history_base": object{"thread_id": part, "end_byte_offset": len(w.content())}}
	}
	first := s.codex("a", nil).prompt("p1").answer("a1")
	base := on("a", first)
	first.prompt("p2").answer("a2").move(".codex/archived_sessions")
	second := s.codex("a_r1", base).prompt("p3")
	s.codex("fork", on("r1", second)).prompt("p4").answer("a4")
	second.prompt("p5")
	s.reads("a", true, "p1 a1 ~p2 ~a2 p3 p5")
	s.reads("fork", true, "p1 a1 p3 p4 a4")
	if got := s.finds("", "a fork").Sessions[1]; got.Title != "p1" || got.Messages != 5 {
		t.Errorf("the fork is %+v", got)
	}
	s.spent("agent", "codex:2:30")

	legacy := s.codex("old", nil).prompt("p1").prompt("p2").prompt("p3")
	for range 2 {
		legacy.add(object{"type": "event_msg", "payload": object{"type": "thread_rolled_back", "num_turns": 1}})
	}
	legacy.prompt("p4")
	s.reads("old", false, "p1 p4")
}

func TestTheOldestCodexFormatHasItsFolderAndATime(t *testing.T) {
	s := newStore(t)
	w := &transcript{store: s, file: s.path(".codex/sessions/rollout-2025-08-01-x.jsonl")}
	w.raw(`{"id":"x","timestamp":"2025-08-01T10:00:00Z"}
{"type":"message","role":"user","content":[{"text":"<environment_context>\n<cwd>/p</cwd>"}]}
{"type":"message","role":"user","content":[{"text":"hi"}]}`)
	if got := s.finds("hi", "x").Sessions[0]; got.Cwd != "/p" || got.Title != "hi" || !got.UpdatedAt.After(got.StartedAt) {
		t.Errorf("%+v", got)
	}
}

func TestForksAndSecondFilesAreNotCountedTwice(t *testing.T) {
	s := newStore(t)
	for _, w := range []*transcript{s.claude("a"), s.codebuddy("p", "b")} {
		fork := *w.prompt("p1").answer("a1")
		fork.file = strings.Replace(w.file, ".jsonl", "fork.jsonl", 1)
		fork.raw(w.content()).answer("a2")
	}
	parent := s.codex("c", nil).prompt("p1").answer("a1")
	fork := s.codex("cfork", nil).raw(parent.content())
	fork.responses = 1
	fork.answer("a2")
	s.codebuddy("elsewhere", "b").prompt("p2")
	s.reads("b", false, "p1 a1 p2")
	if got := s.finds("", "b cfork c bfork afork a").Sessions[0]; got.Cwd != "/work/p" {
		t.Errorf("folder %s", got.Cwd)
	}
	s.spent("agent", "claude:2:20 codebuddy:2:20 codex:2:20")
	s.spent("project", "/work/api:2:20 /work/p:2:20 /work/web:2:20")
}

func TestSubagentsBelongToTheirParents(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("p1")
	s.claude("agent-1").prompt("nested").answer("ok").move(".claude/projects/p/a/subagents")
	older := s.claude("agent-2")
	older.id = "a"
	older.prompt("beside")
	s.claude("agent-warmup").prompt("orphan")
	under := func(parent string) object {
		return object{"source": object{"subagent": object{"thread_spawn": object{"parent_thread_id": parent}}}, "subagent_history_start_ordinal": 2}
	}
	s.codex("b", nil).prompt("p1")
	s.codex("child", under("b")).add(object{"ordinal": 1, "type": "event_msg", "payload": object{"type": "user_message", "message": "inherited"}})
	s.codex("grandchild", under("child")).prompt("deep")
	for query, want := range map[string]string{"": "b a", "nested beside": "a", "deep": "b", "orphan": "", "inherited": ""} {
		s.finds(query, want)
	}
	s.reads("a", false, "p1")
	s.reads("a", true, "p1 ^nested ^ok ^beside")
	s.reads("b", true, "p1 ^deep")
	s.spent("agent", "claude:1:10 codex:1:0")
}

func TestPagesContinueBothWaysAndFollowAGrowingSession(t *testing.T) {
	s := newStore(t)
	w := s.claude("a")
	for i := range 6 {
		w.prompt(fmt.Sprint("p", i)).raw("junk\n")
	}
	check := func(w api.Window, want string, before, after bool) api.Excerpt {
		t.Helper()
		e := s.read("a", w)
		if texts(e.Messages) != want || e.MoreBefore != before || e.MoreAfter != after {
			t.Fatalf("%+v gives %q, more %v and %v", w, texts(e.Messages), e.MoreBefore, e.MoreAfter)
		}
		return e
	}
	last := check(api.Window{Before: 2}, "p4 p5", true, false)
	check(api.Window{At: last.First, Before: 9}, "p0 p1 p2 p3", false, true)
	w.answer("new")
	check(api.Window{At: last.End, After: 9}, "new", true, false)
	found := check(api.Window{At: api.PositionStart, Find: "p2", Before: 1, After: 1}, "p1 p2", true, true)
	check(api.Window{At: found.Messages[1].At, Find: "p", Backward: true, After: 1}, "p1", true, true)
	if check(api.Window{At: found.End, Find: "p2", After: 1}, "", false, false).Found {
		t.Error("found a match past the last")
	}
}

func TestALargeTranscriptOpensAtItsEndBeforeItIsIndexed(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("first").output(strings.Repeat("x", 3000)).raw(strings.Repeat(" ", 2*quickBytes) + "\n").answer("last").age(day)
	p, err := s.Sync(t.Context(), SyncOptions{Quick: true, First: w.id})
	s.must(err)
	e, err := s.Read(t.Context(), Ref{ID: "a"}, api.Window{Before: 1})
	if s.must(err); p.Done > quickBytes || texts(e.Messages) != "last" {
		t.Errorf("at %+v it reads %q", p, texts(e.Messages))
	}
}

func TestExportsShowControlCodesAsText(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi \x1b]0;x\x07\u009b").output("```\ncode").answer("**bye**")
	s.sync()
	for format, want := range map[string]string{
		"text": "\nClaude Code:\n  **bye**\n", "markdown": "\n``````\n```\ncode\n``````\n\n## Claude Code\n\n**bye**\n", "json": `"text":"**bye**"}]}`,
	} {
		var out strings.Builder
		s.must(s.Export(t.Context(), &out, Ref{ID: "a"}, format, false))
		if got := out.String(); !strings.Contains(got, want) || strings.ContainsAny(got, "\x1b\x07\u009b") || json.Valid([]byte(got)) != (format == "json") {
			t.Errorf("%s:\n%s", format, got)
		}
	}
}

func TestAnIDMayBeAnyUniquePrefix(t *testing.T) {
	s := newStore(t)
	for _, id := range []string{"ab", "abc", "abd1"} {
		s.claude(id).prompt("hi")
	}
	s.sync()
	for id, want := range map[string]string{"ab": "", "abd": "", "a": api.CodeAmbiguous, "x": api.CodeNotFound, "": api.CodeUsage} {
		if _, err := s.ResumeInfo(t.Context(), Ref{ID: id}); api.CodeOf(err) != want {
			t.Errorf("%q: %v", id, err)
		}
	}
}

func TestASessionThatARunningAgentHoldsIsInUse(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("hi")
	s.claude("b").prompt("hi")
	(&transcript{store: s, file: s.path(".claude/sessions/1.json")}).add(object{"pid": os.Getpid(), "sessionId": "a"})
	s.sync()
	for id, want := range map[string]bool{"a": true, "b": false} {
		if got, err := s.ResumeInfo(t.Context(), Ref{ID: id}); err != nil || got.InUse != want {
			t.Errorf("%s: %+v, %v", id, got, err)
		}
	}
}
