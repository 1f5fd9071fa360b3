package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestEditKeepsALinkAndAMode(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	_ = os.Symlink("target", link)
	if err := Edit(link, []byte("through a dangling link")); err != nil {
		t.Fatal(err)
	}
	_ = os.Chmod(target, 0o640)
	if err := Edit(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if to, _ := os.Readlink(link); to != "target" || string(content) != "new" || info.Mode() != 0o640 {
		t.Errorf("the link leads to %q, which holds %q with mode %v", to, content, info.Mode())
	}
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	_ = Write(path, []byte("old"))
	full := errors.New("disk full")
	err := Stream(path, 0o600, func(w io.Writer) error { w.Write([]byte("half")); return full })
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, full) || string(content) != "old" || len(left) != 1 {
		t.Errorf("got %v, %q and %d files", err, content, len(left))
	}
}

func TestAnUnsyncedWriteLeavesOnlyTheNewFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := errors.Join(WriteUnsynced(path, []byte("old")), WriteUnsynced(path, []byte("n"), []byte("ew")))
	content, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(content) != "new" || len(left) != 1 {
		t.Errorf("got %v, %q and %d files", err, content, len(left))
	}
}
