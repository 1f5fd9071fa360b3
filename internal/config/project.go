package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

const maxPatterns = 100

// maxCommand keeps a command short enough to be read before it is trusted.
const maxCommand = 8 << 10

// Project holds the options of a project's hailmux.toml.
type Project struct {
	File  string
	Check string   // for sh -c; empty if there is none
	Copy  []string // patterns of the ignored files that a new worktree gets
	Setup string   // for sh -c, in a new worktree
	Tabs  []Tab

	data []byte
}

func (p *Project) options() []option {
	return []option{
		{"check", command(&p.Check), "A shell command that exits with 0 if the work is good."},
		{"worktree", table([]option{
			{"copy", patterns(&p.Copy), "Ignored files that each new worktree gets."},
			{"setup", command(&p.Setup), "A shell command to run in each new worktree."},
		}), "What a new worktree needs."},
		{"tabs", tables(&p.Tabs, "tabs", (*Tab).options), "The tabs that `up` opens."},
	}
}

// LoadProject reads the file at path. A file that does not exist sets nothing.
func LoadProject(path string) (Project, error) {
	data, err := readFile(path)
	if err != nil {
		return Project{}, err
	}
	return parseProject(path, data)
}

func parseProject(path string, data []byte) (Project, error) {
	p := Project{File: path, data: data}
	if err := decode(path, data, p.options()); err != nil {
		return Project{}, err
	}
	return p, p.located(settleTabs(p.Tabs))
}

func (p Project) located(err error) error { return tomlfile.Locate(p.File, p.data, err) }

// Panes lists the panes of all tabs.
func (p Project) Panes() (panes []Pane) {
	for _, tab := range p.Tabs {
		panes = append(panes, tab.Panes...)
	}
	return panes
}

// Mistake gives an error the line of one of a pane's options, or with "" that of the pane.
func (p Project) Mistake(pane Pane, option string, err error) error {
	return p.located(pane.mistake(option, err))
}

// Resolve checks the names in a pane that the user's config defines, and returns it with the config's spelling.
func (p Project) Resolve(pane Pane, c *Config) (_ Pane, err error) {
	if pane.Agent != "" {
		if pane.Agent, err = tomlfile.Match("agent", pane.Agent, c.Agents.Names()); err != nil {
			return pane, p.Mistake(pane, "agent", err)
		}
	}
	if pane.ProfileName != "" {
		if pane.ProfileName, err = c.matchProfile(pane.ProfileName); err != nil {
			return pane, p.Mistake(pane, "profile", err)
		}
	}
	if pane.OnLimit != "" {
		if pane.OnLimit, err = c.limitAction(pane.OnLimit); err != nil {
			return pane, p.Mistake(pane, "on_limit", err)
		}
	}
	return pane, nil
}

// writeShared writes a file that belongs in a repository, where a new one is readable like the others.
func writeShared(path string, data []byte) error {
	isNew := !truepath.Exists(path)
	if err := atomicfile.Edit(path, data); err != nil || !isNew {
		return err
	}
	return os.Chmod(path, 0o644)
}

// patterns takes paths inside the project, which may have wildcards.
func patterns(field *[]string) value {
	return list(field, func(written string) (string, error) {
		pattern := filepath.Clean(strings.TrimSpace(written))
		switch {
		case strings.ContainsFunc(written, unicode.IsControl) || len(written) > maxCommand:
			return "", errors.New(`should be a list of paths, like [".env", "config/*.local"]`)
		case !filepath.IsLocal(pattern) || pattern == "." || strings.HasPrefix(pattern, "~/"):
			return "", fmt.Errorf("%q should be a path inside the project, from its top", written)
		}
		return pattern, nil
	}).check(func() error {
		return require(len(*field) <= maxPatterns, fmt.Sprint("takes at most ", maxPatterns, " paths; use a folder or a wildcard"))
	})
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
