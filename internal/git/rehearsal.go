package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/hailmux/hailmux/internal/agent"
)

// rehearsal is an empty repository that borrows another's objects and attributes, and nothing else.
// What a merge writes stays in it, and it has no config to name a merge driver, a filter or a remote.
type rehearsal struct {
	runner
	gitDir string
}

// openRehearsal needs a commit of the repository, whose length tells the kind of hash.
func (p Place) openRehearsal(commit string) (rehearsal, error) {
	gitDir, err := os.MkdirTemp("", "hailmux-merge-")
	if err != nil {
		return rehearsal{}, err
	}
	const sha1Length = 40
	config := ""
	if len(commit) > sha1Length {
		config = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	in := func(name string) string { return filepath.Join(gitDir, name) }
	err = errors.Join(
		os.Mkdir(in("refs"), 0o700),
		os.MkdirAll(in("objects/info"), 0o700),
		os.WriteFile(in("HEAD"), []byte("ref: refs/heads/none\n"), 0o600),
		os.WriteFile(in("config"), []byte(config), 0o600),
		os.WriteFile(in("objects/info/alternates"), []byte(filepath.Join(p.commonDir, "objects")+"\n"), 0o600),
		os.Symlink(filepath.Join(p.commonDir, "info"), in("info")),
		os.Symlink(filepath.Join(p.commonDir, "shallow"), in("shallow")),
	)
	r := rehearsal{runner: writer(p.Top, nil), gitDir: gitDir}
	if err != nil {
		r.close()
		return rehearsal{}, err
	}
	r.env = append(agent.UnsetEnv(r.env, "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"),
		"GIT_DIR="+gitDir, "GIT_WORK_TREE="+p.Top, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=hailmux", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=hailmux", "GIT_COMMITTER_EMAIL=")
	return r, nil
}

func (r rehearsal) close() { _ = os.RemoveAll(r.gitDir) }

// differing lists the files that differ between two commits, sorted.
func (r rehearsal) differing(ctx context.Context, from, to string) ([]string, error) {
	paths, err := r.fields(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
	slices.Sort(paths)
	return paths, err
}

// merge returns the tree that merging two commits gives, and the files that conflict. It needs git 2.38.
func (r rehearsal) merge(ctx context.Context, ours, theirs string) (tree string, conflicts []string, err error) {
	fields, err := r.fields(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs)
	// Git prints a tree whenever it has merged, and fails after that if there is a conflict.
	switch {
	case len(fields) > 1 && ctx.Err() == nil, len(fields) == 1 && err == nil:
		return fields[0], fields[1:], nil
	case err == nil:
		err = errors.New("git merge-tree gave no tree")
	}
	return "", nil, err
}
