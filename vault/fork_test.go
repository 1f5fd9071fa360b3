package vault

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
)

// numbers checks each prompt's number, on every page of one message and in an export.
func (s *store) numbers(id, want string) {
	s.t.Helper()
	var export strings.Builder
	all := s.read(id, api.Window{At: api.PositionStart, After: 999, All: true}).Messages
	s.must(s.Export(s.t.Context(), &export, Ref{ID: id}, "text", true))
	var got []string
	for _, m := range all {
		alone := s.read(id, api.Window{At: m.At, After: 1, All: true}).Messages[0]
		if alone.Number > 0 && strings.Contains(export.String(), fmt.Sprintf("You (prompt %d):\n  %s\n", alone.Number, m.Text)) {
			got = append(got, fmt.Sprint(alone.Number, ":", m.Text))
		}
	}
	if strings.Join(got, " ") != want {
		s.t.Errorf("%s has the numbers %q, want %q", id, got, want)
	}
}

func (s *store) forksAt(id string, number int, text, session, cut string) {
	s.t.Helper()
	s.sync()
	point, err := s.ForkPoint(s.t.Context(), Ref{ID: id}, number, false)
	if err != nil || point.Text != text || point.Session != session || point.Cut != cut || point.Time.IsZero() {
		s.t.Errorf("prompt %d of %s is at %+v (%v), want %q in %s at %q", number, id, point, err, text, session, cut)
	}
}

func (s *store) refusesFork(id string, number int, why string) {
	s.t.Helper()
	s.sync()
	if _, err := s.ForkPoint(s.t.Context(), Ref{ID: id}, number, false); err == nil || !strings.Contains(err.Error(), why) {
		s.t.Errorf("a fork before prompt %d of %s gave %v, want %q", number, id, err, why)
	}
}

func (w *transcript) turn(id string) *transcript {
	return w.add(object{"type": "event_msg", "payload": object{"type": "task_started", "turn_id": id}})
}

func TestPromptsAreNumberedAndCutAsTheConversationStands(t *testing.T) {
	s := newStore(t)
	w := s.claude("a")
	first := w.prompt("p1").answer("a1").last
	w.prompt("lost").answer("lost too").last = first
	w.prompt("p2").prompt("<command-name>/compact</command-name>")
	summary := w.chain(object{"type": "user", "isCompactSummary": true, "message": object{"content": "so far"}}).last
	w.add(object{"type": "user", "isSidechain": true, "uuid": "side", "message": object{"content": "a task"}})
	w.add(object{"type": "queue-operation", "content": "p3"})
	w.chain(object{"type": "attachment", "attachment": object{"type": "queued_command", "prompt": "p3"}})

	s.numbers("a", "1:p1 2:p2 3:p3")
	s.forksAt("a", 1, "p1", "a", "")
	s.forksAt("a", 2, "p2", "a", first)
	s.forksAt("a", 3, "p3", "a", summary)
	for _, number := range []int{-1, 0, 4} {
		s.refusesFork("a", number, "go from 1 to 3")
	}
}

func TestAForkOfACompactedSessionHasSomethingBeforeItsFirstPrompt(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").chain(object{"type": "system", "subtype": "compact_boundary"})
	boundary := w.last
	w.prompt("p1")
	s.forksAt("a", 1, "p1", "a", boundary)
}

func TestAnAnswerThatWasWrittenFirstRewindsNothing(t *testing.T) {
	s := newStore(t)
	w := s.claude("a").prompt("p1").answer("a1")
	cut := w.last
	w.prompt("p2").answer("a2").chain(object{"type": "system"}).prompt("p3")
	lines := slices.Collect(strings.Lines(w.content()))
	w.remove()
	w.raw(strings.Join(slices.Concat(lines[3:4], lines[:3], lines[4:]), ""))

	s.numbers("a", "1:p1 2:p2 3:p3")
	s.forksAt("a", 1, "p1", "a", "")
	s.forksAt("a", 2, "p2", "a", cut)
}

func TestCodexIsCutAtATurnWhicheverFileHasIt(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).turn("t1").prompt("p1").answer("a1").turn("t2").prompt("p2").prompt("steer")
	base := object{"history_base": object{"thread_id": "a", "end_byte_offset": len(parent.content())}}
	parent.turn("t3").prompt("later")
	s.codex("fork", base).turn("t4").prompt("p4")

	s.numbers("fork", "1:p1 2:p2 3:steer 4:p4")
	s.forksAt("fork", 1, "p1", "a", "")
	s.forksAt("fork", 2, "p2", "a", "t2")
	s.forksAt("fork", 4, "p4", "fork", "t4")
	s.refusesFork("fork", 3, "that turn began with prompt 2")

	s.codex("old", nil).prompt("p1").prompt("p2")
	s.refusesFork("old", 2, "too old")
}

func TestAnAgentThatCannotForkEarlierCanStillBeginAnew(t *testing.T) {
	s := newStore(t)
	s.codebuddy("p", "b").prompt("p1").answer("a1").prompt("p2")
	s.forksAt("b", 1, "p1", "b", "")
	s.refusesFork("b", 2, "CodeBuddy cannot fork a conversation from before a prompt")
}

func TestAnEarlierIndexIsDeleted(t *testing.T) {
	s := newStore(t)
	s.claude("a").prompt("p1")
	for step, act := range []func(){func() { s.sync() }, func() { s.must(s.index.Scrub(t.Context())) }} {
		s.write("cache/index-1.db", "words")
		act()
		if _, err := os.Stat(s.path("cache/index-1.db")); err == nil {
			t.Errorf("it outlived step %d", step)
		}
	}
}
