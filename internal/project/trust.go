package project

import (
	"context"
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

// trustRecord has the commands that were last trusted, by [trustKey].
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
	record, err := readOrEmpty[trustRecord](trustFile(dirs))
	if record.Projects == nil {
		record.Projects = map[string][]api.ProjectCommand{}
	}
	return record, err
}

// trustKey is the project's main checkout for its hailmux.toml, and the path of any other file.
func trustKey(file string) string {
	if project := filepath.Dir(file); file == File(project) {
		return project
	}
	return file
}

// isTrusted reports whether each of these is as the user saw it. A change to another does not count.
func isTrusted(dirs home.Dirs, file string, now []api.ProjectCommand) (bool, error) {
	if len(now) == 0 {
		return true, nil
	}
	record, err := readTrust(dirs)
	isNew := func(command api.ProjectCommand) bool {
		return !slices.Contains(record.Projects[trustKey(file)], command)
	}
	return err == nil && !slices.ContainsFunc(now, isNew), err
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

// find returns the file that ref names, or else that of the main checkout which its folder belongs to.
func find(ref api.ProjectRef) (string, error) {
	dir := home.ExpandTilde(ref.Cwd, os.Getenv("HOME"))
	if !filepath.IsAbs(dir) {
		return "", api.Errorf(api.CodeUsage, "the project's folder %q should start with / or ~/", ref.Cwd)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", api.Errorf(api.CodeUsage, "%s is not a folder; name the project's", dir)
	}
	dir = truepath.Of(dir)
	if ref.File == "" {
		return File(git.Project(dir)), nil
	}
	if ref.File != filepath.Base(ref.File) {
		return "", api.Errorf(api.CodeUsage, "%q should be only the name of a file in %s", ref.File, dir)
	}
	file := filepath.Join(dir, ref.File)
	if place, ok := git.Locate(truepath.Of(file)); ok && place.IsLinked() {
		return "", api.Errorf(api.CodeRefused, "%s is in a worktree, where an agent can change it; name the one in %s", file, place.Project)
	}
	return file, nil
}

func describe(dirs home.Dirs, ref api.ProjectRef) (api.Project, error) {
	options, err := Read(ref)
	if err != nil {
		return api.Project{}, err
	}
	described := api.Project{File: options.File, Commands: commands(options)}
	described.Trusted, err = isTrusted(dirs, options.File, described.Commands)
	return described, err
}

func trust(dirs home.Dirs, params api.TrustParams) error {
	options, err := Read(params.ProjectRef)
	if err != nil {
		return err
	}
	if !slices.Equal(commands(options), params.Commands) {
		return api.Errorf(api.CodeRefused, "%s has changed since you looked, so nothing was trusted; try again", options.File)
	}
	trustMu.Lock()
	defer trustMu.Unlock()
	record, err := readTrust(dirs)
	if err != nil {
		return err
	}
	record.Projects[trustKey(options.File)] = params.Commands
	return trustFile(dirs).Write(record)
}
