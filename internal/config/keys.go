package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/config/actions"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// Keys are spelled as bubbletea prints them: "ctrl+q", "shift+left", "space".
type Keys struct {
	Preset string // actions.PresetHailmux or actions.PresetTmux
	Prefix []string
	// Bind has only the actions that the user rebound; an empty list unbinds.
	Bind map[string][]string
	// Direct has the keys that need no prefix, by action.
	Direct map[string][]string
	// ModeKeys says which keys copy mode has.
	ModeKeys string
}

// The keys of copy mode.
const (
	ModeKeysAuto  = "auto"
	ModeKeysVi    = "vi"
	ModeKeysEmacs = "emacs"
)

// LikeTmux reports whether the keys should act as tmux's do.
func (k Keys) LikeTmux() bool { return k.Preset == actions.PresetTmux }

// Command is one of the user's own commands.
type Command struct {
	Keys   []string // after the prefix
	Direct []string // with no prefix
	Run    string   // for sh -c
	Open   string   // OpenPopup, OpenSplit or OpenTab
}

// The places in which a command can open.
const (
	OpenPopup = "popup"
	OpenSplit = "split"
	OpenTab   = "tab"
)

// Keymap returns every action and own command, with the keys that run it.
func (c *Config) Keymap() actions.Keymap {
	bindings := actions.Bindings{Preset: c.Keys.Preset, Prefix: c.Keys.Prefix, Bind: c.Keys.Bind, Direct: c.Keys.Direct}
	for _, name := range slices.Sorted(maps.Keys(c.Commands)) {
		bindings.Own = append(bindings.Own, actions.Own(name, c.Commands[name].Keys, c.Commands[name].Direct))
	}
	return actions.Bind(bindings)
}

func (c *Config) keyOptions() []option {
	k := &c.Keys
	prefix := keys(&k.Prefix).check(func() error { return require(len(k.Prefix) > 0, "needs at least one key") })
	options := []option{
		{"preset", choice(&k.Preset, "preset", actions.PresetHailmux, actions.PresetTmux), `Which default keys to start from: those of "hailmux" or of "tmux".`},
		{"mode_keys", choice(&k.ModeKeys, "style", ModeKeysAuto, ModeKeysVi, ModeKeysEmacs), `The keys of copy mode: "vi" or "emacs". "auto" is vi, but with tmux's keys it follows $VISUAL or $EDITOR.`},
		{"prefix", prefix.commentedOut(), "The keys that come before every other. The default is that of the preset."},
	}
	var direct []option
	for _, action := range actions.All() {
		id := string(action.ID)
		var bare []string
		bound := action.Keys
		bind := c.prefixedKeys(&bound).check(func() error {
			put(&k.Bind, id, bound)
			return nil
		})
		bindDirect := c.directKeys(&bare).check(func() error {
			put(&k.Direct, id, bare)
			return nil
		})
		options = append(options, option{id, bind.commentedOut(), action.Help})
		direct = append(direct, option{id, bindDirect, action.Help})
	}

	// One example stands for the actions, which are all listed above.
	directTable := table(direct)
	directTable.options = func() []option {
		return []option{{string(actions.FocusLeft), value{current: "alt+h"}.commentedOut(), "Any action can be named here."}}
	}
	return append(options, option{"direct", directTable, "Keys that need no prefix. The panes no longer get them."})
}

func (c *Config) ownCommand(own *Command) value {
	own.Open = OpenPopup
	return table([]option{
		{"key", c.prefixedKeys(&own.Keys), "The key that runs it after the prefix."},
		{"direct", c.directKeys(&own.Direct), "A key that runs it with no prefix."},
		{"run", command(&own.Run), "A shell command. It runs in the focused pane's folder, with $HAILMUX_PANE set to that pane."},
		{"open", choice(&own.Open, "place", OpenPopup, OpenSplit, OpenTab), `Where it shows: in a "popup", a "split" or a "tab".`},
	}).check(func() error { return require(own.Run != "", `needs a command, like run = "lazygit"`) })
}

