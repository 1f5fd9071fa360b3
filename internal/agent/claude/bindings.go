package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/agent"
)

// bindings gives the action of each key in the input box, by tmux's name for
// the key. The action of a key that the user has unbound is "".
type bindings map[string]string

// rebound applies the user's keybindings.json.
func rebound(keys agent.Keys, home, _ string, _ []string) agent.Keys {
	bound := readBindings(filepath.Join(home, "keybindings.json"))
	submit := cmp.Or(bound.keyFor("chat:submit", keys.Submit), bound.keyFor("chat:queueSubmit", ""))
	// The box itself takes Enter and Ctrl+U, unless an action has them.
	keys.Submit = cmp.Or(submit, bound.ifFree(keys.Submit))
	keys.Steer = keys.Submit
	keys.ClearLine = bound.ifFree(keys.ClearLine)
	keys.Interrupt = bound.keyFor("chat:cancel", keys.Interrupt)
	keys.Unfold = bound.keyFor("chat:stash", keys.Unfold)
	keys.Restore = keys.Unfold
	keys.Picker.Open = bound.keyFor("chat:modelPicker", keys.Picker.Open)
	return keys
}

// readBindings returns the defaults that hailmux uses with the file's on top.
// Claude Code ignores a file that it cannot read, and so does this.
func readBindings(file string) bindings {
	bound := bindings{
		"Enter":     "chat:submit",
		"C-x Enter": "chat:queueSubmit",
		"Escape":    "chat:cancel",
		"C-s":       "chat:stash",
		"M-p":       "chat:modelPicker",
	}
	data, _ := agent.ReadSettings(file)
	if !gjson.ValidBytes(data) {
		return bound
	}
	for _, block := range gjson.GetBytes(data, "bindings").Array() {
		if context := block.Get("context").Str; context != "Chat" && context != "Global" {
			continue
		}
		block.Get("bindings").ForEach(func(written, action gjson.Result) bool {
			if key := agent.TmuxKeys(written.Str); key != "" {
				bound[key] = action.Str
			}
			return true
		})
	}
	return bound
}

// keyFor returns a key that has an action, or "".
func (b bindings) keyFor(action, usual string) string {
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(b)) {
		if b[key] == action && !b.beginsChord(key) {
			keys = append(keys, key)
		}
	}
	return agent.PlainestKey(keys, usual)
}

// ifFree returns key if no action has taken it, and otherwise "".
func (b bindings) ifFree(key string) string {
	if b[key] != "" || b.beginsChord(key) {
		return ""
	}
	return key
}

// beginsChord reports whether Claude Code waits for another key after this one.
func (b bindings) beginsChord(key string) bool {
	for chord, action := range b {
		if action != "" && strings.HasPrefix(chord, key+" ") {
			return true
		}
	}
	return false
}
