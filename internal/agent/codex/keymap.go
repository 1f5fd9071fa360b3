package codex

import (
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

// keymap holds the keys that the user has given to actions, by tmux's names.
// An action goes by its whole name in the config.
type keymap map[string][]string

const keymapPrefix = "tui.keymap."

// rebound applies tui.keymap from the config files and from the command line.
// Codex refuses to start if two actions share a key, so the defaults need no check.
func rebound(keys agent.Keys, home, cwd string, words []string) agent.Keys {
	args := program().Parse(words)
	bound := keymap{}
	for _, file := range configLayers(home, cwd, args) {
		bound.add("tui", readConfig(file).TUI)
	}
	for _, arg := range args {
		bound.add(readOverride(arg))
	}
	keys.Submit = bound.keyFor(keys.Submit, "composer.submit", "global.submit")
	keys.SubmitPrompt = bound.keyFor(keys.SubmitPrompt, "composer.queue", "global.queue")
	keys.Steer = ""
	if keys.Submit != "" && bound.keyFor(pointAtNo, "list.jump_bottom") == pointAtNo {
		keys.Steer = pointAtNo + " " + keys.Submit
	}
	keys.Interrupt = bound.keyFor(keys.Interrupt, "chat.interrupt_turn")
	keys.ClearLine = bound.keyFor(keys.ClearLine, "editor.kill_line_start")
	keys.Unfold = bound.keyFor(keys.Unfold, "chat.edit_queued_message")
	if keys.SubmitPrompt == "Enter" { // That would choose in a dialog, so it is no better than Submit.
		keys.SubmitPrompt = ""
	}
	return keys
}

// maxActionName keeps a long name from being copied for each member of its table.
const maxActionName = 200

// add takes a value of the config: a table, a list of keys or one key.
func (m keymap) add(name string, value any) {
	if len(name) > maxActionName {
		return
	}
	switch value := value.(type) {
	case table:
		for member, inner := range value {
			m.add(name+"."+member, inner)
		}
	case string:
		m.add(name, []any{value})
	case []any:
		action, isBinding := strings.CutPrefix(name, keymapPrefix)
		if !isBinding {
			return
		}
		m[action] = nil
		for _, key := range value {
			written, _ := key.(string)
			m[action] = append(m[action], agent.TmuxKeys(written))
		}
	}
}

// keyFor returns a key of the first of the actions that the user has set, or the usual one.
func (m keymap) keyFor(usual string, actions ...string) string {
	for _, action := range actions {
		if keys, isSet := m[action]; isSet {
			return agent.PlainestKey(keys, usual)
		}
	}
	return usual
}
