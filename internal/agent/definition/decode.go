package definition

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// mistake is what is wrong with an option, whose line is not known yet.
type mistake struct {
	key   []string
	cause error
}

func mistakeAt(key []string, format string, args ...any) *mistake {
	return &mistake{key: key, cause: fmt.Errorf(format, args...)}
}

// value is the type of an option that is no table. Raw is as TOML decoded it.
type value interface{ set(raw any) error }

// decode fills a pointer to one of the format's tables.
func decode(raw, table any) *mistake {
	entries, isTable := raw.(map[string]any)
	if !isTable {
		return mistakeAt(nil, "should be a table, with its options under one [heading]")
	}
	fields := reflect.ValueOf(table).Elem()
	names := optionsOf(fields.Type())
	var seen []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		name, err := tomlfile.Match("option", key, names)
		if err == nil && slices.Contains(seen, name) {
			err = errors.New("is set twice, in two spellings; remove one")
		}
		if err != nil {
			return &mistake{key: []string{key}, cause: err}
		}
		seen = append(seen, name)
		field := fields.Field(slices.Index(names, name)).Addr().Interface()
		if m := decodeOption(entries[key], field); m != nil {
			m.key = slices.Insert(m.key, 0, key)
			return m
		}
	}
	return nil
}

func decodeOption(raw, field any) *mistake {
	option, isValue := field.(value)
	if !isValue {
		return decode(raw, field)
	}
	if err := option.set(raw); err != nil {
		return &mistake{cause: err}
	}
	return nil
}

func optionsOf(table reflect.Type) []string {
	var names []string
	for field := range table.Fields() {
		names = append(names, field.Tag.Get("option"))
	}
	return names
}
