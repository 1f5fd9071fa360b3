package conversation_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

func TestAPromptIsUnderwayAndNotTypedUntilItIsPrepared(t *testing.T) {
	s := newStory(t, onClaude)
	isPrepared := false
	s.server.talk.Prepare(func(string) bool { return isPrepared })
	s.send("one")
	s.run(10 * time.Second)
	want(t, "the state of the turn", s.turn("t1").State, api.TurnQueued)
	want(t, "the turn under way", s.server.talk.Underway().Turn, "t1")

	isPrepared = true
	s.result(s.send("two"))
	s.wantTaken("one", "two")
	want(t, "the turn under way at rest", s.server.talk.Underway().Turn, "")
}

func TestOnlyTheHookOfTheSessionsNextPromptBringsANotice(t *testing.T) {
	inEach(t, func(t *testing.T, s *story) {
		session := string(s.result(s.send("one")).SessionID)
		talk := s.server.talk
		talk.Tell("undone")
		want(t, "what a tool's hook prints", talk.TellByHook(agent.Hook{Event: agent.HookTool, Session: session}), "")
		want(t, "what a side chat's hook prints", talk.TellByHook(agent.Hook{Event: agent.HookPrompt, Session: "aside"}), "")
		prompt := agent.Hook{Event: agent.HookPrompt, Session: session, Text: "two"}
		want(t, "whether the model is told", strings.Contains(talk.TellByHook(prompt), `"additionalContext":"undone"`), true)
		want(t, "what the next one prints", talk.TellByHook(prompt), "")
	}, onClaude, onCodex)
}
