package actions

import (
	"slices"
	"strings"
)

// A Keymap is the table with a user's bindings in place of the default keys.
type Keymap []Action

// Bind applies bindings, from an action's id to its keys. A key given to one
// action is taken from the one that had it by default; no keys unbinds.
func Bind(bindings map[string][]string) Keymap {
	var taken []string
	for _, keys := range bindings {
		taken = append(taken, keys...)
	}
	table := All()
	for i, action := range table {
		keys, rebound := bindings[string(action.ID)]
		if !rebound {
			keys = slices.DeleteFunc(action.Keys, func(key string) bool { return slices.Contains(taken, key) })
		}
		table[i].Keys = keys
	}
	return table
}

// Lookup returns the action bound to a key, and which of its keys that is.
func (k Keymap) Lookup(key string) (action Action, nth int, found bool) {
	for _, action := range k {
		if nth := slices.Index(action.Keys, key); nth >= 0 {
			return action, nth, true
		}
	}
	return Action{}, 0, false
}

// Key returns the first key of an action, or "" if it is unbound.
func (k Keymap) Key(id ID) string {
	for _, action := range k {
		if action.ID == id && len(action.Keys) > 0 {
			return action.Keys[0]
		}
	}
	return ""
}

// Label writes an action's keys for a person to read.
func (a Action) Label() string {
	if a.ID == GoToTab && len(a.Keys) > 2 {
		return a.Keys[0] + "-" + a.Keys[len(a.Keys)-1]
	}
	return strings.Join(a.Keys, " ")
}
