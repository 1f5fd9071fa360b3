package definition

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/text/lazy"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

const (
	extension = ".toml"
	maxFiles  = 100
	// reservedName is what the launcher calls a pane with no agent.
	reservedName = "shell"
)

var validName = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,39}$`)

// Files returns the paths of the definitions in a folder, which need not exist.
func Files(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		// Editors keep their locks and drafts in hidden files.
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), extension) && name[0] != '.' {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if len(paths) > maxFiles {
		return paths[:maxFiles], fmt.Errorf("%s has over %d agents, and the rest are left out", dir, maxFiles)
	}
	return paths, err
}

// NameOf returns the name of the agent that a file defines.
func NameOf(path string) string {
	name := filepath.Base(path)
	return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
}

// Join returns the built-in agents among those known, and then the outlines of
// those that the files define. It parses none, and an agent whose file has not
// changed stays the same value. The errors are about files that it leaves out.
func Join(known agent.Registry, paths []string) (agent.Registry, []error) {
	joined := builtIns(known)
	var leftOut []error
	for _, path := range paths {
		name := NameOf(path)
		place := slices.Index(joined.Names(), name)
		var replaced *agent.Agent
		if place >= 0 {
			replaced = joined[place]
		}
		if err := checkName(name, replaced); err != nil {
			leftOut = append(leftOut, fmt.Errorf("%s: %w; rename the file", path, err))
			continue
		}
		if a := usersOutline(known, path, replaced); place >= 0 {
			joined[place] = a
		} else {
			joined = append(joined, a)
		}
	}
	return joined, leftOut
}

func builtIns(known agent.Registry) (builtIn agent.Registry) {
	for _, a := range known {
		switch {
		case !a.IsUsers():
			builtIn = append(builtIn, a)
		case a.Definition.Replaces != nil:
			builtIn = append(builtIn, a.Definition.Replaces)
		}
	}
	return builtIn
}

func checkName(name string, taken *agent.Agent) error {
	switch {
	case !validName().MatchString(name):
		return errors.New("an agent's name is at most 40 letters, digits, dashes and underscores")
	case name == reservedName:
		return fmt.Errorf("%q stands for a pane with no agent", name)
	case taken != nil && taken.IsUsers():
		return fmt.Errorf("%s has that name too", taken.Definition.Path)
	case taken != nil && taken.Definition == nil:
		return fmt.Errorf("no file can replace %s", taken.Label)
	}
	return nil
}

// usersOutline keeps the Go parts of any built-in agent that the file replaces.
func usersOutline(known agent.Registry, path string, replaced *agent.Agent) *agent.Agent {
	text, readErr := tomlfile.Read(path)
	d := &agent.Definition{Path: path, Text: string(text), Replaces: replaced}
	if readErr != nil {
		d.Text = readErr.Error() // so that the same failure is no change
	}
	for _, a := range known {
		if a.IsUsers() && a.Definition.Path == path && a.Definition.Text == d.Text {
			return a
		}
	}
	coded := agent.Agent{Name: NameOf(path)}
	if replaced != nil {
		coded = *replaced
		coded.Program.Commands = nil
	}
	a := outline(coded, d)
	if readErr != nil {
		unread := broken(*a, readErr)
		d.Read = func() *agent.Agent { return unread }
	}
	return a
}
