package timeline

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/git"
)

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %s", args, out)
	}
	return string(out)
}

func (b *bench) hasNoPast(id, why string) {
	b.t.Helper()
	if _, err := b.set.Before(b.t.Context(), "p1", id); err == nil || !strings.Contains(err.Error(), why) {
		b.t.Errorf("the files before %s gave %v, want %q", id, err, why)
	}
}

func TestANewWorktreeGetsTheCommitAndTheFilesOfATurnsStart(t *testing.T) {
	b := newBench(t)
	b.turn("t1", "edited", "committed")
	for _, name := range []string{"same", "removed", "folder"} {
		b.write(name, "committed")
	}
	b.write(".gitignore", "ignored\n")
	runGit(t, b.top, "add", ".")
	runGit(t, b.top, "commit", "-qm", "first")
	b.write("edited", "early")
	b.write("ignored", "secret")
	equal(t, os.Remove(filepath.Join(b.top, "removed")), nil)
	equal(t, os.Remove(filepath.Join(b.top, "folder")), nil)
	equal(t, os.Mkdir(filepath.Join(b.top, "folder"), 0o700), nil)
	b.write("folder/new", "early")
	equal(t, os.Symlink("same", filepath.Join(b.top, "link")), nil)
	runGit(t, b.top, "init", "-q", "inner")
	b.write("inner/file", "its own")
	b.turn("t2", "edited", "late")
	runGit(t, b.top, "commit", "-qam", "second")
	status := runGit(t, b.top, "status", "--short")
	b.restart()

	past, err := b.set.Before(t.Context(), "p1", "t2")
	equal(t, err, nil)
	equal(t, past.Uncopied, []string{"inner/"})
	spec := git.WorktreeSpec{From: b.top, Branch: "again", Parent: t.TempDir(), Past: &past.Past}
	added, err := git.AddWorktree(t.Context(), spec)
	equal(t, err, nil)
	equal(t, runGit(t, added.Path, "grep", "-l", "early", "--", "edited"), "edited\n")
	equal(t, runGit(t, added.Path, "log", "--format=%s"), "first\n")
	equal(t, runGit(t, added.Path, "status", "--short", "--ignored", "-uall"), " M edited\n D folder\n D removed\n?? folder/new\n?? link\n")
	private, err := os.Stat(filepath.Join(added.Path, "folder/new"))
	equal(t, err, nil)
	equal(t, private.Mode(), 0o600)
	equal(t, runGit(t, b.top, "status", "--short"), status)

	_, err = git.AddWorktree(t.Context(), spec)
	equal(t, err != nil && strings.Contains(err.Error(), "exists already"), true)
	b.hasNoPast("t1", "no commit yet")
	b.hasNoPast("t9", "has expired")
	began := time.Now()
	b.write("edited", "by the turn")
	b.Begin("p1", "t3", began)
	b.hasNoPast("t3", "came late")
}
