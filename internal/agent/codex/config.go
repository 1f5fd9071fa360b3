package codex

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// table is a TOML table.
type table = map[string]any

// config is what hailmux reads of one config file.
type config struct {
	Features table
	TUI      table
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Providers        table `toml:"model_providers"`
	OnlyManagedHooks bool  `toml:"allow_managed_hooks_only"`
}

// readConfig takes a missing or bad file for an empty one. Codex itself reports a bad one.
func readConfig(file string) config {
	var found config
	data, _ := agent.ReadTOMLSettings(file)
	_ = toml.Unmarshal(data, &found)
	return found
}

// readOverride reads "-c KEY=VALUE" as Codex does: the value is TOML, or else a
// bare string. For any other argument the key is empty.
func readOverride(arg agent.Arg) (key string, value any) {
	if !arg.Is("-c --config") {
		return "", nil
	}
	key, text, _ := strings.Cut(arg.Value(), "=")
	key = strings.TrimSpace(key)
	var document struct{ Value any }
	if toml.Unmarshal([]byte("Value = "+text), &document) != nil {
		return key, strings.TrimSpace(text)
	}
	return key, document.Value
}

func isOverrideOf(arg agent.Arg, key string) bool {
	found, _ := readOverride(arg)
	return found == key
}

// override puts "-c KEY=VALUE" before the arguments, in place of any other for that key.
func override(args agent.Args, key string, value any) agent.Args {
	return dropOverride(args, key).Prepend("-c", key+"="+inlineTOML(value))
}

func dropOverride(args agent.Args, key string) agent.Args {
	return args.Drop(func(arg agent.Arg) bool { return isOverrideOf(arg, key) })
}

// onlyFlags returns the arguments that are one of the flags.
func onlyFlags(args agent.Args, flags agent.Names) agent.Args {
	return args.Drop(func(arg agent.Arg) bool { return !arg.Is(flags) })
}

// inlineTOML writes a value on one line. The library's encoder would not do,
// since keys must be quoted exactly as Codex quotes them in its config.
func inlineTOML(value any) string {
	var parts []string
	switch value := value.(type) {
	case table:
		for _, key := range sortedKeys(value) {
			parts = append(parts, inlineTOML(key)+"="+inlineTOML(value[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inlineTOML(item))
		}
	case []string:
		for _, item := range value {
			parts = append(parts, inlineTOML(item))
		}
	default:
		// JSON's scalars are TOML's, except that TOML forbids a raw DEL.
		return strings.ReplaceAll(compactJSON(value), "\x7f", `\u007f`)
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// compactJSON leaves <, > and & as they are, as Codex does.
func compactJSON(value any) string {
	text, _ := api.Encode(value) // Strings, numbers and tables of them always encode.
	return string(text)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
