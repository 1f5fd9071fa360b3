package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/rpc"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const trustVersion = 1

// trustRecord has the commands that were last trusted, by the project's main checkout.
type trustRecord struct {
	Projects map[string][]api.ProjectCommand `json:"projects"`
}

// trustMu keeps two projects from overwriting each other's entry. Only the server writes.
var trustMu sync.Mutex

func trustFile(dirs home.Dirs) versioned.File {
	return versioned.File{Path: filepath.Join(dirs.Data, "trusted.json"), Version: trustVersion}
}

// readTrust takes a damaged record for an empty one, so that the user is asked again.
func readTrust(dirs home.Dirs) (trustRecord, error) {
	var record trustRecord
	err := trustFile(dirs).Read(&record)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, versioned.ErrDamaged) {
		return trustRecord{}, err
	}
	if err != nil || record.Projects == nil {
		record.Projects = map[string][]api.ProjectCommand{}
	}
	return record, nil
}

func isTrusted(dirs home.Dirs, project string, now []api.ProjectCommand) (bool, error) {
	record, err := readTrust(dirs)
	return err == nil && slices.Equal(record.Projects[project], now), err
}

// Register handles the calls on projects.
func Register(mux *api.Mux, dirs home.Dirs) {
	api.GetProject.Handle(mux, func(_ context.Context, ref api.ProjectRef) (api.Project, error) {
		return describe(dirs, ref)
	})
	api.TrustProject.Handle(mux, func(ctx context.Context, params api.TrustParams) (api.Nothing, error) {
		if rpc.ByAgent(ctx) {
			return api.Nothing{}, api.Errorf(api.CodeRefused, "an agent cannot trust a project's commands; ask the user to run `hailmux trust`")
		}
		return api.Nothing{}, trust(dirs, params)
	})
}

// find returns the main checkout that a folder belongs to, or else the folder.
func find(ref api.ProjectRef) (string, error) {
	dir := home.ExpandTilde(ref.Cwd, os.Getenv("HOME"))
	if !filepath.IsAbs(dir) {
		return "", api.Errorf(api.CodeUsage, "the project's folder %q should start with / or ~/", ref.Cwd)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", api.Errorf(api.CodeUsage, "%s is not a folder; name the project's", dir)
	}
	return git.Project(truepath.Of(dir)), nil
}

func describe(dirs home.Dirs, ref api.ProjectRef) (api.Project, error) {
	project, err := find(ref)
	if err != nil {
		return api.Project{}, err
	}
	options, err := load(project)
	if err != nil {
		return api.Project{}, err
	}
	described := api.Project{File: File(project), Commands: commands(options)}
	described.Trusted, err = isTrusted(dirs, project, described.Commands)
	return described, err
}

func trust(dirs home.Dirs, params api.TrustParams) error {
	project, err := find(params.ProjectRef)
	if err != nil {
		return err
	}
	options, err := load(project)
	if err != nil {
		return err
	}
	if !slices.Equal(commands(options), params.Commands) {
		return api.Errorf(api.CodeRefused, "%s has changed since you looked, so nothing was trusted; try again", File(project))
	}
	trustMu.Lock()
	defer trustMu.Unlock()
	record, err := readTrust(dirs)
	if err != nil {
		return err
	}
	record.Projects[project] = params.Commands
	return trustFile(dirs).Write(record)
}