// prefixedKeys takes keys that the file has not given to anything else.
func (c *Config) prefixedKeys(field *[]string) value {
	return keys(field).check(func() error {
		return c.checkFree(*field, c.Keys.Bind, func(own Command) []string { return own.Keys })
	})
}

// directKeys is prefixedKeys for those that need no prefix.
func (c *Config) directKeys(field *[]string) value {
	return list(field, directKey).check(func() error {
		return c.checkFree(*field, c.Keys.Direct, func(own Command) []string { return own.Direct })
	})
}

func (c *Config) checkFree(wanted []string, byAction map[string][]string, keysOf func(Command) []string) error {
	for _, key := range wanted {
		for action, taken := range byAction {
			if slices.Contains(taken, key) {
				return fmt.Errorf("%q is also bound to %s; choose another key", key, action)
			}
		}
		for name, own := range c.Commands {
			if slices.Contains(keysOf(own), key) {
				return fmt.Errorf("%q is also bound to the command %s; choose another key", key, name)
			}
		}
	}
	return nil
}

// directKey refuses a key that nobody could type to a pane without.
func directKey(written string) (string, error) {
	key, err := engine.KeyName(written)
	if err != nil {
		return "", err
	}
	if utf8.RuneCountInString(key) == 1 || slices.Contains([]string{"space", "enter", "tab", "backspace", "esc"}, key) {
		return "", fmt.Errorf(`%q is needed for typing; without the prefix, use a key like "alt+h" or "f5"`, written)
	}
	return key, nil
}

// settleKeys checks what depends on the prefix, which the preset gives unless the file does.
func (c *Config) settleKeys() error {
	if c.Keys.Prefix == nil {
		c.Keys.Prefix = actions.Prefixes(c.Keys.Preset)
	}
	keymap := c.Keymap()
	for _, prefix := range c.Keys.Prefix {
		action, _, found := keymap.LookupDirect(prefix)
		if !found {
			continue
		}
		key := []string{"keys", "direct", string(action.ID)}
		if name, isOwn := action.ID.OwnName(); isOwn {
			key = []string{"commands", name, "direct"}
		}
		return tomlfile.KeyError{Key: key, Err: errors.New(`"` + prefix + `" is the prefix; choose another key`)}
	}
	return nil
}

// Warnings says what is allowed, but probably not meant.
func (c *Config) Warnings() []string { return append(c.keylessWarnings(), c.presetWarnings()...) }

// keylessWarnings names the actions that have lost their last key. One that was unbound with [] has not.
func (c *Config) keylessWarnings() (warnings []string) {
	keymap := c.Keymap()
	preset := actions.Preset(c.Keys.Preset)
	for _, action := range keymap {
		wanted, isSet := c.Keys.Bind[string(action.ID)]
		remedy := "give it another under [keys], or [] to do without"
		if name, isOwn := action.ID.OwnName(); isOwn {
			wanted = c.Commands[name].Keys
			remedy = "give it another"
		} else if !isSet {
			wanted = preset.Action(action.ID).Keys
		}
		if action.HasKey() || len(wanted) == 0 {
			continue
		}
		taker, _, _ := keymap.Lookup(wanted[0])
		warnings = append(warnings, fmt.Sprintf("%s has no key, since %q went to %s; %s", action.ID, wanted[0], cmp.Or(taker.ID, "the prefix"), remedy))
	}
	return warnings
}

// presetWarnings finds hailmux's own keys written out beside another preset, as in a copy of the printed defaults.
func (c *Config) presetWarnings() []string {
	if c.Keys.Preset == actions.PresetHailmux {
		return nil
	}
	var names []string
	if slices.Equal(c.Keys.Prefix, actions.Prefixes(actions.PresetHailmux)) {
		names = append(names, "prefix")
	}
	for _, action := range actions.Preset(c.Keys.Preset) {
		if action.MovedFrom != "" && slices.Contains(c.Keys.Bind[string(action.ID)], action.MovedFrom) {
			names = append(names, string(action.ID))
		}
	}
	if len(names) < 2 { // One alone is a choice.
		return nil
	}
	return []string{fmt.Sprintf("[keys] keeps hailmux's keys for %s; remove those lines to get the keys of %s", strings.Join(names, ", "), c.Keys.Preset)}
}
