package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// filteredFiles returns the tracked files that go through one of the repository's own content
// filters. Only that program could tell how they differ, and reading runs none.
func filteredFiles(ctx context.Context, git runner) (map[string]bool, error) {
	git.env = agent.UnsetEnv(git.env, "GIT_LITERAL_PATHSPECS")
	var patterns []string
	for _, key := range git.filters {
		name := strings.TrimPrefix(key[:strings.LastIndexByte(key, '.')], "filter.")
		if plainName().MatchString(name) {
			patterns = append(patterns, ":(attr:filter="+name+")")
		}
	}
	filtered := map[string]bool{}
	if len(patterns) == 0 {
		return filtered, nil
	}
	paths, err := git.fields(ctx, append([]string{"ls-files", "-z", "--"}, patterns...)...)
	for _, path := range paths {
		filtered[path] = true
	}
	return filtered, err
}

// plainName matches what a pathspec can hold as an attribute's value.
var plainName = lazy.Regexp(`^[\w-]+$`)

// indexEntry matches what `ls-files -z --stage --debug` says of a file: its id, path, time and size.
var indexEntry = lazy.Regexp(`(\w+) 0\t([^\x00]+)\x00.*\n  mtime: (\d+:\d+)\n.*\n.*\n  size: (\d+)`)

// withoutUnchangedFiltered leaves out the filtered files that are just as git wrote them. Git reads a
// file again if it is no older than the index, and without its filter it then seems to differ.
func (c comparison) withoutUnchangedFiltered(ctx context.Context, files []api.ChangedFile) ([]api.ChangedFile, error) {
	if !slices.ContainsFunc(files, mayBeUnchanged) {
		return files, nil
	}
	filtered, err := filteredFiles(ctx, c.runner)
	if err != nil || !slices.ContainsFunc(files, func(f api.ChangedFile) bool { return filtered[f.Path] }) {
		return files, err
	}
	index, err := c.output(ctx, "ls-files", "-z", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	asWritten := map[string]string{}
	for _, entry := range indexEntry().FindAllStringSubmatch(index, -1) {
		if path := entry[2]; filtered[path] {
			asWritten[path] = fmt.Sprintln(entry[1], entry[3], entry[4])
		}
	}
	return slices.DeleteFunc(files, func(f api.ChangedFile) bool {
		info, err := os.Lstat(filepath.Join(c.Top, f.Path))
		if err != nil || !mayBeUnchanged(f) {
			return false
		}
		written := fmt.Sprintf("%d:%d", info.ModTime().Unix(), info.ModTime().Nanosecond())
		return asWritten[f.Path] == fmt.Sprintln(f.Before.ID, written, info.Size())
	}), nil
}
