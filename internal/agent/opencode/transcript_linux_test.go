package opencode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hailmux/hailmux/internal/testkit/recorded"
)

func TestTheSharedLogNamesTheSessionOfAProcess(t *testing.T) {
	user := t.TempDir()
	recorded.Unpack(t, "opencode", user)
	home := filepath.Join(user, ".local/share/opencode")
	recorded.Exec(t, filepath.Join(home, databaseFile), `INSERT INTO session VALUES
		('ours', NULL, '/', '', NULL, 1, 1), ('child', 'ours', '/', '', NULL, 1, 1), ('theirs', NULL, '/', '', NULL, 1, 1)`)
	if err := os.Mkdir(filepath.Dir(logIn(home)), 0o700); err != nil {
		t.Fatal(err)
	}
	const upToOurLast = `level=INFO run=a message=loop session.id=ours step=0
level=INFO run=b message=loop session.id=theirs step=0
level=INFO run=a message=loop session.id=child step=0
level=INFO run=a message="ran echo session.id=theirs x"
`
	if err := os.WriteFile(logIn(home), []byte(upToOurLast+"level=INFO run=b message=loop session.id=theirs step=1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	log, err := os.Open(logIn(home))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if _, err := log.Read(make([]byte, len(upToOurLast))); err != nil {
		t.Fatal(err)
	}
	if id, transcript := findSession(home, os.Getpid()); id != "ours" || transcript != findTranscript(home, "ours") {
		t.Errorf("it finds %q at %s", id, transcript)
	}
}
