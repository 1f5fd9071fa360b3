// Package tomlfile reads a TOML file that a person wrote, and explains its mistakes.
//
//	tomlfile.go  the file, its limits and its syntax
//	table.go     going through a table, and placing a mistake in it
//	value.go     single values
//	match.go     names, however they are spelled
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	maxSize = 1 << 20
	// maxKeys keeps reading quick: the library compares each key with all before it.
	maxKeys = 5000
	// maxDepth limits the parts of a key, and the lists and tables inside a value.
	maxDepth = 32
)

// Error is a mistake in a file.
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

// Read returns a file's text as UTF-8.
func Read(path string) ([]byte, error) {
	// Opening a named pipe would wait for its writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s should be a regular file", path)
	}
	return textfile.Read(path, maxSize)
}

// Parse returns the tables in the text of the file at path. Its error is an [*Error].
func Parse(path string, text []byte) (map[string]any, error) {
	if line, err := CheckLimits(text, maxKeys); err != nil {
		return nil, &Error{Path: path, Line: line, Err: err}
	}
	var tables map[string]any
	if err := toml.Unmarshal(text, &tables); err != nil {
		line, cause := Explain(text, err)
		return nil, &Error{Path: path, Line: line, Err: cause}
	}
	return tables, nil
}

// Explain places an error of the TOML library in the text, and gives the cure where it knows one.
func Explain(text []byte, err error) (line int, cause error) {
	cause = errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	placed, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 1, cause
	}
	line, _ = placed.Position()
	lines := strings.Split(string(text), "\n")
	return line, cmp.Or(cureFor(lines[min(line, len(lines))-1]), cause)
}

// CheckLimits returns the line at which the text passes a limit. It leaves
// mistakes of syntax to the decoder.
func CheckLimits(text []byte, maxKeys int) (line int, err error) {
	var parser unstable.Parser
	parser.Reset(text)
	keys := 0
	for parser.NextExpression() {
		statement := parser.Expression()
		count, depth := measure(statement)
		keys += count
		switch {
		case keys > maxKeys:
			err = fmt.Errorf("a file may have at most %d keys", maxKeys)
		case depth > maxDepth:
			err = fmt.Errorf("keys, lists and tables may nest at most %d deep", maxDepth)
		default:
			continue
		}
		key := statement.Key()
		key.Next()
		return 1 + bytes.Count(text[:key.Node().Raw.Offset], []byte("\n")), err
	}
	return 0, nil
}

// measure counts the keys within a node, and how deep they and its values nest.
func measure(node *unstable.Node) (keys, depth int) {
	keyParts := 0
	for children := node.Children(); children.Next(); {
		child := children.Node()
		if child.Kind == unstable.Key {
			keyParts++
			continue
		}
		childKeys, childDepth := measure(child)
		keys += childKeys
		depth = max(depth, childDepth)
	}
	if keyParts > 0 {
		return keys + 1, depth + keyParts
	}
	return keys, depth + 1
}

// cureFor names the cause of a line's mistake where it is a common one, and is nil otherwise.
func cureFor(line string) error {
	if strings.ContainsAny(line, "\u00a0“”‘’") {
		return errors.New("this line has a curly quote or a no-break space; type a plain one")
	}
	if strings.Contains(strings.TrimSuffix(line, "\r"), "\r") {
		return errors.New("lines end with CR alone; save the file with LF or CRLF line ends")
	}
	if strings.HasPrefix(line, "```") {
		return errors.New("this line is a Markdown fence; remove it")
	}
	parts := regexp.MustCompile(`^([\w.-]+)\s*([=:])\s*(.*?)(\s+#.*)?$`).FindStringSubmatch(strings.TrimSpace(line))
	if parts == nil {
		return nil
	}
	key := parts[1]
	separator := parts[2]
	value := parts[3]
	switch {
	case separator == ":":
		return fmt.Errorf("write = after %s, and not a colon", key)
	case value == "":
		return fmt.Errorf("%s has no value; give it one, or remove the line", key)
	case isValue(value):
		return nil // The mistake is another, such as a key that is set twice.
	case value[0] == '"' && strings.Contains(value, `\`):
		return errors.New(`between double quotes, \ starts an escape; write \\, or use 'single quotes'`)
	case strings.ContainsAny(value, `"'`) || value[0] == '{':
		return nil
	case value[0] == '[':
		return errors.New(`text in a list needs quotes, as in ["one", "two"]`)
	default:
		return fmt.Errorf("text needs quotes; write %s = %q", key, value)
	}
}

func isValue(written string) bool {
	return toml.Unmarshal([]byte("key = "+written), new(map[string]any)) == nil
}
