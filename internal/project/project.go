// Package project is a repository's hailmux.toml: the commands in it, and the
// user's trust in them. Anybody may have written the file, so no command leaves
// this package to be run unless it is trusted.
//
//	project.go   the file, whose options internal/config reads
//	trust.go     the record of what the user has trusted, and the calls on it
//	tabs.go      the panes that it opens; portable.go keeps this machine's paths out of those that are saved
//	setup.go     what a new worktree gets; ports.go gives each worktree its own ports
//	run.go       running a command, and ending all that it started
//	output.go    its output as bounded text
package project

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// File is the path of the file in a project's main checkout. A worktree's copy
// is never read, since the agent whose work is checked can change that.
func File(project string) string { return filepath.Join(project, "hailmux.toml") }

func load(file string) (config.Project, error) {
	options, err := config.LoadProject(file)
	if err != nil {
		return options, api.Errorf(api.CodeUsage, "%v", err)
	}
	return options, nil
}

// commands lists all that the options would have hailmux do.
func commands(options config.Project) []api.ProjectCommand {
	list := slices.Concat(checkCommands(options), setupCommands(options), paneCommands(options.Panes()))
	return append([]api.ProjectCommand{}, list...)
}

func checkCommands(options config.Project) []api.ProjectCommand {
	if options.Check == "" {
		return nil
	}
	return []api.ProjectCommand{{Name: "check", Run: options.Check}}
}

// Check returns the project's check. It fails with [api.CodeNoCheck] if there
// is none, and with [api.CodeUntrusted] unless the user has trusted it.
func Check(dirs home.Dirs, project string) (string, error) {
	options, err := load(File(project))
	if err != nil {
		return "", err
	}
	if options.Check == "" {
		return "", api.Errorf(api.CodeNoCheck, `this project has no check; put a line like check = "make test" in %s`, File(project))
	}
	trusted, err := isTrusted(dirs, options.File, checkCommands(options))
	if err != nil {
		return "", err
	}
	if !trusted {
		return "", api.Errorf(api.CodeUntrusted, "the check of %s (%s) is new or has changed; read it and allow it with `hailmux trust` in that project",
			File(project), plain.Fit(options.Check, 60))
	}
	return options.Check, nil
}

// readOrEmpty returns the zero record for a file that is missing or damaged.
func readOrEmpty[T any](file versioned.File) (T, error) {
	var record, empty T
	err := file.Read(&record)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, versioned.ErrDamaged):
		return empty, nil
	case err != nil:
		return empty, err
	}
	return record, nil
}
