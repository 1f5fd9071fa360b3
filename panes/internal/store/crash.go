package store

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"strings"
)

// crashedSuffix marks a document that a server crashed on.
const crashedSuffix = ".crashed"

// Guard runs work, which takes up a document as the server starts, and lets a
// panic in it go on. After a second one, the document and the files that belong
// with it are set aside, so that the next server can start. The first may be a
// fault of a new binary, and then the old one comes back to unchanged files.
func (s *Store) Guard(name string, work func(), belongings ...string) {
	finished := false
	defer func() {
		if !finished {
			s.noteCrash(name, belongings)
		}
	}()
	work()
	finished = true
}

func (s *Store) noteCrash(name string, belongings []string) {
	mark, err := os.OpenFile(s.path(name, crashedSuffix), os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = mark.Close()
	}
	if !errors.Is(err, fs.ErrExist) {
		return
	}
	for _, path := range append(belongings, s.path(name, suffix), s.path(name, goodSuffix)) {
		if err := os.Rename(path, path+".damaged"); err == nil {
			slog.Error("set aside a file that two servers crashed on", "file", path+".damaged")
		}
	}
}

// ForgetCrashes follows a start that went well.
func (s *Store) ForgetCrashes() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if name, isMark := strings.CutSuffix(entry.Name(), crashedSuffix); isMark {
			_ = os.Remove(s.path(name, crashedSuffix))
		}
	}
}
