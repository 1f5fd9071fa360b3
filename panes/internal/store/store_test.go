package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestADocumentThatCannotBeReadNowIsNotSetAside(t *testing.T) {
	s := New(t.TempDir(), func(error) {})
	path := s.path("p1", suffix)
	// A link to itself fails as a disk does, with an error of the system's, and for root too.
	if err := os.Symlink(path, path); err != nil {
		t.Fatal(err)
	}
	if _, err := Load[Pane](s, "p1", Version); err == nil {
		t.Error("it loaded as missing")
	}
	if _, err := os.Lstat(path); err != nil {
		t.Error(err)
	}
}

// manyClosed is a full list of closed panes, of which the oldest has a number.
func manyClosed(oldest int) (closed []Pane) {
	for n := oldest; n < oldest+100; n++ {
		closed = append(closed, Pane{Name: fmt.Sprintf("(pane %d)", n), Launch: Launch{Cwd: strings.Repeat("/folder", 100)}})
	}
	return closed
}

// writeClosed stores both copies of such a list, and returns them.
func writeClosed(t *testing.T, s *Store, version, oldest int) [2][]byte {
	if err := s.Write(ClosedName, version, manyClosed(oldest)); err != nil {
		t.Fatal(err)
	}
	s.Sync()
	return closedCopies(s)
}

func closedCopies(s *Store) (both [2][]byte) {
	for i, ending := range []string{suffix, goodSuffix} {
		both[i], _ = os.ReadFile(s.path(ClosedName, ending))
	}
	return both
}

func TestOneMoreClosedPaneIsAppendedToBothCopies(t *testing.T) {
	s := New(t.TempDir(), func(error) {})
	before := writeClosed(t, s, Version, 0)
	for i, after := range writeClosed(t, s, Version, 1) {
		if added, isKept := bytes.CutPrefix(after, before[i]); !isKept || len(added) > 1000 {
			t.Errorf("copy %d of %d bytes had %d written", i, len(before[i]), len(added))
		}
	}
	for _, which := range []string{"first", "good"} {
		loaded, err := Load[[]Pane](s, ClosedName, Version)
		if err != nil || loaded.Content == nil || !reflect.DeepEqual(*loaded.Content, manyClosed(1)) {
			t.Errorf("the %s copy does not give the list: %v", which, err)
		}
		_ = os.Truncate(s.path(ClosedName, suffix), 0) // as a power cut may
	}
}

func TestCompactingLeavesNothingOfAPaneThatHasGone(t *testing.T) {
	s := New(t.TempDir(), func(error) {})
	writeClosed(t, s, Version, 0)
	writeClosed(t, s, Version, 1)
	s = New(s.dir, s.trouble) // as when no server runs
	if err := s.Compact(); err != nil {
		t.Fatal(err)
	}
	for i, data := range closedCopies(s) {
		if bytes.Contains(data, []byte("(pane 0)")) || !bytes.Contains(data, []byte("(pane 100)")) {
			t.Errorf("copy %d has the pane that has gone, or lacks the newest", i)
		}
	}
}

func TestTheOldVersionStaysPlainJSON(t *testing.T) {
	s := New(t.TempDir(), func(error) {})
	writeClosed(t, s, OldVersion, 0)
	for i, data := range writeClosed(t, s, OldVersion, 1) {
		if !json.Valid(data) {
			t.Errorf("the first release could not read copy %d", i)
		}
	}
}
