package landing

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "hailmux-landing-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	path := os.Getenv("PATH")
	os.Clearenv()
	for name, value := range map[string]string{"PATH": path, "HOME": dir, home.EnvHome: dir, "GIT_CONFIG_NOSYSTEM": "1"} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// repo is a main checkout and a worktree on the branch "work". It is its own [Guard].
type repo struct {
	*Checkout
	t     testing.TB
	root  string // $ROOT in scripts; the main checkout is $MAIN, and the worktree $WORK
	check string // a script
}

func newRepo(t *testing.T) *repo {
	t.Parallel()
	return newRepoWith(t, "work", "")
}

func newRepoWith(t testing.TB, branch, setup string) *repo {
	r := &repo{t: t, Checkout: &Checkout{}}
	r.root = r.sh(t.TempDir(), "pwd -P")
	r.sh(r.root, `git init -qb main main; cd main; git config user.name Dev; git config user.email dev@example.com
		mkdir -p .git/hooks; seq 10 > a; seq 10 > b; seq 10 > c; echo '*.log' > .gitignore
		`+setup+`
		git add .; git commit -qm first`)
	worktree, err := git.AddWorktree(t.Context(), git.WorktreeSpec{From: r.root + "/main", Branch: branch, Parent: r.root + "/trees"})
	r.must(err)
	r.Checkout, err = Open(worktree.Path, os.Environ())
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
	return r.inMain(`git for-each-ref; for top in "$MAIN" "$WORK"; do cd "$top"
		git rev-parse HEAD; git ls-files -s; git status --porcelain --ignored
		find . -name .git -prune -o -type f -exec cksum {} + | sort
		ls "$(git rev-parse --git-dir)" | grep -E '^MERGE_HEAD|rebase|lock|hailmux-s' || true
	done`)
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
