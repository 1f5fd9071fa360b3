package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/text/tomledit"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// AddHost adds a host to the file at path.
func AddHost(path string, agents agent.Registry, name string, h Host) error {
	return edit(path, agents, func(data []byte, c *Config) ([]byte, error) {
		if taken, err := tomlfile.Match("host", name, slices.Collect(maps.Keys(c.Hosts))); err == nil {
			return nil, fmt.Errorf("there is a host named %s already; remove it first", taken)
		}
		key := strings.TrimSuffix(assignment(name, 0), " = 0\n") // This quotes the name if TOML needs that.
		section := "[hosts." + key + "]\n" + assignment("ssh", h.SSH)
		if len(h.SSHArgs) > 0 {
			section += assignment("ssh_args", h.SSHArgs)
		}
		if h.Command != "" {
			section += assignment("command", h.Command)
		}
		return tomledit.AppendTable(data, section), nil
	})
}

// RemoveHost removes a host's lines from the file at path.
func RemoveHost(path string, agents agent.Registry, name string) error {
	return edit(path, agents, func(data []byte, c *Config) ([]byte, error) {
		name, err := tomlfile.Match("host", name, slices.Sorted(maps.Keys(c.Hosts)))
		if err != nil {
			return nil, err
		}
		rest := tomledit.Remove(data, func(key []string) bool {
			return len(key) >= 2 && strings.EqualFold(key[0], "hosts") && key[1] == name
		})
		if len(rest) == len(data) {
			return nil, fmt.Errorf("host %s is written inline; remove it from %s by hand", name, path)
		}
		return rest, nil
	})
}

// SetTheme writes the theme's name to the file at path.
func SetTheme(path string, agents agent.Registry, name string) error {
	return edit(path, agents, func(data []byte, _ *Config) ([]byte, error) {
		for _, s := range tomledit.Statements(data) {
			if strings.EqualFold(s.Key[0], "theme") {
				return tomledit.Replace(data, s.Start, s.End, assignment("theme", name)), nil
			}
		}
		return tomledit.Replace(data, 0, 0, assignment("theme", name)), nil
	})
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
	data, err = change(data, c)
	if err != nil {
		return err
	}
	_, err = parse(path, agents, data)
	if mistake, ok := errors.AsType[*tomlfile.Error](err); ok {
		return fmt.Errorf("%s is unchanged: %s %w", path, strings.Join(mistake.Key, "."), mistake.Err)
	}
	return atomicfile.Edit(path, data)
}
