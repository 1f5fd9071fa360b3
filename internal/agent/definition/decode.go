package definition

import (
	"fmt"
	"reflect"

	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

func mistakeAt(key []string, format string, args ...any) error {
	return tomlfile.KeyError{Key: key, Err: fmt.Errorf(format, args...)}
}

// value is the type of an option that is no table. Raw is as TOML decoded it.
type value interface{ set(raw any) error }

// decode fills a pointer to one of the format's tables.
func decode(raw, table any) error {
	fields := reflect.ValueOf(table).Elem()
	return tomlfile.EachOption(raw, optionsOf(fields.Type()), func(i int, raw any) error {
		field := fields.Field(i).Addr().Interface()
		if option, isValue := field.(value); isValue {
			return option.set(raw)
		}
		return decode(raw, field)
	})
}

func optionsOf(table reflect.Type) []string {
	var names []string
	for field := range table.Fields() {
		names = append(names, field.Tag.Get("option"))
	}
	return names
}
