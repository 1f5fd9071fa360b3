package hookstore

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestOnlySoManySubagentsAreFollowed(t *testing.T) {
	var f Fold
	for id := range 2 * maxFollowed {
		f.addSubagent(strconv.Itoa(id))
	}
	if got := len(f.known.Subagents); got != maxFollowed {
		t.Errorf("%d are followed", got)
	}
}

func TestAnOversizedLogIsReadFromItsEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events.jsonl")
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if _, err := file.WriteAt([]byte("\n{\"seq\":7}\n"), 8<<30); err != nil {
		t.Fatal(err)
	}
	log, err := openLogFile(path)
	if err != nil || log.position.Seq != 7 || log.size != maxLogRead {
		t.Errorf("got %+v, %v", log, err)
	}
}
