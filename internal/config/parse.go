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
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/textfile"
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

// under notes that err arose within the table entry named key.
func under(key string, err error) error {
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
		mistake := &Error{Path: path, Line: 1, Err: errors.New(strings.TrimPrefix(err.Error(), "toml: "))}
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			mistake.Line, _ = at.Position()
			if lines := strings.Split(string(data), "\n"); strings.ContainsAny(lines[min(mistake.Line, len(lines))-1], "\u00a0“”‘’") {
				mistake.Err = errors.New("this line has a curly quote or a no-break space; type a plain one")
			}
		}
		return nil, mistake
	}
	c := Default(agents)
	if mistake, ok := errors.AsType[*Error](table(c.options(ThemeDir(path))).set(raw)); ok {
		mistake.Path, mistake.Line = path, lineOf(data, mistake.Key)
		return nil, mistake
	}
	return c, nil
}

// statement is a [heading] or a key with its value, and the lines that hold it.
type statement struct {
	key        []string // from the top of the file
	heading    bool
	start, end int // byte offsets
}

// statements lists those of a valid TOML file.
func statements(data []byte) (all []statement) {
	var parser unstable.Parser
	var section []string
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		s := statement{heading: node.Kind != unstable.KeyValue}
		if !s.heading {
			s.key = slices.Clone(section)
		}
		for part := node.Key(); part.Next(); {
			s.key = append(s.key, string(part.Node().Data))
			s.start = int(part.Node().Raw.Offset)
		}
		if s.end = s.start; s.heading {
			section = s.key
		} else {
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		rest, _, found := bytes.Cut(data[s.end:], []byte("\n"))
		if s.end += len(rest); found {
			s.end++
		}
		s.start = bytes.LastIndexByte(data[:s.start], '\n') + 1
		all = append(all, s)
	}
	return all
}

// lineOf returns the line of the first statement that shares the most of key.
func lineOf(data []byte, key []string) int {
	offset, most := 0, 0
	for _, s := range statements(data) {
		if n := shared(s.key, key); n > most {
			offset, most = s.start, n
		}
	}
	return 1 + bytes.Count(data[:offset], []byte("\n"))
}

// shared counts the leading parts that two keys have in common.
func shared(a, b []string) (n int) {
	for n < min(len(a), len(b)) && strings.EqualFold(a[n], b[n]) {
		n++
	}
	return n
}
