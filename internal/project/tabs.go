package project

import (
	"cmp"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// Read returns the file that ref names, which need not exist. None of its panes may
// be started before [CheckTrusted] has passed it.
func Read(ref api.ProjectRef) (config.Project, error) {
	file, err := find(ref)
	if err != nil {
		return config.Project{}, err
	}
	return load(file)
}

// CheckTrusted fails with [api.CodeUntrusted] unless the user has trusted these panes of a file.
func CheckTrusted(dirs home.Dirs, file string, panes []config.Pane) error {
	trusted, err := isTrusted(dirs, file, paneCommands(panes))
	if err == nil && !trusted {
		return api.Errorf(api.CodeUntrusted, "the panes in %s are new or have changed; a person must read and allow them with `hailmux trust %s`", file, file)
	}
	return err
}

func paneCommands(panes []config.Pane) (list []api.ProjectCommand) {
	for _, pane := range panes {
		list = append(list, api.ProjectCommand{Name: "pane " + pane.Key, Run: cmp.Or(strings.TrimSpace(pane.Text()), "your shell")})
	}
	return list
}
