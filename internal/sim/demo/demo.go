// Package demo sets up `hailmux demo`: a throwaway home with
// simulated agents, two small projects (projects.go), and the work that the
// agents do and have done in them (work.go). A tour (tour.go) leads from one
// prompt to a merged main, in a third project (shop.go).
package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	// keptVars is all that the demo takes of the environment: what describes the person and the terminal.
	keptVars agent.Names = `USER LOGNAME SHELL TZ LANG LC_ALL LC_CTYPE TERM TERMINFO TERM_PROGRAM COLORTERM COLORFGBG NO_COLOR
		DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR TMUX SSH_TTY SSH_CONNECTION TMPDIR`

	gitConfig = "[user]\nname = demo\nemail = demo@example.com\n"

	// These are the least that shows two panes side by side, and one above another.
	sideBySideCols = 120
	stackedRows    = 36
)

// Enter fills the empty folder dir, and makes it this process's home: its
// environment and its working directory no longer lead to the person's files.
func Enter(agents agent.Registry, dir string) error {
	if err := setUp(sim.Simulated(agents), dir); err != nil {
		return fmt.Errorf("cannot set up the demo in %s: %w", dir, err)
	}
	return nil
}

func setUp(agents agent.Registry, dir string) error {
	bin := filepath.Join(dir, ".bin")
	if err := replaceEnvironment(dir, bin); err != nil {
		return err
	}
	if err := installCommands(agents, bin); err != nil {
		return err
	}
	if err := installTour(bin); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, ".gitconfig"), []byte(gitConfig), 0o600); err != nil {
		return err
	}
	for _, p := range projects() {
		if err := p.create(filepath.Join(dir, p.name)); err != nil {
			return err
		}
	}
	for i, job := range earlier() {
		past := sim.Past{Cwd: filepath.Join(dir, job.project), Age: job.age, Prompts: []string{job.prompt}}
		if _, err := past.Write(agents[i%len(agents)], dir, Playbook(i)); err != nil {
			return err
		}
	}
	return os.Chdir(filepath.Join(dir, apiProject))
}

func replaceEnvironment(dir, bin string) error {
	env := agent.DropEnv(os.Environ(), func(name string) bool { return !keptVars.Has(name) })
	env = append(env,
		"HOME="+dir,
		"PATH="+bin+":"+os.Getenv("PATH"),
		home.EnvHome+"="+filepath.Join(dir, ".hailmux"),
		sim.EnvTraits+"="+sim.Demo,
	)
	os.Clearenv()
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// installCommands puts this binary into bin, as hailmux and as each agent.
func installCommands(agents agent.Registry, bin string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	if err := sim.Install(bin, binary, agents); err != nil {
		return err
	}
	return os.Symlink(binary, filepath.Join(bin, "hailmux"))
}

// Panes returns the panes to open in the home dir, on a terminal of the given size.
func Panes(agents agent.Registry, dir string, cols, rows int) []api.Spec {
	agents = sim.Simulated(agents)
	var specs []api.Spec
	for i, job := range today() {
		tooNarrow := i > 0 && cols < sideBySideCols
		tooShort := i > 1 && rows < stackedRows
		specs = append(specs, api.Spec{
			Agent:  agents[i%len(agents)].Name,
			Name:   job.pane,
			Cwd:    filepath.Join(dir, job.project),
			Prompt: job.prompt,
			Tab:    1, // All are on show at once where they fit, whatever their project.
			NewTab: tooNarrow || tooShort,
			Owner:  os.Getpid(), // Even a demo that is killed leaves no agent behind.
		})
	}
	tour := api.Spec{Command: []string{tourCommand}, Name: tourPane, Cwd: filepath.Join(dir, tourProject), NewTab: true, Owner: os.Getpid()}
	return append(specs, tour)
}
