package actions

import "slices"

// The presets, which are sets of default keys.
const (
	PresetHailmux = "hailmux"
	PresetTmux    = "tmux"
)

// Prefixes returns a preset's prefix keys.
func Prefixes(preset string) []string {
	if preset == PresetTmux {
		return []string{"ctrl+b"}
	}
	return []string{"ctrl+q", `ctrl+\`}
}

// Preset returns the table with a preset's keys.
func Preset(name string) Keymap {
	table := Keymap(All())
	if name != PresetTmux {
		return table
	}
	changes := tmuxKeys()
	for i, action := range table {
		if slices.Contains([]ID{FocusLeft, FocusRight, FocusUp, FocusDown}, action.ID) {
			table[i].Repeats = true
		}
		keys, changed := changes[action.ID]
		if !changed {
			continue
		}
		table[i].Keys = keys
		if len(action.Keys) > 0 && !slices.Contains(keys, action.Keys[0]) {
			table[i].MovedFrom = action.Keys[0]
		}
	}
	return table
}

// tmuxKeys has the actions whose keys differ from hailmux's. A tab stands for
// tmux's window, and for its session too, since a tab is a project's.
func tmuxKeys() map[ID][]string {
	return map[ID][]string{
		// These give up their keys to tmux.
		New:         {"N"},
		Prompt:      {"S"},
		Queue:       {"Q"},
		SwitchModel: {"W"},
		SendFailure: {"X"},
		Rename:      {"$"},
		Commands:    {":", "<", ">"},
		Tile:        {"E"},

		NextWaiting: {"a", "alt+n"},
		SplitDown:   {`"`},
		PickPane:    {"q"},
		Browse:      {"w", "f"},
		PickCopy:    {"=", "#"},
		ForgetCopy:  {"-"},
		NextTab:     {"n", ")", "tab"},
		PreviousTab: {"p", "(", "shift+tab"},
		LastTab:     {"l", "L"},
		PickTab:     {"s", "'"},
		RenameTab:   {","},
		MoveTab:     {"."},
		NextLayout:  {"space"},
		ResizeLeft:  {"alt+left", "shift+left"},
		ResizeRight: {"alt+right", "shift+right"},
		ResizeUp:    {"alt+up", "shift+up"},
		ResizeDown:  {"alt+down", "shift+down"},
		NudgeLeft:   {"ctrl+left"},
		NudgeRight:  {"ctrl+right"},
		NudgeUp:     {"ctrl+up"},
		NudgeDown:   {"ctrl+down"},
	}
}
