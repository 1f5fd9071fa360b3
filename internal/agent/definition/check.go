package definition

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

var (
	commandName  = lazy.Regexp(`^\w[\w.+-]*$`)
	variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	placeholder  = lazy.Regexp(`\{\{\w+\}\}`)
)

// check finds the first mistake that no single value shows.
func (f *file) check() error {
	return cmp.Or(f.checkCommand(), f.checkFlags(), f.Keys.check(), f.Progress.check(), f.Box.check(), f.Dialog.check(), f.Hooks.check())
}

func (f *file) checkCommand() error {
	key := []string{"command"}
	if len(f.Command) == 0 {
		return mistakeAt(key, `is missing; write command = "NAME" above the first [heading]`)
	}
	for _, command := range f.Command {
		if !commandName().MatchString(command) {
			return mistakeAt(key, "%q should be a name on PATH; a profile's command can have a path or arguments", command)
		}
		if agent.IsShell(command) || command == "hailmux" {
			return mistakeAt(key, "%s is no agent; put the command line in a script on PATH, and name that", command)
		}
	}
	return nil
}

func (f *file) checkFlags() error {
	if len(f.Flags.Fork) > 0 && len(f.Flags.ForkFrom) > 0 {
		return mistakeAt([]string{"flags", "fork_from"}, "cannot be set beside fork; remove one")
	}
	return nil
}

func (p progressTable) check() error {
	for _, state := range p.Working {
		if !agent.Names("1 2 3 4").Has(state) {
			return mistakeAt([]string{"progress", "working"}, "%q should be a state of OSC 9;4, from 1 to 4", state)
		}
	}
	return nil
}

func (b boxTable) check() error {
	if !b.isSet() && (b.Top.isSet() || b.Bottom.isSet() || b.Placeholder.isSet() || b.Below.isSet()) {
		return mistakeAt([]string{"box"}, "needs a marker or a side, or else both top and bottom")
	}
	if b.Side.isSet() && (b.Marker.isSet() || b.Top.isSet() || b.Bottom.isSet()) {
		return mistakeAt([]string{"box", "side"}, "cannot be set beside marker, top or bottom")
	}
	if b.Side.matches(" ") || b.Side.matches("") {
		return mistakeAt([]string{"box", "side"}, "matches an empty row, so anything would pass for the input box")
	}
	if b.Marker.matches("") && !b.hasEdges() {
		return mistakeAt([]string{"box", "marker"}, "matches an empty row, so anything would pass for the input box")
	}
	return nil
}

func (d dialogTable) check() error {
	switch {
	case bool(d.None) && d.hasPatterns():
		return mistakeAt([]string{"dialog", "none"}, "cannot be true beside the pattern of a dialog")
	case d.AllowKey != "" && d.DenyKey == "":
		return mistakeAt([]string{"dialog", "allow_key"}, "needs a deny_key beside it")
	case d.Buttons.isSet() && (!bool(d.Shaded) || d.Buttons.expression.NumSubexp() == 0):
		return mistakeAt([]string{"dialog", "buttons"}, "needs a (group) for each option, and shaded = true beside it")
	case (d.Ticked == "") != (d.Unticked == ""):
		return mistakeAt([]string{"dialog"}, "needs both ticked and unticked, or neither")
	case d.AllowKey != "" && d.AllowKey == d.DenyKey:
		return mistakeAt([]string{"dialog", "deny_key"}, "is the same as allow_key")
	}
	return nil
}

func (h hooksTable) check() error {
	if err := checkPlaceholders([]string{"hooks", "args"}, strings.Join(h.Args, " ")); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(h.Env)) {
		key := []string{"hooks", "env", name}
		if !variableName().MatchString(name) {
			return mistakeAt(key, "is no name for a variable")
		}
		if err := checkPlaceholders(key, h.Env[name]); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(h.Files)) {
		key := []string{"hooks", "files", name}
		if !filepath.IsLocal(name) {
			return mistakeAt(key, "should be a path within the hooks' own folder")
		}
		if err := checkPlaceholders(key, h.Files[name]); err != nil {
			return err
		}
	}
	if len(h.Args)+len(h.Env)+len(h.Files) > 0 && len(h.Events.rules()) == 0 {
		return mistakeAt([]string{"hooks"}, "needs [hooks.events], to say what the events mean")
	}
	return nil
}

func checkPlaceholders(key []string, text string) error {
	known := agent.WiringPlaceholders()
	for _, name := range placeholder().FindAllString(text, -1) {
		if !slices.Contains(known, name) {
			return mistakeAt(key, "unknown placeholder %s; here you can use %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}
