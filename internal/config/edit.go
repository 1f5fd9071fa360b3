package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

// AddHost adds a host to the file at path.
func AddHost(path string, agents agent.Registry, name string, h Host) error {
	return edit(path, agents, func(data []byte, c *Config) ([]byte, error) {
		if taken, err := match("host", name, slices.Collect(maps.Keys(c.Hosts))); err == nil {
			return nil, fmt.Errorf("there is a host named %s already; remove it first", taken)
		}
		key := strings.TrimSuffix(assignment(name, 0), " = 0\n")
		section := "[hosts." + key + "]\n" + assignment("ssh", h.SSH)
		if len(h.SSHArgs) > 0 {
			section += assignment("ssh_args", h.SSHArgs)
		}
		if h.Command != "" {
			section += assignment("command", h.Command)
		}
		if len(data) > 0 {
			section = "\n" + section
		}
		return splice(data, len(data), len(data), section), nil
	})
}

// RemoveHost removes a host's lines from the file at path.
func RemoveHost(path string, agents agent.Registry, name string) error {
	return edit(path, agents, func(data []byte, c *Config) ([]byte, error) {
		name, err := match("host", name, slices.Sorted(maps.Keys(c.Hosts)))
		if err != nil {
			return nil, err
		}
		before := len(data)
		for _, s := range slices.Backward(statements(data)) {
			if shared(s.key, []string{"hosts", name}) < 2 || s.key[1] != name {
				continue
			}
			above := bytes.TrimSuffix(bytes.TrimSuffix(data[:s.start], []byte("\n")), []byte("\r"))
			if s.heading && bytes.HasSuffix(above, []byte("\n")) {
				s.start = len(above) // the blank line above it
			}
			data = slices.Delete(data, s.start, s.end)
		}
		return data, require(len(data) < before, "host "+name+" is written inline; remove it from "+path+" by hand")
	})
}

// SetTheme writes the theme's name to the file at path.
func SetTheme(path string, agents agent.Registry, name string) error {
	return edit(path, agents, func(data []byte, _ *Config) ([]byte, error) {
		for _, s := range statements(data) {
			if shared(s.key, []string{"theme"}) == 1 {
				return splice(data, s.start, s.end, assignment("theme", name)), nil
			}
		}
		return splice(data, 0, 0, assignment("theme", name)), nil
	})
}

// splice puts lines in place of data[start:end], with the file's own line ends.
func splice(data []byte, start, end int, lines string) []byte {
	if bytes.Contains(data, []byte("\r\n")) {
		lines = strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return slices.Concat(data[:start], []byte(lines), data[end:])
}

// edit changes a good file into another good file, or leaves it alone.
func edit(path string, agents agent.Registry, change func(data []byte, c *Config) ([]byte, error)) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	c, err := parse(path, agents, data)
	if err != nil {
		return err
	}
	if data, err = change(data, c); err != nil {
		return err
	}
	_, err = parse(path, agents, data)
	if mistake, ok := errors.AsType[*Error](err); ok {
		return fmt.Errorf("%s is unchanged: %s %w", path, strings.Join(mistake.Key, "."), mistake.Err)
	}
	return atomicfile.Edit(path, data)
}
