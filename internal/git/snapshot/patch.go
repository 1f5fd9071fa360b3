package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
)

// A patch is for reading on a screen, so it is cut to these.
const (
	maxPatchLines = 50000
	maxPatchBytes = 8 << 20
	maxLineBytes  = 2000
)

// Patch returns the lines that differ between a file's two versions: the first
// so many, or with a limit of 0 all that a patch may have.
func (s *Store) Patch(ctx context.Context, file api.ChangedFile, limit int) (api.Patch, error) {
	if file.Before.Mode == modeSubmodule || file.After.Mode == modeSubmodule {
		return submodulePatch(file), nil
	}
	if isNotHeld(file.After) {
		return api.Patch{}, nil
	}
	if err := checkVersions(file); err != nil {
		return api.Patch{}, err
	}
	if limit <= 0 || limit > maxPatchLines {
		limit = maxPatchLines
	}
	// Git converts few files, so the diff begins before that is known of this one.
	var text string
	var unconverted errgroup.Group
	unconverted.Go(func() (err error) {
		text, err = s.diff(ctx, file.Before.ID, file.After.ID, limit)
		return err
	})
	after, err := s.comparable(ctx, file)
	if err := cmp.Or(err, unconverted.Wait()); err != nil {
		return api.Patch{}, err
	}
	if after != file.After.ID {
		text, err = s.diff(ctx, file.Before.ID, after, limit)
	}
	return readPatch(text, limit), err
}

// checkVersions keeps what a caller sent from reaching git as anything but an id.
func checkVersions(file api.ChangedFile) error {
	for _, id := range []string{file.Before.ID, file.After.ID} {
		if id != "" && !isObjectID(id) {
			return api.Errorf(api.CodeUsage, "%q is no version of %s; give the file as it was listed", id, file.Path)
		}
	}
	return nil
}

func isNotHeld(version api.FileVersion) bool { return version.Mode == "" && version.ID != "" }

func submodulePatch(file api.ChangedFile) api.Patch {
	patch := api.Patch{Lines: []api.PatchLine{{Kind: "@", Number: 1}}}
	if file.Before.ID != "" {
		addLine(&patch, "-", 1, "Subproject commit "+file.Before.ID)
	}
	if file.After.ID != "" {
		addLine(&patch, "+", 1, "Subproject commit "+file.After.ID)
	}
	return patch
}

// comparable returns the id of what to hold against a file's earlier version. Against
// a commit, that is the later one with its line ends as git would commit them.
func (s *Store) comparable(ctx context.Context, file api.ChangedFile) (string, error) {
	if !file.Before.Committed || !isRegular(file.After.Mode) {
		return file.After.ID, nil
	}
	after, err := s.content(ctx, file.After.ID)
	if err != nil {
		return "", err
	}
	if !strings.Contains(after, "\r\n") {
		if isConverted, err := s.hasAttribute(ctx, file.Path, "working-tree-encoding", "ident"); !isConverted {
			return file.After.ID, err
		}
	}
	if isFiltered, err := s.hasAttribute(ctx, file.Path, "filter"); isFiltered || err != nil {
		return file.After.ID, err
	}
	before, err := s.content(ctx, file.Before.ID)
	if strings.Contains(before, "\r\n") || err != nil { // Git leaves such a file's line ends alone.
		return file.After.ID, err
	}
	user := git.Unfiltered(ctx, s.top).Env("GIT_OBJECT_DIRECTORY=" + s.path("objects")).Config("core.safecrlf=false")
	return user.Input(after).Line(ctx, "hash-object", "-w", "--stdin", "--path="+file.Path)
}

// hasAttribute reports whether the user's repository gives a path any of those attributes.
func (s *Store) hasAttribute(ctx context.Context, path string, names ...string) (bool, error) {
	args := append([]string{"check-attr", "-z", "--stdin"}, names...)
	fields, err := git.In(s.top).Input(path+"\x00").Fields(ctx, args...)
	for i := 2; i < len(fields); i += 3 { // PATH NAME VALUE
		if fields[i] != "unspecified" && fields[i] != "unset" {
			return true, err
		}
	}
	return false, err
}

// diff compares two files by their ids, of which either may be "". It stops soon after a patch of limit lines.
func (s *Store) diff(ctx context.Context, before, after string, limit int) (string, error) {
	const spareLines = 10 // for the header, the notes on a missing newline, and a sign that more follows
	args := []string{"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--unified=3"}
	for _, id := range []string{before, after} {
		if id == "" {
			var err error
			if id, err = s.put(ctx, ""); err != nil {
				return "", err
			}
		}
		args = append(args, id)
	}
	text, err := s.reading().Head(ctx, limit+spareLines, maxPatchBytes, args...)
	return text, unreadable(ctx, err)
}

// hunk is where one lies in the earlier and in the later file.
type hunk struct {
	before  span
	after   span
	heading string
}

// span is some lines of a file, from start up to end, counted from 0.
type span struct{ start, end int }

// readHunk reads "@@ -FIRST,COUNT +FIRST,COUNT @@ HEADING".
func readHunk(line string) hunk {
	ranges, heading, _ := strings.Cut(strings.TrimPrefix(line, "@@ -"), " @@")
	before, after, _ := strings.Cut(ranges, " +")
	return hunk{before: readSpan(before), after: readSpan(after), heading: strings.TrimSpace(heading)}
}

func readSpan(text string) span {
	var first int
	count := 1
	_, _ = fmt.Sscanf(text, "%d,%d", &first, &count) // A count of 1 is left out.
	if count == 0 {
		return span{first, first}
	}
	return span{first - 1, first - 1 + count}
}

// readPatch numbers the lines of one file's patch, up to a limit.
func readPatch(text string, limit int) api.Patch {
	patch := api.Patch{Cut: len(text) > maxPatchBytes}
	var oldLine, newLine int
	for line := range strings.Lines(text[:min(len(text), maxPatchBytes)]) {
		kind := line[:1]
		switch {
		case kind == "@":
			h := readHunk(line)
			oldLine = h.before.start + 1
			newLine = h.after.start + 1
			addLine(&patch, kind, newLine, h.heading)
		case len(patch.Lines) == 0: // This is the header.
		case kind == "+":
			addLine(&patch, kind, newLine, line[1:])
			newLine++
		case kind == "-":
			addLine(&patch, kind, oldLine, line[1:])
			oldLine++
		case kind == " ":
			addLine(&patch, kind, newLine, line[1:])
			oldLine++
			newLine++
		}
		if len(patch.Lines) > limit {
			return api.Patch{Lines: patch.Lines[:limit], Cut: true}
		}
	}
	return patch
}

func addLine(p *api.Patch, kind string, number int, text string) {
	text = strings.TrimRight(text, "\r\n")
	p.Lines = append(p.Lines, api.PatchLine{Kind: kind, Number: number, Text: text[:min(len(text), maxLineBytes)], Cut: len(text) > maxLineBytes})
}
