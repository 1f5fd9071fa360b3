package hookinstall

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// A settings file is an object. Its "hooks" has a list for each event, each list
// has groups, and each group has handlers:
//
//	{"hooks": {EVENT: [{"hooks": [HANDLER]}]}}

// What an entry's installation made around it; each includes those before it.
// The entry carries the number, so that any hailmux on any machine can take
// out exactly what was put in, and leave an empty list that was there before.
const (
	madeGroup = iota + 1
	madeList
	madeHooks
	madeObject
	madeFile
)

const (
	// ownBinary marks a command as hailmux's.
	ownBinary = `"$` + home.EnvState + `/bin/hailmux" hook `
	// madePrefix stands between the command and its number. The shell takes that word as its own name.
	madePrefix = " hailmux-"
)

// Command is the installed hook. It finds hailmux through the pane's
// environment; anywhere else it only swallows the payload.
func Command(a *agent.Agent) string {
	return fmt.Sprintf(`/bin/sh -c 'exec >/dev/null 2>&1; test -n "$%s" && %s%s %s || cat; exit 0'`,
		home.EnvPane, ownBinary, a.Name, hookrelay.InstalledFlag)
}

// entry is a handler, with its place in the document. An edit invalidates it.
type entry struct {
	agent.Handler
	list  *hujson.Value
	group *hujson.Value
	value *hujson.Value
}

// split parts the command from what its installation made.
func (e entry) split() (command string, made int) {
	command, number, _ := strings.Cut(e.Command, madePrefix)
	made, _ = strconv.Atoi(number)
	return command, max(made, madeGroup)
}

// parseHooks refuses a file that cannot be edited safely.
func parseHooks(content []byte) (*document, error) {
	d, err := parseDocument(content)
	if err != nil || d.isBlank() {
		return d, err
	}
	hooks := d.hooks()
	if !isObject(&d.root) || (hooks != nil && !isObject(hooks)) {
		return nil, errors.New(`it must be an object, and so must its "hooks"; mend it first`)
	}
	return d, nil
}

func (d *document) hooks() *hujson.Value { return member(&d.root, "hooks") }

func (d *document) entries() []entry {
	var entries []entry
	for _, list := range children(d.hooks()) {
		for g, group := range children(list.value) {
			for i, handler := range children(member(group.value, "hooks")) {
				command := commandOf(handler.value)
				entries = append(entries, entry{
					Handler: agent.Handler{Event: list.key, Group: g, Index: i, Command: command, Ours: strings.Contains(command, ownBinary)},
					list:    list.value,
					group:   group.value,
					value:   handler.value,
				})
			}
		}
	}
	return entries
}

// commandOf returns "" for a handler of another type.
func commandOf(handler *hujson.Value) string {
	command := member(handler, "command")
	if command == nil || command.Value.Kind() != '"' {
		return ""
	}
	return command.Value.(hujson.Literal).String()
}

func (d *document) handlers() []agent.Handler {
	var handlers []agent.Handler
	for _, e := range d.entries() {
		handlers = append(handlers, e.Handler)
	}
	return handlers
}

func (d *document) ours() []entry {
	return slices.DeleteFunc(d.entries(), func(e entry) bool { return !e.Ours })
}

// isComplete reports whether each event has today's command, and nothing else of hailmux's is there.
func (d *document) isComplete(a *agent.Agent, wanted []string) bool {
	var events []string
	for _, e := range d.ours() {
		if command, _ := e.split(); command != Command(a) {
			return false
		}
		events = append(events, e.Event)
	}
	slices.Sort(events)
	return slices.Equal(events, slices.Sorted(slices.Values(wanted)))
}

// addOurs adds an entry for each of an agent's events.
func (d *document) addOurs(a *agent.Agent, events []string) error {
	made := d.ensureHooks()
	for _, event := range events {
		list := member(d.hooks(), event)
		switch {
		case list == nil:
			d.add(d.hooks(), event, []group{newGroup(a, max(made, madeList))})
		case isArray(list):
			d.add(list, "", newGroup(a, made))
		default:
			return fmt.Errorf("its hooks for %s must be a list; mend it first", event)
		}
	}
	return nil
}

// ensureHooks makes the "hooks" object if it is missing, and returns how much it had to make.
func (d *document) ensureHooks() int {
	if d.hooks() != nil {
		return madeGroup
	}
	made := madeHooks
	if d.isBlank() {
		made = madeObject
		d.root.Value = &hujson.Object{}
	}
	if !d.exists {
		made = madeFile
		d.exists = true
		d.root.AfterExtra = hujson.Extra("\n")
	}
	d.add(&d.root, "hooks", struct{}{})
	return made
}

type group struct {
	Hooks []handler `json:"hooks"`
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

func newGroup(a *agent.Agent, made int) group {
	command := Command(a) + madePrefix + strconv.Itoa(made)
	return group{Hooks: []handler{{Type: "command", Command: command, Timeout: a.Settings.HookTimeout}}}
}

// removeOurs removes every entry of hailmux's.
func (d *document) removeOurs() {
	for ours := d.ours(); len(ours) > 0; ours = d.ours() {
		d.removeEntry(ours[len(ours)-1])
	}
}

// removeEntry also removes what was made for the entry and holds nothing else.
func (d *document) removeEntry(e entry) {
	_, made := e.split()
	holdsMore := func(v *hujson.Value) bool { return len(children(v)) > 1 }
	handlers := member(e.group, "hooks")
	switch {
	case holdsMore(handlers):
		d.remove(handlers, e.value)
	case made < madeList || holdsMore(e.list):
		d.remove(e.list, e.group)
	case made < madeHooks || holdsMore(d.hooks()):
		d.remove(d.hooks(), e.list)
	case made < madeObject || holdsMore(&d.root):
		d.remove(&d.root, d.hooks())
	case made < madeFile:
		d.root = hujson.Value{BeforeExtra: d.root.BeforeExtra}
	default:
		*d = document{}
	}
}
