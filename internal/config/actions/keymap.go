package actions

import (
	"slices"
	"strings"
)

// A Keymap is the table with a user's bindings in place of the default keys.
type Keymap []Action

// Bindings are what a user has said about keys. The maps go from an action's id to its keys.
type Bindings struct {
	Preset string
	Prefix []string
	Bind   map[string][]string // after the prefix; no keys unbinds
	Direct map[string][]string // with no prefix
	Own    []Action            // the user's commands; see [Own]
}

// Bind applies bindings. A key that the user has given to one action, or made
// the prefix, is taken from the action that had it.
func Bind(b Bindings) Keymap {
	var taken []string
	for _, keys := range b.Bind {
		taken = append(taken, keys...)
	}
	for _, own := range b.Own {
		taken = append(taken, own.Keys...)
	}
	table := Preset(b.Preset)
	for i, action := range table {
		keys, rebound := b.Bind[string(action.ID)]
		if !rebound {
			keys = without(action.Keys, taken)
		}
		table[i].Keys = keys
		table[i].Direct = b.Direct[string(action.ID)]
	}
	table = append(table, b.Own...)
	for i, action := range table {
		table[i].Keys = without(action.Keys, b.Prefix)
	}
	return table
}

func without(keys, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return slices.Contains(unwanted, key) })
}

// Lookup returns the action of a key that follows the prefix, and which of its keys that is.
func (k Keymap) Lookup(key string) (action Action, nth int, found bool) {
	for _, action := range k {
		if nth := slices.Index(action.Keys, key); nth >= 0 {
			return action, nth, true
		}
	}
	return Action{}, 0, false
}

// LookupDirect is [Keymap.Lookup] for a key with no prefix.
func (k Keymap) LookupDirect(key string) (action Action, nth int, found bool) {
	for _, action := range k {
		if nth := slices.Index(action.Direct, key); nth >= 0 {
			return action, nth, true
		}
	}
	return Action{}, 0, false
}

// Action returns the row with an id, or an empty one.
func (k Keymap) Action(id ID) Action {
	for _, action := range k {
		if action.ID == id {
			return action
		}
	}
	return Action{}
}

// Key returns the first key that runs an action after the prefix, or "" if none does.
func (k Keymap) Key(id ID) string {
	if keys := k.Action(id).Keys; len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// HasKey reports whether any key runs the action, with the prefix or without.
func (a Action) HasKey() bool { return len(a.Keys)+len(a.Direct) > 0 }

// Label writes some of an action's keys for a person to read. A run such as
// alt+1, alt+2 and alt+3 becomes alt+1-3.
func Label(keys []string) string {
	const shortestRun = 3
	if len(keys) < shortestRun {
		return strings.Join(keys, " ")
	}
	stem := strings.TrimSuffix(keys[0], "1")
	for i, key := range keys {
		if key != stem+string(rune('1'+i)) {
			return strings.Join(keys, " ")
		}
	}
	return keys[0] + "-" + strings.TrimPrefix(keys[len(keys)-1], stem)
}
