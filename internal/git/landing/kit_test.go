package landing

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/git/internal/gittest"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// repo is a main checkout and a worktree on the branch "work". It is its own [Guard].
type repo struct {
	*Checkout
	t     testing.TB
	root  string // $ROOT in scripts; the main checkout is $MAIN, and the worktree $WORK
	check string // a script
}

var template gittest.Template

func newRepo(t *testing.T) *repo {
	t.Parallel()
	root := template.Copy(t, func(dir string) { makeRepo(t, dir, "work", "") })
	r := openRepo(t, root, root+"/trees/main/work")
	r.inWork(`git update-index --refresh; git -C "$MAIN" update-index --refresh`)
	return r
}

func newRepoWith(t testing.TB, branch, setup string) *repo {
	root := truepath.Of(t.TempDir())
	return openRepo(t, root, makeRepo(t, root, branch, setup))
}

// makeRepo returns the worktree's folder.
func makeRepo(t testing.TB, root, branch, setup string) string {
	gittest.Sh(t, root, `ROOT=$(pwd -P); git init -qb main main; cd main
		seq 10 | tee a b > c; echo '*.log' > .gitignore
		`+setup+`
		git add .; git commit -qm first`)
	worktree, err := git.AddWorktree(t.Context(), git.WorktreeSpec{From: root + "/main", Branch: branch, Parent: root + "/trees"})
	if err != nil {
		t.Fatal(err)
	}
	return worktree.Path
}

func openRepo(t testing.TB, root, top string) *repo {
	files, err := Open(top, os.Environ())
	r := &repo{Checkout: files, t: t, root: root}
	r.must(err)
	return r
}

func (r *repo) command(dir, script string) *exec.Cmd {
	const helpers = `edit() { sed "$2s/.*/$3/" "$1" > "$1.new"; mv "$1.new" "$1"; }
		save() { git add -A; git commit -qm "${1:-more}"; }
		hook() { printf '#!/bin/sh\n%s\n' "$2" > "$MAIN/.git/hooks/$1"; chmod +x "$MAIN/.git/hooks/$1"; }
		`
	cmd := exec.Command("sh", "-ec", helpers+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "ROOT="+r.root, "MAIN="+r.root+"/main", "WORK="+r.top)
	return cmd
}

func (r *repo) sh(dir, script string) string {
	r.t.Helper()
	out, err := r.command(dir, script).CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) inMain(script string) string { r.t.Helper(); return r.sh(r.root+"/main", script) }
func (r *repo) inWork(script string) string { r.t.Helper(); return r.sh(r.top, script) }

func (r *repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) equal(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

// diverge gives both branches a commit, in different files.
func (r *repo) diverge() {
	r.inWork("edit a 1 work; save 'Change a'")
	r.inMain("edit b 1 main; save 'Change b'")
}

// state is the refs, and each checkout's index, files and unfinished commands.
func (r *repo) state() string {
	state := r.inMain(`git for-each-ref; for top in "$MAIN" "$WORK"; do cd "$top"
		git status --porcelain=v2 --branch --ignored
	done`)
	halfDone := regexp.MustCompile(`^MERGE_HEAD|rebase|lock|hailmux-s`)
	for _, gitDir := range []string{r.commonDir, r.gitDir} {
		entries, err := os.ReadDir(gitDir)
		r.must(err)
		for _, entry := range entries {
			if halfDone.MatchString(entry.Name()) {
				state += "\n" + filepath.Join(gitDir, entry.Name())
			}
		}
	}
	return state + r.files(r.root+"/main") + r.files(r.top)
}

// files names each regular file of a checkout, with its content.
func (r *repo) files(top string) (listed string) {
	r.must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Type().IsRegular():
			content, err := os.ReadFile(path)
			listed += fmt.Sprintf("\n%s %q", path, content)
			return err
		}
		return nil
	}))
	return listed
}

// refuses requires an error with that code and text, and that nothing has changed.
func (r *repo) refuses(code, text string, try func() error) {
	r.t.Helper()
	before := r.state()
	if err := try(); api.CodeOf(err) != code || !strings.Contains(err.Error(), text) {
		r.t.Fatalf("got %v (%s), want %q (%s)", err, api.CodeOf(err), text, code)
	}
	r.equal(r.state(), before)
}

func (r *repo) merging(spec MergeSpec) func() error {
	spec.Guard = r
	return func() error {
		_, err := r.Merge(r.t.Context(), spec)
		return err
	}
}

func (r *repo) syncing() error {
	_, err := r.Sync(r.t.Context(), false)
	return err
}

func (r *repo) committing() error {
	_, err := r.Commit(r.t.Context(), "Some work")
	return err
}

// await returns once a file is in $ROOT.
func (r *repo) await(name string) {
	for deadline := time.Now().Add(time.Minute); !truepath.Exists(r.root+"/"+name) && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

func (r *repo) Check(context.Context) error {
	if out, err := r.command(r.top, r.check).CombinedOutput(); err != nil {
		return api.Errorf(api.CodeCheckFailed, "the check failed: %s", out)
	}
	return nil
}

func (r *repo) AtRest() error { return nil }

func (r *repo) InBase(_ context.Context, _ string, change func() error) error { return change() }
