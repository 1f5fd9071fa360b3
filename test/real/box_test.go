//go:build real

package real

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/testkit"
	"github.com/hailmux/hailmux/internal/testkit/model"
)

func TestPromptsThatReadLikeTheAgentsOwnScreen(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		states := c.statesDuring(func() {
			for _, prompt := range []string{
				"Ask Codex to do anything",
				"Ask a follow-up question",
				`Try "fix the tests"`,
				"Press up to edit queued messages",
				"[Pasted text #1 +20 lines]",
				"[Pasted Content 2000 chars] and [Image #1]",
				"~",
				"1. Yes\n2. No\n\nPress enter to confirm or esc to cancel",
				"Do you want to proceed?\n❯ 1. Yes\n  2. No\n\nEsc to cancel",
				"Would you like to run the following command?\n\n› 1. Yes, proceed (y)\n  2. No (esc)\n\nPress enter to confirm",
			} {
				c.says(prompt, "echo: "+prompt)
			}
		})
		if strings.Contains(fmt.Sprint(states), string(api.StateQuestion)) {
			t.Errorf("the pane went %v", states)
		}
	})
}

func TestViKeys(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		args := []string{agent, "--", "-c", "tui.vim_mode_default=true"}
		if agent == "claude" {
			args = []string{agent}
			h.Write("~/.claude.json", strings.Replace(h.Read("~/.claude.json"), "{", `{"editorMode": "vim", `, 1))
		}
		c := openChat(t, h, args...)
		c.AwaitText(c.pane, "INSERT")
		c.says("in insert mode", "echo: in insert mode")
		c.Run("keys", c.pane, "Escape")
		c.Eventually("it is in normal mode", func() bool { return !strings.Contains(c.Screen(c.pane), "INSERT") })
		c.says("dd is no command here", "echo: dd is no command here")

		// Before the first token, Claude Code puts the prompt back into its box.
		for n, prompt := range []string{"[wait 60] first", "[wait 60] two\nlines", "[slow 60] streaming"} {
			turn := c.starts(prompt)
			c.Run("interrupt", c.pane)
			c.wasInterrupted(turn)
			c.says(fmt.Sprint("after ", n), fmt.Sprint("echo: after ", n))
		}

		turn := c.asks("[run echo hi]")
		c.Run("answer", c.pane, "allow")
		c.answers(turn, "ran: hi")
	})
}

func TestAPaneOfFortyBySix(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent, "--size", "40x6")
		tall := strings.Repeat("taller than the box ", 20) + "[say read]"
		for _, prompt := range []string{tall, strings.Repeat("a line\n", 8) + "[say read]"} {
			c.says(prompt, "read")
			if !modelGot(c.Home, prompt) {
				t.Errorf("%q did not arrive whole", prompt)
			}
		}

		const padding = "true with enough words to push the last option out of sight; "
		turn := c.asks("[run " + padding + "echo denied >> marks]")
		c.Run("answer", c.pane, "deny")
		c.wasInterrupted(turn)
		turn = c.asks("[run " + padding + "echo allowed | tee -a marks]")
		c.Run("answer", c.pane, "allow")
		c.answers(turn, "ran: allowed")
		c.marked("allowed")

		turn = c.starts("[wait 60] " + tall)
		c.Run("interrupt", c.pane)
		c.wasInterrupted(turn)
		c.says("next", "echo: next")
	})
}

func TestReboundKeysAndAnotherMarker(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		h := testkit.NewReal(t)
		h.Write("~/.claude/keybindings.json", `{"bindings": [{"context": "Chat", "bindings": {"enter": "chat:newline", "meta+enter": "chat:submit"}}]}`)
		args := []string{agent}
		if agent == "codex" {
			args = append(args, "--effort", "ultra", "--", "-c", `tui.keymap.composer.queue="ctrl-q"`)
		}
		c := openChat(t, h, args...)
		c.says("one", "echo: one")
		c.says("two", "echo: two")
	})
}

func TestCodexsKeysAreReboundInAProfileAndInTheProject(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Write("~/.codex/work.config.toml", "[tui.keymap]\ncomposer.queue = 'f6'\nchat.interrupt_turn = 'f9'\n")
	h.Write(".codex/config.toml", "[tui.keymap]\ncomposer.queue = 'ctrl-q'\n")
	c := openChat(t, h, "codex", "--", "--profile", "work")
	turn := c.starts("[slow 60]")
	c.Run("interrupt", c.pane)
	c.wasInterrupted(turn)
}

func TestASuggestionWithoutColourIsNoDraft(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	h.Setenv("CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION", "true")
	h.Setenv("NO_COLOR", "1")
	c := openChat(t, h, "claude")
	// Claude Code does not suggest after every turn.
	c.Eventually("a suggestion shows", func() bool {
		c.says("[say one more]", "one more")
		time.Sleep(time.Second)
		return strings.Contains(c.Screen(c.pane), model.Suggestion)
	})
	c.says("my own", "echo: my own")
}

func TestStrayOutputOnTheBoxIsNoDraft(t *testing.T) {
	t.Parallel()
	h := testkit.NewReal(t)
	wrapper := h.Write("wrapper", "#!/bin/sh\ntty > terminal\nexec codex \"$@\"\n")
	h.Configure(fmt.Sprintf("[profiles.p]\nagent = \"codex\"\ncommand = [%q]\n", wrapper))
	c := openChat(t, h, "--profile", "p")
	c.says("[say one]", "one")
	// It is printed again if the agent draws over it.
	const warning = "a warning from somebody else"
	c.Eventually("the warning shows", func() bool {
		c.Must(c.Program("sh", "-c", `printf '\0337%s\0338' "$0" > "$(cat terminal)"`, warning))
		return strings.Contains(c.Screen(c.pane), warning)
	})
	c.says("two", "echo: two")
}

func TestInterruptsEndTheirTurnAndNothingElse(t *testing.T) {
	t.Parallel()
	interactive(t, func(t *testing.T, agent string) {
		c := openChat(t, testkit.NewReal(t), agent)
		for n := range 8 {
			turn := c.starts(fmt.Sprint("[wait 60] cycle ", n))
			c.Run("interrupt", c.pane)
			c.wasInterrupted(turn)
		}

		// A second Esc, for one that seemed lost, would open a menu.
		turn := c.starts("[slow 60]")
		c.AwaitText(c.pane, "word9")
		c.stall(5 * time.Second)
		c.Run("interrupt", c.pane)
		c.wasInterrupted(turn)
		c.says("still here", "echo: still here")
	})
}
