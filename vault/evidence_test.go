package vault

import (
	"database/sql"
	"os"
	"testing"
	"time"
)

// codexState makes Codex's database, as it was filled at a Unix time.
func (s *store) codexState(filled int64, threads ...string) {
	db, err := sql.Open("sqlite", s.path(".codex/state_5.sqlite"))
	s.must(err)
	defer db.Close()
	_, err = db.ExecContext(s.t.Context(), `CREATE TABLE threads (id);
		CREATE TABLE backfill_state AS SELECT 'complete' AS status, ? AS last_success_at`, filled)
	s.must(err)
	for _, id := range threads {
		_, err = db.ExecContext(s.t.Context(), "INSERT INTO threads VALUES (?)", id)
		s.must(err)
	}
}

// deleteByCodex leaves what `codex delete` does.
func (w *transcript) deleteByCodex() {
	w.remove()
	w.codexState(0)
}

func TestACopyStaysWithoutEvidenceOfADeleteCommand(t *testing.T) {
	codex := func(s *store) *transcript { return s.codex("a", nil) }
	ways := []struct {
		name  string
		begin func(*store) *transcript
		leave func(*store)
	}{
		{"young claude", func(s *store) *transcript { return s.claude("a") }, func(*store) {}},
		{"young codebuddy", func(s *store) *transcript { return s.codebuddy("api", "a") }, func(*store) {}},
		{"no database", codex, func(*store) {}},
		{"row remains", codex, func(s *store) { s.codexState(0, "a") }},
		{"rebuilt database", codex, func(s *store) { s.codexState(time.Now().Add(day).Unix()) }},
		{"damaged database", codex, func(s *store) { s.write(".codex/state_5.sqlite", "damaged") }},
		{"title remains", codex, func(s *store) {
			s.codexState(0)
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

func TestADeletedParentKeepsItsCopyForAFork(t *testing.T) {
	s := newStore(t)
	parent := s.codex("a", nil).prompt("heron")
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
