package project

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// Setup returns what a new worktree of a project gets: the project's files, the
// user's own command, and then the project's. It fails with [api.CodeUntrusted]
// unless the user has trusted the project's part.
func Setup(dirs home.Dirs, settings *config.Config, project string) (git.Setup, error) {
	options, err := load(File(project))
	if err != nil {
		return git.Setup{}, err
	}
	trusted, err := isTrusted(dirs, options.File, setupCommands(options))
	if err != nil {
		return git.Setup{}, err
	}
	if !trusted {
		return git.Setup{}, api.Errorf(api.CodeUntrusted, "the worktree set-up in %s is new or has changed; read it and allow it with `hailmux trust` in that project", options.File)
	}
	setup := git.Setup{Copy: options.Copy}
	for _, script := range []string{settings.Worktree.Setup, options.Setup} {
		if strings.TrimSpace(script) != "" {
			setup.Scripts = append(setup.Scripts, script)
		}
	}
	return setup, nil
}

func setupCommands(options config.Project) (list []api.ProjectCommand) {
	if len(options.Copy) > 0 {
		list = append(list, api.ProjectCommand{Name: "worktree.copy", Run: strings.Join(options.Copy, "\n")})
	}
	if options.Setup != "" {
		list = append(list, api.ProjectCommand{Name: "worktree.setup", Run: options.Setup})
	}
	return list
}

// SetupCommand is the hidden command that sets up the worktree it runs in, with the
// flags of [SetupArgs]. It trusts them, as sh does its own.
const SetupCommand = "set-up"

// SetupArgs returns the arguments with which hailmux carries out a set-up in a process of its own.
func SetupArgs(setup git.Setup) []string {
	args := []string{SetupCommand}
	for _, pattern := range setup.Copy {
		args = append(args, "--copy="+pattern)
	}
	for _, script := range setup.Scripts {
		args = append(args, "--run="+script)
	}
	return args
}

// LastLines keeps the end of a set-up's output, for a caller who has not shown it.
type LastLines struct{ lines []string }

// Add takes whole lines. It never fails.
func (l *LastLines) Add(text string) error {
	const kept = 4
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			l.lines = append(l.lines[max(len(l.lines)-kept+1, 0):], line)
		}
	}
	return nil
}

// Quote adds those lines to an error.
func (l *LastLines) Quote(err error) error {
	if len(l.lines) == 0 {
		return err
	}
	return fmt.Errorf("%w; its output ended: %s", err, plain.Fit(strings.Join(l.lines, " "), 600))
}

// Explain quotes them for a set-up that has failed and has no pane, and says what is left. Any other error stays as it is.
func (l *LastLines) Explain(err error, worktree string) error {
	if api.CodeOf(err) != api.CodeSetupFailed {
		return err
	}
	return api.Errorf(api.CodeSetupFailed, "%v; the worktree %s stays, and is set up again when its branch is next asked for", l.Quote(err), worktree)
}
