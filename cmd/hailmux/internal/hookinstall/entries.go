package hookinstall

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/hookrelay"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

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

// ownBinary marks a command as hailmux's.
const ownBinary = `"$` + home.EnvState + `/bin/hailmux" hook `

// Command is the installed hook. It finds hailmux through the pane's
// environment; anywhere else it only swallows the payload.
func Command(a *agent.Agent) string {
	return fmt.Sprintf(`/bin/sh -c 'exec >/dev/null 2>&1; test -n "$%s" && %s%s %s || cat; exit 0'`,
		home.EnvPane, ownBinary, a.Name, hookrelay.InstalledFlag)
}

// entry is a handler with the nodes from the document's root down to it.
type entry struct {
	agent.Handler
	path []node
}

// split parts the command from what its installation made, which the shell takes as its name.
func (e entry) split() (command string, made int) {
	command, number, _ := strings.Cut(e.Command, " hailmux-")
	made, _ = strconv.Atoi(number)
	return command, max(made, madeGroup)
}

func (d document) blank() bool { return d.root().from == d.root().end }

// check refuses what cannot be edited safely.
func (d document) check() error {
	if d.blank() {
		return nil
	}
	text := textfile.TrimBOM(d)
	if mistake, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return fmt.Errorf("line %d is not valid JSON (%w); mend it first", 1+bytes.Count(text[:mistake.Offset], []byte("\n")), mistake)
	}
	if hooks, found := d.member(d.root(), "hooks"); !d.opens(d.root(), '{') || found && !d.opens(hooks, '{') {
		return errors.New(`it must be an object, and so must its "hooks"; mend it first`)
	}
	return nil
}

func (d document) entries() (entries []entry) {
	hooks, _ := d.member(d.root(), "hooks")
	for _, list := range d.children(hooks) {
		for g, group := range d.children(list) {
			handlers, _ := d.member(group, "hooks")
			for i, handler := range d.children(handlers) {
				var fields struct{ Command string }
				_ = json.Unmarshal(d[handler.from:handler.end], &fields) // one without a command is not ours
				entries = append(entries, entry{
					agent.Handler{Event: list.key, Group: g, Index: i, Command: fields.Command, Ours: strings.Contains(fields.Command, ownBinary)},
					[]node{d.root(), hooks, list, group, handlers, handler},
				})
			}
		}
	}
	return entries
}

func (d document) handlers() (handlers []agent.Handler) {
	for _, e := range d.entries() {
		handlers = append(handlers, e.Handler)
	}
	return handlers
}

func (d document) ours() []entry {
	return slices.DeleteFunc(d.entries(), func(e entry) bool { return !e.Ours })
}

// complete reports whether each event has today's command, and nothing else of hailmux's is there.
func (d document) complete(a *agent.Agent) bool {
	var events []string
	for _, e := range d.ours() {
		if command, _ := e.split(); command != Command(a) {
			return false
		}
		events = append(events, e.Event)
	}
	return slices.Equal(slices.Sorted(slices.Values(events)), slices.Sorted(slices.Values(a.Signals.HookEvents)))
}

// with returns the document with an entry for each of a's events.
func (d document) with(a *agent.Agent) (document, error) {
	made := madeGroup
	switch _, found := d.member(d.root(), "hooks"); {
	case d == nil:
		d, made = document("{}\n"), madeFile
	case d.blank():
		d, made = slices.Concat(d, document("{}")), madeObject
	case !found:
		made = madeHooks
	}
	if made >= madeHooks {
		d = d.add(d.root(), "hooks", struct{}{})
	}
	for _, event := range a.Signals.HookEvents {
		hooks, _ := d.member(d.root(), "hooks")
		switch list, found := d.member(hooks, event); {
		case !found:
			d = d.add(hooks, event, []any{group(a, max(made, madeList))})
		case d.opens(list, '['):
			d = d.add(list, "", group(a, made))
		default:
			return nil, fmt.Errorf("its hooks for %s must be a list; mend it first", event)
		}
	}
	return d, nil
}

func group(a *agent.Agent, made int) any {
	type handler struct {
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout,omitempty"`
	}
	return map[string][]handler{"hooks": {{"command", fmt.Sprint(Command(a), " hailmux-", made), a.Settings.HookTimeout}}}
}

// without returns the document with none of hailmux's entries, or nil if nothing else ever was in it.
func (d document) without() document {
	for ours := d.ours(); len(ours) > 0; ours = d.ours() {
		d = d.drop(ours[len(ours)-1])
	}
	return d
}

// drop removes an entry with what was made for it and holds nothing else.
func (d document) drop(e entry) document {
	_, made := e.split()
	root, hooks, list, group, handlers, handler := e.path[0], e.path[1], e.path[2], e.path[3], e.path[4], e.path[5]
	shared := func(n node) bool { return len(d.children(n)) > 1 }
	switch {
	case shared(handlers):
		return d.remove(handlers, handler)
	case made < madeList || shared(list):
		return d.remove(list, group)
	case made < madeHooks || shared(hooks):
		return d.remove(hooks, list)
	case made < madeObject || shared(root):
		return d.remove(root, hooks)
	case made < madeFile:
		return d[:root.from]
	}
	return nil
}
