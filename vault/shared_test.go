package vault

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

func TestALineThatAnAgentAppendsUnderItsLockIsKept(t *testing.T) {
	const (
		other = `{"id":"b"}` + "\n"
		late  = `{"id":"c"}` + "\n"
	)
	locks := map[string]func(s *store, path string) (unlock func() error){
		"folder": func(s *store, path string) func() error {
			s.must(os.Mkdir(path+".lock", 0o700))
			return func() error { return os.Remove(path + ".lock") }
		},
		"flock": func(s *store, path string) func() error {
			held, err := filelock.Try(path)
			s.must(err)
			return held.Close
		},
	}
	for name, lock := range locks {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			path := s.path("list")
			s.write("list", `{"id":"a"}`+"\n"+other)
			file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
			s.must(err)
			defer file.Close()

			unlock := lock(s, path)
			done := make(chan error, 1)
			go func() { done <- dropLines(t.Context(), path, "id", "a") }()
			select {
			case err := <-done:
				t.Fatalf("it did not wait for the lock: %v", err)
			case <-time.After(50 * time.Millisecond):
			}
			_, err = file.WriteString(late)
			s.must(errors.Join(err, unlock(), <-done))
			_, err = file.WriteString(late) // An agent opens the file before it waits for the lock.
			s.must(err)
			if got, _ := os.ReadFile(path); string(got) != other+late+late {
				t.Errorf("the list is %q", got)
			}
		})
	}
}

func TestALockFolderThatACrashLeftIsTakenOver(t *testing.T) {
	s := newStore(t)
	s.write("list", `{"id":"a"}`+"\n")
	s.must(os.Mkdir(s.path("list.lock"), 0o700))
	s.must(os.Chtimes(s.path("list.lock"), time.Time{}, time.Now().Add(-day)))
	s.must(dropLines(t.Context(), s.path("list"), "id", "a"))
	got, _ := os.ReadFile(s.path("list"))
	if _, err := os.Stat(s.path("list.lock")); len(got) > 0 || err == nil {
		t.Errorf("the list is %q, and its lock gives %v", got, err)
	}
}

func TestDeletingClearsTheUnusedSpaceOfAnOpenDatabase(t *testing.T) {
	s := newStore(t)
	s.codex("a", nil).listed().prompt("hi")
	running, err := tree.OpenDatabase(s.path(".codex/"+turnsFile), "rw")
	s.must(err)
	defer running.Close()
	_, err = running.ExecContext(t.Context(), `PRAGMA journal_mode = WAL;
		INSERT INTO thread_turns VALUES ('b'), ('some words and `+secret+`');
		PRAGMA wal_checkpoint;
		DELETE FROM thread_turns WHERE thread_id != 'b'`)
	s.must(err)
	if left := s.holders(".codex"); len(left) != 2 {
		t.Fatalf("a deleted row leaves its text in %v", left)
	}
	s.write("bin/codex", "#!/bin/sh\n")
	s.must(os.Chmod(s.path("bin/codex"), 0o700))

	s.sync()
	plan, err := s.PlanDeletion(t.Context(), Ref{ID: "a"})
	s.must(err)
	warnings, err := s.Delete(t.Context(), plan, []string{"PATH=" + s.path("bin"), "HOME=" + s.home})
	s.must(err)
	var kept string
	s.must(running.QueryRowContext(t.Context(), "SELECT thread_id FROM thread_turns").Scan(&kept))
	if left := s.holders(".codex"); left != nil || kept != "b" || warnings != nil {
		t.Errorf("it left %v and the row %q: %s", left, kept, strings.Join(warnings, "; "))
	}
}
