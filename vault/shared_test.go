package vault

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/database"
)

func TestALineThatAnAgentAppendsUnderItsLockIsKept(t *testing.T) {
	const (
		other = `{"id":"b"}` + "\n"
		late  = `{"id":"c"}` + "\n"
	)
	lists := map[string]agent.List{
		"folder":     {File: "list", Member: "id", LockFolder: "list.lock"},
		"own lock":   {File: "list", Member: "id", LockFile: "list"},
		"other file": {File: "list", Member: "id", LockFile: "list.lock"},
	}
	for name, list := range lists {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			path := s.path("list")
			s.write("list", `{"id":"a"}`+"\n"+other)
			file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
			s.must(err)
			defer file.Close()

			unlock, err := lockList(t.Context(), s.home, list)
			s.must(err)
			done := make(chan error, 1)
			go func() { done <- dropLines(t.Context(), s.home, list, "a") }()
			select {
			case err := <-done:
				t.Fatalf("it did not wait for the lock: %v", err)
			case <-time.After(50 * time.Millisecond):
			}
			_, err = file.WriteString(late)
			unlock()
			s.must(errors.Join(err, <-done))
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
	s.must(dropLines(t.Context(), s.home, agent.List{File: "list", Member: "id", LockFolder: "list.lock"}, "a"))
	got, _ := os.ReadFile(s.path("list"))
	if _, err := os.Stat(s.path("list.lock")); len(got) > 0 || err == nil {
		t.Errorf("the list is %q, and its lock gives %v", got, err)
	}
}

func TestDeletingClearsTheUnusedSpaceOfAnOpenDatabase(t *testing.T) {
	s := newStore(t)
	s.codex("a", nil).listed().prompt("hi")
	running, err := database.Open(s.path(".codex/"+turnsFile), "rw")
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
