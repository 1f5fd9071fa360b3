package run

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

// place is where a run was asked to work. Its host and project own the run's keys.
type place struct {
	host string
	// project is a repository's main folder, which its subfolders and worktrees share.
	project string
	// checkout is the main folder or the worktree that holds folder.
	checkout string
	folder   string
}

// placeOf returns the place of a spec's folder, which defaults to the current one.
func placeOf(spec api.Spec) (place, error) {
	if spec.Host != "" {
		// A host's repositories cannot be seen from here, so each folder there is a project.
		folder := path.Clean(spec.Cwd)
		if folder == "~" {
			folder = "."
		}
		folder = strings.TrimPrefix(folder, "~/")
		return place{host: spec.Host, project: folder, checkout: folder, folder: folder}, nil
	}
	folder, err := filepath.Abs(spec.Cwd)
	if err != nil {
		return place{}, err
	}
	return localPlace(folder), nil
}

func localPlace(folder string) place {
	folder = truepath.Of(folder)
	repository, found := git.Locate(folder)
	// A repository of dotfiles does not make one project of all that is in the home folder.
	if !found || repository.Top == truepath.Of(os.Getenv("HOME")) {
		return place{project: folder, checkout: folder, folder: folder}
	}
	return place{project: truepath.Of(repository.Project), checkout: repository.Top, folder: folder}
}

// ownership says whose a session is.
type ownership int

const (
	ownerUnknown ownership = iota
	thisProject
	otherProject
)

// ownerOf tells from a session's folder whether it belongs to a place's project.
func (r *runner) ownerOf(ctx context.Context, session api.SessionRef, here place) ownership {
	if session.Host != here.host {
		return otherProject
	}
	folder := r.sessionFolder(ctx, session)
	if folder == "" {
		return ownerUnknown
	}
	if here.host != "" {
		return ownerOnHost(folder, here.project)
	}
	if localPlace(folder).project == here.project {
		return thisProject
	}
	if _, err := os.Stat(folder); err != nil {
		return ownerUnknown // It may have been a worktree of this project.
	}
	return otherProject
}

// ownerOnHost compares a folder there with a project, which may be given from the home folder there.
func ownerOnHost(folder, project string) ownership {
	switch {
	case project == ".":
		return ownerUnknown
	case folder == project, strings.HasSuffix(folder, "/"+project):
		return thisProject
	}
	return otherProject
}

// sessionFolder returns the folder that a session ran in, or "" if that cannot be found out.
func (r *runner) sessionFolder(ctx context.Context, session api.SessionRef) string {
	if session.ID == "" {
		return ""
	}
	params := api.ExcerptParams{SessionRef: session, Window: api.Window{At: api.PositionStart, After: 1}}
	var excerpt api.Excerpt
	if session.Host == "" {
		excerpt, _ = r.history.Read(ctx, params)
	} else if err := r.startServer(ctx); err == nil {
		excerpt, _ = api.HistoryRead.Call(ctx, r.server, params)
	}
	return string(excerpt.Session.Cwd)
}
