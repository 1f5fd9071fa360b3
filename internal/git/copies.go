package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/internal/text/plain"
)

// maxCopies keeps a pattern that is too wide from filling the disk with files.
const maxCopies = 50_000

// copies has the checksum of each file that a worktree was given, by its path.
// The original may have changed by the time that the worktree is removed.
type copies struct {
	Sums map[string]string `json:"sums"`
}

func copiesFile(gitDir string) versioned.File {
	return versioned.File{Path: filepath.Join(gitDir, "hailmux-copies.json"), Version: recordVersion}
}

// readCopies knows of none if it cannot tell, so that the user is asked before they go.
func readCopies(gitDir string) copies {
	var known copies
	if copiesFile(gitDir).Read(&known) != nil || known.Sums == nil {
		return copies{Sums: map[string]string{}}
	}
	return known
}

// copier goes through roots, so that no link leads it out of either checkout.
type copier struct {
	from   *os.Root
	to     *os.Root
	made   copies
	output io.Writer
	copied []string
}

// copyIgnored gives the worktree the main checkout's ignored files that match. It replaces nothing.
func (w Worktree) copyIgnored(ctx context.Context, patterns []string, output io.Writer) (err error) {
	if len(patterns) == 0 {
		return nil
	}
	c := &copier{made: readCopies(w.gitDir), output: output}
	paths, err := c.find(ctx, w.Project(), patterns)
	if err != nil || len(paths) == 0 {
		return err
	}
	if c.from, err = os.OpenRoot(w.Project()); err != nil {
		return err
	}
	defer c.from.Close()
	if c.to, err = os.OpenRoot(w.Path); err != nil {
		return err
	}
	defer c.to.Close()
	if paths, err = c.wanted(ctx, paths); err != nil {
		return err
	}
	err = c.copyAll(ctx, paths)
	if len(c.copied) > 0 {
		fmt.Fprintln(output, "Copied", plain.List(c.copied))
	}
	return errors.Join(err, copiesFile(w.gitDir).Write(c.made))
}

// patternReader runs git where it must read patterns, or refuses to be told that paths are literal.
func patternReader(dir string) runner {
	git := askedReader(dir)
	git.env = agent.UnsetEnv(git.env, "GIT_LITERAL_PATHSPECS")
	return git
}

func (c *copier) find(ctx context.Context, project string, patterns []string) ([]string, error) {
	var paths []string
	for _, pattern := range patterns {
		found, err := patternReader(project).fields(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--",
			":(glob)"+pattern, ":(glob)"+pattern+"/**")
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			c.skip(pattern, "no ignored file in the main checkout matches it")
		}
		if paths = append(paths, found...); len(paths) > maxCopies {
			return nil, fmt.Errorf("with %s they are more than %d; have the set-up command make those", plain.Line(pattern), maxCopies)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (c *copier) skip(path, why string) {
	fmt.Fprintf(c.output, "Not copied: %s, since %s\n", plain.Line(path), why)
}

// wanted leaves out what the worktree has already, and what could be committed from there.
func (c *copier) wanted(ctx context.Context, paths []string) ([]string, error) {
	paths = slices.DeleteFunc(paths, c.isTaken)
	if len(paths) == 0 {
		return nil, nil
	}
	git := patternReader(c.to.Name())
	git.input = "./" + strings.Join(paths, "\x00./") + "\x00" // With the dot, no name is taken for a pattern's magic.
	ignored, err := git.fields(ctx, "check-ignore", "-z", "--stdin")
	if err != nil && !errors.Is(err, errNo) {
		return nil, err
	}
	isIgnored := map[string]bool{}
	for _, path := range ignored {
		isIgnored[strings.TrimPrefix(path, "./")] = true
	}
	var wanted []string
	for _, path := range paths {
		if isIgnored[path] {
			wanted = append(wanted, path)
		} else {
			c.skip(path, "this branch does not ignore it")
		}
	}
	return wanted, nil
}

// isTaken reports whether the worktree has something at a path, or no plain folder above it.
func (c *copier) isTaken(path string) bool {
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if info, err := c.to.Lstat(dir); err == nil && !info.IsDir() {
			c.skip(path, "this branch has a file or a link in place of its folder")
			return true
		}
	}
	_, err := c.to.Lstat(path)
	if _, isCopied := c.made.Sums[path]; err == nil && !isCopied {
		c.skip(path, "the worktree has its own")
	}
	return err == nil
}

func (c *copier) copyAll(ctx context.Context, paths []string) error {
	var links []string
	for _, path := range paths {
		info, err := c.from.Lstat(path)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, fs.ErrNotExist): // It has gone meanwhile.
		case err != nil:
			return err
		case info.Mode()&fs.ModeSymlink != 0:
			links = append(links, path)
		case !info.Mode().IsRegular():
			c.skip(path, "it is no plain file")
		default:
			if err := c.copyFile(path, info.Mode().Perm()); err != nil {
				return err
			}
		}
	}
	return c.copyLinks(links) // Only now is all there that they can lead to.
}

// makeFolder makes a folder and those above it, no more open to others than the originals.
func (c *copier) makeFolder(dir string) error {
	if _, err := c.to.Lstat(dir); err == nil {
		return nil
	}
	if err := c.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	original, err := c.from.Stat(dir)
	if err != nil {
		return err
	}
	return c.to.Mkdir(dir, original.Mode().Perm()|0o700)
}

// copyFile names the copy last, so that the next try cannot take half of one for the worktree's own.
func (c *copier) copyFile(path string, mode fs.FileMode) error {
	original, err := c.from.Open(path)
	if err != nil {
		return err
	}
	defer original.Close()
	if err := c.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(path), ".hailmux-copying")
	_ = c.to.Remove(partial) // A crash may have left it.
	duplicate, err := c.to.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(duplicate, sum), original)
	if err := errors.Join(err, duplicate.Close()); err != nil {
		return errors.Join(err, c.to.Remove(partial))
	}
	c.made.Sums[path] = hex.EncodeToString(sum.Sum(nil))
	c.copied = append(c.copied, path)
	return c.to.Rename(partial, path)
}

// copyLinks goes round for as long as it makes any, since one link may lead to another.
func (c *copier) copyLinks(paths []string) error {
	var left []string
	for _, path := range paths {
		isMade, err := c.copyLink(path)
		if err != nil {
			return err
		}
		if !isMade {
			left = append(left, path)
		}
	}
	if len(left) < len(paths) {
		return c.copyLinks(left)
	}
	for _, path := range left {
		c.skip(path, "it is a link to something that is not in the worktree")
	}
	return nil
}

// copyLink makes the same link, if that leads to something in the worktree.
func (c *copier) copyLink(path string) (isMade bool, err error) {
	target, err := c.from.Readlink(path)
	if err != nil {
		return false, err
	}
	if err := c.makeFolder(filepath.Dir(path)); err != nil {
		return false, err
	}
	// Join would hide where a ".." leads after a link.
	if _, err := c.to.Stat(filepath.Dir(path) + "/" + target); err != nil || filepath.IsAbs(target) {
		return false, nil //nolint:nilerr // That is no failure.
	}
	c.made.Sums[path] = ""
	c.copied = append(c.copied, path)
	return true, c.to.Symlink(target, path)
}

// isAsGiven reports whether a file is still the copy that the worktree was given.
func (c copies) isAsGiven(relative, path string) bool {
	given, isCopy := c.Sums[relative]
	if !isCopy {
		return false
	}
	sum, err := checksum(path)
	return err == nil && hex.EncodeToString(sum) == given
}
