package store

import (
	"os"
	"testing"
)

func TestADocumentThatCannotBeReadNowIsNotSetAside(t *testing.T) {
	s := New(t.TempDir(), func(error) {})
	path := s.path("p1", suffix)
	// A link to itself fails as a disk does, with an error of the system's, and for root too.
	if err := os.Symlink(path, path); err != nil {
		t.Fatal(err)
	}
	if _, err := Load[Pane](s, "p1", PaneVersion); err == nil {
		t.Error("it loaded as missing")
	}
	if _, err := os.Lstat(path); err != nil {
		t.Error(err)
	}
}
