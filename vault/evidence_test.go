package vault

import (
	"database/sql"
	"os"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/sys/filelock"
)

// sql runs statements on one of Codex's databases.
func (s *store) sql(name, statements string) {
	s.t.Helper()
	db, err := sql.Open("sqlite", s.path(".codex/"+name))
	s.must(err)
	defer db.Close()
	_, err = db.ExecContext(s.t.Context(), statements)
	s.must(err)
}

const (
	stateFile = "state_5.sqlite"
	turnsFile = "thread_history_1.sqlite"
)

// listed makes Codex's databases, with this session in them.
func (w *transcript) listed() *transcript {
	w.sql(stateFile, `CREATE TABLE threads AS SELECT '`+w.id+`' AS id;
		CREATE TABLE _sqlx_migrations AS SELECT 64 AS version;
		CREATE TABLE backfill_state AS SELECT 'complete' AS status, 0 AS last_success_at`)
	w.sql(turnsFile, `CREATE TABLE thread_turns AS SELECT '`+w.id+`' AS thread_id`)
	return w
}

func (s *store) dropCodexRows() {
	s.sql(stateFile, "DELETE FROM threads")
	s.sql(turnsFile, "DELETE FROM thread_turns")
}

// deleteByCodex leaves what `codex delete` does.
func (w *transcript) deleteByCodex() {
	w.remove()
	w.dropCodexRows()
}

func TestACopyStaysWithoutEvidenceOfADeleteCommand(t *testing.T) {
	codex := func(s *store) *transcript { return s.codex("a", nil).listed() }
	neverListed := func(s *store) *transcript {
		w := codex(s)
		s.dropCodexRows()
		return w
	}
	dropRowsAnd := func(statement string) func(*store) {
		return func(s *store) {
			s.dropCodexRows()
			s.sql(stateFile, statement)
		}
	}
	ways := []struct {
		name  string
		begin func(*store) *transcript
		leave func(*store)
	}{
		{"young claude", func(s *store) *transcript { return s.claude("a") }, func(*store) {}},
		{"young codebuddy", func(s *store) *transcript { return s.codebuddy("api", "a") }, func(*store) {}},
		{"no database", codex, func(s *store) { s.must(os.Remove(s.path(".codex/" + stateFile))) }},
		{"rows remain", codex, func(*store) {}},
		{"turns remain", codex, func(s *store) { s.sql(stateFile, "DELETE FROM threads") }},
		{"never listed", neverListed, func(*store) {}},
		{"rebuilt database", codex, dropRowsAnd("UPDATE backfill_state SET last_success_at = unixepoch() + 100")},
		{"older Codex", codex, dropRowsAnd("UPDATE _sqlx_migrations SET version = 30")},
		{"database from a backup", codex, func(s *store) {
			s.dropCodexRows()
			s.must(os.Chtimes(s.path(".codex/"+stateFile), time.Time{}, time.Now().Add(-day)))
		}},
		{"damaged database", codex, func(s *store) { s.write(".codex/"+stateFile, "damaged") }},
		{"rows dropped after the first look", codex, func(s *store) {
			s.sync()
			s.dropCodexRows()
		}},
		{"title remains", codex, func(s *store) {
			s.dropCodexRows()
			s.write(".codex/session_index.jsonl", `{"id":"a","thread_name":"Birds"}`+"\n")
		}},
	}
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			s := newStore(t)
			w := way.begin(s).prompt("heron")
			s.keep()
			w.remove()
			way.leave(s)
			s.finds("heron", "a")
			if given := s.finish(); given != nil {
				t.Errorf("erased %+v", given)
			}
		})
	}
}

func TestADeleteCommandThatIsUnderWayIsAwaited(t *testing.T) {
	s := newStore(t)
	w := s.codex("a", nil).listed().prompt("heron")
	s.keep()
	s.write(".codex/thread-writer-locks/a.lock", "")
	lock, err := filelock.Try(s.path(".codex/thread-writer-locks/a.lock"))
	s.must(err)
	w.remove()
	synced := make(chan error, 1)
	go func() {
		_, err := s.Sync(t.Context(), SyncOptions{})
		synced <- err
	}()
	time.Sleep(100 * time.Millisecond)
	s.dropCodexRows()
	s.must(lock.Close())
	s.must(<-synced)
	if s.copyCount() != 0 {
		t.Error("the copy stays")
	}
}

func TestADeletedParentKeepsItsCopyForAFork(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).listed().prompt("heron")
	s.codex("b", object{"history_base": object{"thread_id": "a", "end_byte_offset": len(parent.content())}}).prompt("egret")
	s.keep()
	parent.deleteByCodex()
	s.keep()
	s.reads("b", false, "heron egret")
}

func TestANamesakeElsewhereDoesNotTakeACopysPlace(t *testing.T) {
	s := newStore(t)
	w := s.codex("a", nil).prompt(secret)
	s.keep()
	s.must(os.Truncate(w.move(".codex/archived_sessions").file, 0))
	w.prompt("another")
	s.keep()
	if s.holders("data") == nil {
		t.Error("the only copy is gone")
	}
}
