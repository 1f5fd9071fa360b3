package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/textfile"
	"github.com/hailmux/hailmux/internal/text/tomledit"
)

const maxFileSize = 1 << 20

// Error is a mistake in the file.
type Error struct {
	Path string
	Line int
	Key  []string // empty for a mistake in the TOML itself
	Err  error
}

func (e *Error) Error() string {
	if len(e.Key) == 0 {
		return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s:%d: %s: %v", e.Path, e.Line, strings.Join(e.Key, "."), e.Err)
}

// withinKey notes that err arose within the table entry named key.
func withinKey(key string, err error) error {
	mistake, ok := errors.AsType[*Error](err)
	if !ok {
		mistake = &Error{Err: err}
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

// readFile returns the file as UTF-8 with no byte order mark.
func readFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize):
		return nil, fmt.Errorf("%s should be a TOML file of at most 1 MiB", path)
	}
	return textfile.Read(path)
}

func parse(path string, agents agent.Registry, data []byte) (*Config, error) {
	var raw map[string]any
	if err := toml.Unmarshal(data, &raw); err != nil {
		return nil, syntaxError(path, data, err)
	}
	c := Default(agents)
	err := table(c.options(ThemeDir(path))).set(raw)
	if mistake, ok := errors.AsType[*Error](err); ok {
		mistake.Path = path
		mistake.Line = lineOf(data, mistake.Key)
		return nil, mistake
	}
	return c, nil
}

// syntaxError places an error of the TOML library, and names its cause where
// that is a character that a word processor put in.
func syntaxError(path string, data []byte, err error) *Error {
	mistake := &Error{Path: path, Line: 1, Err: errors.New(strings.TrimPrefix(err.Error(), "toml: "))}
	decoding, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return mistake
	}
	mistake.Line, _ = decoding.Position()
	lines := strings.Split(string(data), "\n")
	line := lines[min(mistake.Line, len(lines))-1]
	if strings.ContainsAny(line, "\u00a0“”‘’") {
		mistake.Err = errors.New("this line has a curly quote or a no-break space; type a plain one")
	}
	return mistake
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
