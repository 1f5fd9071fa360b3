package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
)

// hookTimeout is in seconds. Codex clamps some events to it before it hashes them.
const hookTimeout = 3

// addHooks puts hailmux's hooks into config, with the entries that mark them as trusted.
// Of two overrides for one key Codex keeps the last, so the user's own hook
// overrides are merged in, and args is returned without them.
func addHooks(a *agent.Agent, config map[string]any, l agent.Launch, args agent.Args) agent.Args {
	hooks := map[string]any{}
	args = args.Drop(func(arg agent.Arg) bool {
		key, value := override(arg)
		if table, ok := value.(map[string]any); ok && key == "hooks" {
			maps.Copy(hooks, table)
			return true
		}
		name, ok := strings.CutPrefix(key, "hooks.")
		if ok = ok && !strings.Contains(name, "."); ok {
			hooks[name] = value
		}
		return ok
	})
	trust := map[string]any{}
	if theirs, ok := hooks["state"].(map[string]any); ok {
		trust = theirs
	}
	handler := map[string]any{"type": "command", "command": agent.HookCommand(l.Binary, a), "timeout": hookTimeout}
	for _, event := range a.Signals.HookEvents {
		if slices.Contains(l.Without, "hooks."+event) {
			continue
		}
		groups, _ := hooks[event].([]any)
		id := fmt.Sprintf("/<session-flags>/config.toml:%s:%d:0", snakeCase(event), len(groups))
		trust[id] = map[string]any{"trusted_hash": trustedHash(event, handler)}
		hooks[event] = append(groups, map[string]any{"hooks": []any{handler}})
	}
	hooks["state"] = trust
	for name, value := range hooks {
		config["hooks."+name] = value
	}
	return args
}

// trustedHash is the digest by which Codex knows that a hook has been reviewed.
func trustedHash(event string, handler map[string]any) string {
	handler = maps.Clone(handler)
	handler["async"] = false
	canonical := compactJSON(map[string]any{"event_name": snakeCase(event), "hooks": []any{handler}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonical)))
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// override reads "-c key=value" as Codex does: the value is TOML, or else a bare string.
func override(a agent.Arg) (key string, value any) {
	if !a.Is("-c --config") {
		return "", nil
	}
	key, text, _ := strings.Cut(a.Value(), "=")
	var doc struct{ V any }
	if toml.Unmarshal([]byte("V = "+text), &doc) != nil {
		doc.V = strings.TrimSpace(text)
	}
	return strings.TrimSpace(key), doc.V
}

// inline writes a value as TOML on one line.
func inline(value any) string {
	var parts []string
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, inline(key)+"="+inline(v[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, inline(item))
		}
	case []string:
		for _, item := range v {
			parts = append(parts, inline(item))
		}
	default: // JSON's scalars are TOML's, except that TOML forbids a raw DEL
		return strings.ReplaceAll(compactJSON(v), "\x7f", `\u007f`)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func compactJSON(v any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // strings, numbers and tables of them always encode
	return strings.TrimSuffix(b.String(), "\n")
}
