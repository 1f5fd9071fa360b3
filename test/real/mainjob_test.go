//go:build real

package real

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
)

// codexOwnKeys matches the tables that Codex adds to its config by itself.
var codexOwnKeys = regexp.MustCompile(`(?m)^\[tui[^\n]*\n([^\[\n][^\n]*\n)*`)

func TestMainJob(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		settings := func() string {
			all := h.Read(testkit.ClaudeSettings) + h.Read(testkit.CodeBuddySettings) + h.Read("~/.codex/hooks.json") + h.Read(testkit.CodexSettings)
			return strings.Join(strings.Fields(codexOwnKeys.ReplaceAllString(all, "")), " ")
		}
		before := settings()

		term := h.Attach()
		term.Await("Folder")
		term.Type(agent[:3])
		term.Press("Enter")
		term.Frame(api.StateIdle)
		pane := h.Panes()[0].ID

		h.Run("send", pane, "[slow 3] about a walrus")
		working := term.Frame(api.StateWorking)
		done := term.Frame(api.StateDone)
		term.Await("slow done")

		term.Paste("[run echo hi]")
		term.Await("[run echo hi]")
		term.Press("Enter")
		question := term.Frame(api.StateQuestion)
		term.Approve("ran: hi")
		term.Frame(api.StateDone)
		if working == question || question == done || done == working {
			t.Errorf("the frames share a colour: %x, %x, %x", working, question, done)
		}

		h.Run("send", pane, "[slow 600]")
		term.Await("word35") // the first turn stopped at 30
		if ignoresEscInAnAnswer(h, agent) {
			term.Press("C-c")
		} else {
			term.Press("Escape")
		}
		term.Frame(api.StateIdle)

		h.Run("close", pane)
		session := found(t, h, "walrus")
		if got := h.Run("send", h.Run("resume", session), "[recall]", "--wait"); got != "first prompt: [slow 3] about a walrus" {
			t.Errorf("the resumed session recalls %q", got)
		}
		if after := settings(); after != before {
			t.Errorf("the agents' settings were\n%s\nand are now\n%s", before, after)
		}
	})
}

func TestMainJobOfHeadlessCodeBuddy(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	before := h.Read(testkit.CodeBuddySettings)
	pane := h.Run("new", "codebuddy", "--", "-p", "[say hello] to a walrus")
	ended := h.Await(pane, api.StateExited)
	if ended.LastMessage != "hello" {
		t.Errorf("the hooks brought the last message %q", ended.LastMessage)
	}
	if session := found(t, h, "walrus"); session != string(ended.SessionID) {
		t.Errorf("history has session %s, and the hooks said %s", session, ended.SessionID)
	}
	if after := h.Read(testkit.CodeBuddySettings); after != before {
		t.Errorf("its settings were %s and are now %s", before, after)
	}
}

// found returns the one session that history has for a word.
func found(t *testing.T, h *testkit.Home, word string) string {
	t.Helper()
	var page struct{ Sessions []struct{ ID string } }
	if h.JSON(&page, "history", "search", word, "--json"); len(page.Sessions) != 1 {
		t.Fatalf("history has %v for %q, want one session", page.Sessions, word)
	}
	return page.Sessions[0].ID
}
