// Package demo sets the stage for `hailmux demo`: a throwaway home with
// simulated agents, two small projects (projects.go), and the work that the
// agents do and have done in them (work.go).
package demo

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sim"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// kept is all that the demo takes of the environment: what describes the person and the terminal.
const kept = "USER LOGNAME SHELL TZ LANG LC_ALL LC_CTYPE TERM TERMINFO TERM_PROGRAM COLORTERM COLORFGBG NO_COLOR " +
	"DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR TMUX SSH_TTY SSH_CONNECTION TMPDIR"

// Enter fills the empty folder dir, and makes it this process's home: its
// environment and its working directory no longer lead to the person's files.
func Enter(agents agent.Registry, dir string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	bin := filepath.Join(dir, ".bin")
	env := map[string]string{
		"HOME": dir, home.EnvHome: filepath.Join(dir, ".hailmux"), "PATH": bin + ":" + os.Getenv("PATH"), sim.EnvTraits: sim.Demo,
	}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains(strings.Fields(kept), name) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for name, value := range env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	err = errors.Join(err, sim.Install(bin, binary, agents), os.Symlink(binary, filepath.Join(bin, "hailmux")))
	for _, p := range projects() {
		err = errors.Join(err, p.create(filepath.Join(dir, p.name)))
	}
	if err = errors.Join(err, writePast(agents, dir), os.Chdir(filepath.Join(dir, apiProject))); err != nil {
		return fmt.Errorf("cannot set up the demo in %s: %w", dir, err)
	}
	return nil
}

// Panes returns the panes to open in the home dir, on a terminal of the given size.
func Panes(agents agent.Registry, dir string, cols, rows int) []api.Spec {
	const pairCols, stackRows = 120, 36 // the least that shows two panes side by side, and one above another
	var specs []api.Spec
	for i, job := range today() {
		specs = append(specs, api.Spec{
			Agent: agents.Names()[i%len(agents)], Name: job.pane, Cwd: filepath.Join(dir, job.project), Prompt: job.prompt,
			NewTab: i > 0 && cols < pairCols || i > 1 && rows < stackRows,
			Owner:  os.Getpid(), // even a demo that is killed leaves no agent behind
		})
	}
	return specs
}

func writePast(agents agent.Registry, dir string) error {
	for i, job := range earlier() {
		past := sim.Past{Cwd: filepath.Join(dir, job.project), Age: job.age, Prompts: []string{job.prompt}}
		if _, err := past.Write(agents[i%len(agents)], dir, Playbook); err != nil {
			return err
		}
	}
	return nil
}

func (p project) create(dir string) error {
	for name, content := range p.files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(content, "#!") {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), mode)); err != nil {
			return err
		}
	}
	for _, step := range []string{"init --template= -b " + p.branch, "add .", "-c user.name=demo -c user.email=demo@example.com commit -m Start"} {
		git := exec.Command("git", strings.Fields(step)...)
		git.Dir = dir
		_ = git.Run() // without git the demo only lacks branches and changes
	}
	return nil
}
