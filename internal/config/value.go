package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/duration"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
	"github.com/hailmux/hailmux/themes"
)

// value is the type of an option, bound to the field that it fills.
type value struct {
	set     func(raw any) error // raw is as TOML decoded it
	current any                 // for printing, unless this is a table
	options func() []option     // only of a table
	isList  bool                // it is a list of such tables
	// isComment has it printed as a comment.
	isComment bool
}

// commentedOut is for a value whose printed default, once in the file, would override a preset.
func (v value) commentedOut() value {
	v.isComment = true
	return v
}

// check runs valid after each successful set.
func (v value) check(valid func() error) value {
	set := v.set
	v.set = func(raw any) error {
		if err := set(raw); err != nil {
			return err
		}
		return valid()
	}
	return v
}

// table is a table of known options.
func table(options []option) value {
	var names []string
	for _, o := range options {
		names = append(names, o.name)
	}
	set := func(raw any) error {
		return tomlfile.EachOption(raw, names, func(i int, raw any) error { return options[i].set(raw) })
	}
	return value{options: func() []option { return options }, set: set}
}

// placeholder stands for a name of the user's in the printed defaults.
const placeholder = "NAME"

// named is a table of tables whose names the user chooses.
func named[T any](field *map[string]T, each func(*T) value) value {
	example := func() []option { return []option{{name: placeholder, value: each(new(T))}} }
	return value{options: example, set: entries(func(name string, raw any) error {
		if !isValidName(name) {
			return errors.New("a name cannot start with a dash, or hold a space, a colon or a slash")
		}
		var item T
		err := each(&item).set(raw)
		put(field, name, item)
		return err
	})}
}

// isValidName reports whether a name can stand as a flag's value and in HOST:PANE.
func isValidName(name string) bool {
	isSeparator := func(r rune) bool { return r <= ' ' || r == ':' || r == '/' }
	return name != "" && name[0] != '-' && !strings.ContainsFunc(name, isSeparator)
}

// variables is a table of any names, with text for values.
func variables(field *map[string]string) value {
	return value{current: map[string]string{}, set: entries(func(name string, raw any) error {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return errors.New("is not a valid name")
		}
		s, err := tomlfile.Text(raw)
		put(field, name, s)
		return err
	})}
}

// entries is the set of a table whose entries are each set alike.
func entries(set func(key string, raw any) error) func(any) error {
	return func(raw any) error { return tomlfile.EachEntry(raw, set) }
}

// scalar reads any single value as text, so that quotes around a number or a
// boolean do no harm.
func scalar[T any](field *T, current any, parse func(string) (T, error)) value {
	return value{current: current, set: func(raw any) error {
		s, err := tomlfile.Text(raw)
		if err == nil {
			*field, err = parse(s)
		}
		return err
	}}
}

func text(field *string) value {
	return scalar(field, *field, func(s string) (string, error) { return s, nil })
}

func choice(field *string, what string, choices ...string) value {
	return scalar(field, *field, func(s string) (string, error) { return tomlfile.Match(what, s, choices) })
}

func theme(field *string, dir string) value {
	return scalar(field, *field, func(s string) (string, error) {
		name, err := tomlfile.Match("theme", s, themes.Names(dir))
		if err == nil {
			_, err = LoadTheme(name, dir, themes.Terminal{})
		}
		return name, err
	})
}

func folder(field *string) value {
	return scalar(field, *field, func(s string) (string, error) {
		if s == "" {
			return "", nil
		}
		return absolutePath(s)
	})
}

func flag(field *bool) value {
	return scalar(field, *field, tomlfile.Bool)
}

// autoFlag is a flag that can also be "auto", which is its default.
func autoFlag(field *Switch) value {
	return scalar(field, "auto", func(s string) (Switch, error) {
		if tomlfile.Fold(s) == "auto" {
			return Auto, nil
		}
		on, err := tomlfile.Bool(s)
		if err != nil {
			return Auto, fmt.Errorf(`%q should be true, false or "auto"`, s)
		}
		if on {
			return On, nil
		}
		return Off, nil
	})
}

func number(field *int, least, most int) value {
	return scalar(field, *field, func(s string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(s))
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("%q should be a whole number from %d to %d", s, least, most)
		}
		return n, nil
	})
}

func timeSpan(field *time.Duration) value {
	return scalar(field, strings.Replace(field.String(), "m0s", "m", 1), func(s string) (time.Duration, error) {
		if d, ok := duration.Parse(s); ok {
			return d, nil
		}
		return 0, fmt.Errorf(`%q should be a time like "90s" or "5m"`, s)
	})
}

func size(field *int64) value { return scalar(field, units.BytesSize(float64(*field)), parseSize) }

// parseSize refuses a bare number: taken as bytes, it would evict every kept copy.
func parseSize(written string) (int64, error) {
	text := strings.ToUpper(strings.ReplaceAll(written, " ", ""))
	n, err := units.RAMInBytes(strings.TrimSuffix(text, "I")) // The library knows GiB, but not Gi.
	if err != nil || n < 1 || n >= 1<<62 || !strings.ContainsAny(text, "KMGT") {
		return 0, fmt.Errorf(`%q should be a size like "500MB" or "2GB"`, written)
	}
	return n, nil
}

// list takes a list, or one value in place of a list of one.
func list(field *[]string, parse func(string) (string, error)) value {
	return value{current: append([]string{}, *field...), set: func(raw any) error {
		items, ok := raw.([]any)
		if !ok {
			items = []any{raw}
		}
		*field = make([]string, len(items))
		for i, item := range items {
			if err := scalar(&(*field)[i], nil, parse).set(item); err != nil {
				return err
			}
		}
		return nil
	}}
}

func keys(field *[]string) value { return list(field, engine.KeyName) }

// words takes an argument list, or a string of words that need no quoting.
func words(field *[]string) value {
	v := list(field, func(s string) (string, error) { return expandHome(s), nil })
	return value{current: v.current, set: func(raw any) error {
		s, ok := raw.(string)
		if !ok {
			return v.set(raw)
		}
		if strings.ContainsAny(s, `"'\`) {
			return errors.New(`no shell reads this, so write it as a list: ["one", "two words"]`)
		}
		items := []any{}
		for word := range strings.FieldsSeq(s) {
			items = append(items, word)
		}
		return v.set(items)
	}}
}

func absolutePath(path string) (string, error) {
	path = expandHome(strings.TrimSpace(path))
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("%q should start with / or ~/", path)
	}
	return filepath.Clean(path), nil
}

func expandHome(path string) string {
	return home.ExpandTilde(path, os.Getenv("HOME"))
}
