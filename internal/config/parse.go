package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/tomledit"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// withinKey notes that err arose within the table entry named key.
func withinKey(key string, err error) error {
	mistake, ok := errors.AsType[*tomlfile.Error](err)
	if !ok {
		mistake = &tomlfile.Error{Err: err}
	}
	mistake.Key = slices.Insert(mistake.Key, 0, key)
	return mistake
}

// Load reads the file at path. A file that does not exist gives the defaults.
func Load(path string, agents agent.Registry) (*Config, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, agents, data)
}

// readFile takes a missing file for an empty one.
func readFile(path string) ([]byte, error) {
	data, err := tomlfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func parse(path string, agents agent.Registry, data []byte) (*Config, error) {
	raw, err := tomlfile.Parse(path, data)
	if err != nil {
		return nil, err
	}
	c := Default(agents)
	options := c.options(ThemeDir(path))
	err = table(options).set(raw)
	if mistake, ok := errors.AsType[*tomlfile.Error](err); ok {
		mistake.Path = path
		mistake.Line = lineOf(data, mistake.Key)
		if _, ok := errors.AsType[unknownOptionError](mistake.Err); ok {
			mistake.Err = cmp.Or(misplaced(mistake.Key, options), mistake.Err)
		}
		return nil, mistake
	}
	return c, nil
}

// misplaced says where an option belongs that stands under the wrong heading.
// It returns nil if no table has an option of that name.
func misplaced(key []string, options []option) error {
	name := key[len(key)-1]
	homes := headingsOf(name, "", options)
	switch {
	case len(homes) == 0:
		return nil
	case homes[0] == "":
		return fmt.Errorf("is no option of [%s]; move this line above the first [heading]", strings.Join(key[:len(key)-1], "."))
	default:
		return fmt.Errorf("is no option here; move this line under [%s]", strings.Join(homes, "] or ["))
	}
}

// headingsOf lists the tables that have an option of that name, from the one called heading down.
func headingsOf(name, heading string, options []option) []string {
	var own, below []string
	for _, o := range options {
		if o.options != nil {
			inner := strings.TrimPrefix(heading+"."+o.name, ".")
			below = append(below, headingsOf(name, inner, o.options())...)
		} else if fold(o.name) == fold(name) {
			own = []string{heading}
		}
	}
	return append(own, below...)
}

// lineOf returns the line of the first statement that shares the most of key.
func lineOf(data []byte, key []string) int {
	offset := 0
	most := 0
	for _, s := range tomledit.Statements(data) {
		if n := commonParts(s.Key, key); n > most {
			offset = s.Start
			most = n
		}
	}
	return 1 + bytes.Count(data[:offset], []byte("\n"))
}

// commonParts counts the leading parts that two keys have in common, in any letter case.
func commonParts(a, b []string) (n int) {
	for n < min(len(a), len(b)) && strings.EqualFold(a[n], b[n]) {
		n++
	}
	return n
}
