package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestADocumentIsSetAsideWhenTwoServersInARowCrashOnIt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"p1" + suffix, "p1" + goodSuffix, "p2" + suffix, "journal"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("{}"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s := New(dir, func(error) {})
	crash := func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic did not go on")
			}
		}()
		s.Guard("p2", func() {})
		s.Guard("p1", func() { panic("boom") }, filepath.Join(dir, "journal"))
	}

	crash()
	s.ForgetCrashes()
	crash()
	if got := s.Names(); !slices.Equal(got, []string{"p1", "p2"}) {
		t.Fatalf("after crashes with a good start between them: %q", got)
	}
	crash()
	aside, _ := filepath.Glob(filepath.Join(dir, "*.damaged"))
	if got := s.Names(); !slices.Equal(got, []string{"p2"}) || len(aside) != 3 {
		t.Errorf("left %q, and set aside %q", got, aside)
	}
}
