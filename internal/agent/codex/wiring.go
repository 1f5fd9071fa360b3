package codex

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/agent"
)

const (
	hooksKey   = "hooks"
	hookPrefix = hooksKey + "."
	// marksKey is the table within hooks that marks them as reviewed.
	marksKey = "state"
	// overridesFile is where Codex says that a hook from its command line comes from.
	overridesFile = "/<session-flags>/config.toml"

	// hookTimeout is in seconds. Codex clamps some events to it before it hashes them.
	hookTimeout = 3
)

// hookOverrides returns hailmux's hooks, and the marks that make Codex trust them.
// Of two overrides for one key Codex keeps the last, so the result includes the
// user's own from args, and replaces those.
func hookOverrides(a *agent.Agent, l agent.Launch, args agent.Args) table {
	hooks := table{}
	for _, arg := range args {
		maps.Copy(hooks, hooksIn(arg))
	}
	marks, hasMarks := hooks[marksKey].(table)
	if !hasMarks {
		marks = table{}
		hooks[marksKey] = marks
	}
	command := agent.HookCommand(l.Binary, a)
	for _, event := range a.Signals.HookEvents {
		if slices.Contains(l.Without, hookPrefix+event) {
			continue
		}
		groups, _ := hooks[event].([]any)
		id := hookID(overridesFile, agent.Handler{Event: event, Group: len(groups)})
		marks[id] = table{"trusted_hash": trustedHash(event, command)}
		hooks[event] = append(groups, table{"hooks": []any{handler(command)}})
	}
	overrides := table{}
	for name, value := range hooks {
		overrides[hookPrefix+name] = value
	}
	return overrides
}

// hooksIn returns the members of the hooks table that an argument sets whole, or nil.
func hooksIn(arg agent.Arg) table {
	key, value := readOverride(arg)
	if key == hooksKey {
		hooks, _ := value.(table)
		return hooks
	}
	name, withinHooks := strings.CutPrefix(key, hookPrefix)
	if !withinHooks || strings.Contains(name, ".") {
		return nil
	}
	return table{name: value}
}

func isHookOverride(arg agent.Arg) bool { return hooksIn(arg) != nil }

func handler(command string) table {
	return table{"type": "command", "command": command, "timeout": hookTimeout}
}

// hookID is what Codex calls a handler: its file and its place there.
func hookID(file string, h agent.Handler) string {
	return fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(h.Event), h.Group, h.Index)
}

// trustedHash is the digest by which Codex knows that a hook has been reviewed.
func trustedHash(event, command string) string {
	hashed := handler(command)
	hashed["async"] = false
	canonical := compactJSON(table{"event_name": snakeCase(event), "hooks": []any{hashed}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonical)))
}

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
