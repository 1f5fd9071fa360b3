package snapshot

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
)

// PlanHunk plans to put back one hunk of a file's [Store.Patch], counted from 0.
// It keeps what has changed in the file since, such as the revert of another hunk.
func (s *Store) PlanHunk(ctx context.Context, file api.ChangedFile, number int) (*Plan, error) {
	path := file.Path
	isInGit := slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return strings.EqualFold(name, ".git") })
	if !filepath.IsLocal(path) || filepath.Clean(path) != path || isInGit {
		return nil, api.Errorf(api.CodeUsage, "%q is no file of the checkout; give the file as it was listed", path)
	}
	if isNotHeld(file.After) || file.Before.Mode == modeSubmodule || file.After.Mode == modeSubmodule {
		return nil, api.Errorf(api.CodeRefused, "%s has no lines that hailmux can put back", path)
	}
	now, err := s.readPresent(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	reverted, err := s.withoutHunk(ctx, file, number)
	if err != nil {
		return nil, err
	}
	current := now.versions[path]
	version, ok, err := s.merge(ctx, file.After, current, reverted)
	if err != nil {
		return nil, err
	}
	if !ok {
		return nil, errConflict(path)
	}
	if isRegular(version.Mode) && isRegular(current.Mode) {
		version.Mode = current.Mode
	}
	if version == current {
		return s.plan(ctx, now, nil, s.last)
	}
	plan, err := s.plan(ctx, now, map[string]api.FileVersion{path: version}, s.last)
	if err == nil && current.ID != file.After.ID {
		plan.Merged = []string{path}
	}
	return plan, err
}

// withoutHunk stores a file's later version with one hunk as it was before.
func (s *Store) withoutHunk(ctx context.Context, file api.ChangedFile, number int) (api.FileVersion, error) {
	if file.Before.Committed {
		isConverted, err := s.hasAttribute(ctx, file.Path, "filter", "working-tree-encoding", "ident")
		if err != nil {
			return api.FileVersion{}, err
		}
		if isConverted {
			return api.FileVersion{}, api.Errorf(api.CodeRefused, "git converts %s when it commits it, so revert this in a turn's changes", file.Path)
		}
	}
	if err := checkVersions(file); err != nil {
		return api.FileVersion{}, err
	}
	compared, err := s.comparable(ctx, file)
	if err != nil {
		return api.FileVersion{}, err
	}
	h, err := s.findHunk(ctx, file, compared, number)
	if err != nil {
		return api.FileVersion{}, err
	}
	if !isRegular(file.Before.Mode) || !isRegular(file.After.Mode) { // The hunk is all of the file.
		return api.FileVersion{Mode: file.Before.Mode, ID: file.Before.ID}, nil
	}
	before, err := s.content(ctx, file.Before.ID)
	if err != nil {
		return api.FileVersion{}, err
	}
	after, err := s.content(ctx, file.After.ID)
	if err != nil {
		return api.FileVersion{}, err
	}
	if compared != file.After.ID { // The commit has other line ends than the file.
		before = strings.ReplaceAll(before, "\n", "\r\n")
	}
	earlier := slices.Collect(strings.Lines(before))[h.before.start:h.before.end]
	lines := slices.Replace(slices.Collect(strings.Lines(after)), h.after.start, h.after.end, earlier...)
	id, err := s.put(ctx, strings.Join(lines, ""))
	return api.FileVersion{Mode: file.After.Mode, ID: id}, err
}

func (s *Store) findHunk(ctx context.Context, file api.ChangedFile, compared string, number int) (hunk, error) {
	text, err := s.diff(ctx, file.Before.ID, compared, maxPatchLines)
	if err != nil {
		return hunk{}, err
	}
	count := 0
	for line := range strings.Lines(text) {
		if line[0] != '@' || !strings.HasSuffix(line, "\n") { // The last line may be cut short.
			continue
		}
		if count == number {
			return readHunk(line), nil
		}
		count++
	}
	return hunk{}, api.Errorf(api.CodeUsage, "%s has no hunk %d; it has %d, counted from 0", file.Path, number, count)
}
