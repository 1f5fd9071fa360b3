package codex

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

// keymap holds the keys that the user has given to actions, as they are written.
// An action goes by its whole name in the config.
type keymap map[string][]string

const (
	keymapPrefix  = "tui.keymap."
	submitAction  = "composer.submit"
	submitKeysKey = keymapPrefix + submitAction

	// steerKey is one more key that submits, for one session. Only a key that
	// submits can steer, and Enter would approve a dialog that opened just before it.
	steerKey = "ctrl-alt-shift-f12"
)

// readKeymap reads tui.keymap from the config files and from the command line.
func readKeymap(home, cwd string, args agent.Args) keymap {
	bound := keymap{}
	for _, file := range configLayers(home, cwd, args) {
		bound.add("tui", readConfig(file).TUI)
	}
	for _, arg := range args {
		bound.add(readOverride(arg))
	}
	return bound
}

// rebound applies the user's keymap. Codex refuses to start if two actions
// share a key, so the defaults need no check.
func rebound(keys agent.Keys, home, cwd string, words []string) agent.Keys {
	bound := readKeymap(home, cwd, program().Parse(words))
	keys.Submit = bound.keyFor(keys.Submit, submitAction, "global.submit")
	keys.SubmitPrompt = bound.keyFor(keys.SubmitPrompt, "composer.queue", "global.queue")
	keys.Interrupt = bound.keyFor(keys.Interrupt, "chat.interrupt_turn")
	keys.ClearLine = bound.keyFor(keys.ClearLine, "editor.kill_line_start")
	keys.Unfold = bound.keyFor(keys.Unfold, "chat.edit_queued_message")
	if keys.SubmitPrompt == "Enter" { // That would choose in a dialog, so it is no better than Submit.
		keys.SubmitPrompt = ""
	}
	if bound.hasOtherUseForSteerKey() {
		keys.Steer = ""
	}
	return keys
}

// hasOtherUseForSteerKey reports whether the user has bound that very key, which might then approve or interrupt.
func (m keymap) hasOtherUseForSteerKey() bool {
	parts := func(key string) []string { return slices.Sorted(strings.SplitSeq(agent.TmuxKeys(key), "-")) }
	isSteerKey := func(key string) bool { return slices.Equal(parts(key), parts(steerKey)) }
	for action, keys := range m {
		if action != submitAction && slices.ContainsFunc(keys, isSteerKey) {
			return true
		}
	}
	return false
}

// submitKeys returns the user's keys that submit, and then steerKey. Codex's hints name the first.
func (m keymap) submitKeys() []string {
	keys, isSet := m.keysOf(submitAction, "global.submit")
	if !isSet {
		keys = []string{"enter"}
	}
	if slices.Contains(keys, steerKey) {
		return keys
	}
	return append(keys, steerKey)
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
			m[action] = append(m[action], written)
		}
	}
}

// keysOf returns the keys of the first of the actions that the user has set.
func (m keymap) keysOf(actions ...string) (keys []string, isSet bool) {
	for _, action := range actions {
		if keys, isSet := m[action]; isSet {
			return keys, true
		}
	}
	return nil, false
}

// keyFor returns, by tmux's name, a key that the user has given to one of the actions, or else the usual one.
func (m keymap) keyFor(usual string, actions ...string) string {
	written, isSet := m.keysOf(actions...)
	if !isSet {
		return usual
	}
	var keys []string
	for _, key := range written {
		keys = append(keys, agent.TmuxKeys(key))
	}
	return agent.PlainestKey(keys, usual)
}
