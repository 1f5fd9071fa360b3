package tomlfile

import (
	"errors"
	"maps"
	"slices"

	"github.com/hailmux/hailmux/internal/text/tomledit"
)

// A KeyError is a mistake in an option, whose line is not known yet; see [Locate].
type KeyError struct {
	// Key is the path to the option, with a [tomledit.Item] for each place in a list of tables.
	Key []string
	Err error
}

func (e KeyError) Error() string { return e.Err.Error() }

// WithinKey notes that err arose within the table entry named key.
func WithinKey(key string, err error) error {
	mistake, ok := errors.AsType[KeyError](err)
	if !ok {
		mistake.Err = err
	}
	mistake.Key = slices.Concat([]string{key}, mistake.Key)
	return mistake
}

// Locate makes an [*Error] of a [KeyError] in the text of the file at path. Any other error stays as it is.
func Locate(path string, text []byte, err error) error {
	mistake, isInOption := errors.AsType[KeyError](err)
	if !isInOption {
		return err
	}
	return &Error{Path: path, Line: tomledit.LineOf(text, mistake.Key), Key: tomledit.KeyOf(mistake.Key), Err: mistake.Err}
}

// EachEntry visits the entries of a table as TOML decoded it, until visit fails. Its error then has the entry's key.
func EachEntry(table any, visit func(key string, value any) error) error {
	entries, isTable := table.(map[string]any)
	if !isTable {
		return errors.New("should be a table, with its options under one [heading]")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := visit(key, entries[key]); err != nil {
			return WithinKey(key, err)
		}
	}
	return nil
}

// An UnknownOptionError is about a name that its table does not have.
type UnknownOptionError struct{ error }

// EachOption is [EachEntry] for a table of known options. Set gets an option's place among the names.
func EachOption(table any, names []string, set func(index int, value any) error) error {
	seen := map[string]bool{}
	return EachEntry(table, func(key string, value any) error {
		name, err := Match("option", key, names)
		if err != nil {
			return UnknownOptionError{err}
		}
		if seen[name] {
			return errors.New("is set twice, in two spellings; remove one")
		}
		seen[name] = true
		return set(slices.Index(names, name), value)
	})
}
