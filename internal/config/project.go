package config

import (
	"fmt"
	"strings"
)

// maxCommand keeps a command short enough to be read before it is trusted.
const maxCommand = 8 << 10

// Project holds the options of a project's hailmux.toml.
type Project struct {
	Check string // for sh -c; empty if there is none
}

func (p *Project) options() []option {
	return []option{
		{"check", command(&p.Check), "A shell command that exits with 0 if the work is good."},
	}
}

// LoadProject reads the file at path. A file that does not exist sets nothing.
func LoadProject(path string) (Project, error) {
	var p Project
	data, err := readFile(path)
	if err != nil {
		return p, err
	}
	err = decode(path, data, p.options())
	return p, err
}

// command takes only text, since `check = true` would run a program that always passes.
func command(field *string) value {
	v := text(field)
	return value{current: v.current, set: func(raw any) error {
		written, isText := raw.(string)
		switch {
		case !isText:
			return fmt.Errorf("should be one shell command in quotes, like %q", "make lint && make test")
		case len(written) > maxCommand:
			return fmt.Errorf("may be at most %d KiB; put it in a script, and name that", maxCommand>>10)
		case strings.Contains(written, "\x00"):
			return fmt.Errorf("has a NUL, which no command can hold; remove the %s", `\u0000`)
		}
		return v.set(strings.Trim(written, " \t\r\n"))
	}}
}
