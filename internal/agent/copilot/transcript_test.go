package copilot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestASessionIsThatOfTheProcessWhichHoldsIt(t *testing.T) {
	home := t.TempDir()
	folder := filepath.Join(home, sessionsFolder, "id")
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, eventsFile), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	hold, err := os.Create(filepath.Join(folder, fmt.Sprintf("inuse.%d.hold", os.Getpid())))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"id", ""} {
		id, _ := findSession(home, os.Getpid())
		if inUse := sessionInUse(home, "id"); id != want || inUse != (want != "") {
			t.Errorf("it finds %q, want %q; in use: %t", id, want, inUse)
		}
		hold.Close() // The file stays, as after a kill.
	}
}

func TestANameIsReadInEachOfItsSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"Fix it\nuser_named: true": "Fix it",
		"'[it''s] broken'\n":       "[it's] broken",
		`"tab\there"`:              "tab\there",
		"|-\n  First\n  second":    "First",
		"":                         "",
	} {
		if got := firstLineOfScalar(text); got != want {
			t.Errorf("%q reads as %q", text, got)
		}
	}
}
