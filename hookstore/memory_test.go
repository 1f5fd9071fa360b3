package hookstore

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// The file was written by the code of the first release, with every field set.
func TestAFoldOfVersionOneIsWrittenBackUnchanged(t *testing.T) {
	stored, err := os.ReadFile("testdata/fold-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var fold Fold
	if err := json.Unmarshal(stored, &fold); err != nil {
		t.Fatal(err)
	}
	written, err := json.MarshalIndent(&fold, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(written, bytes.TrimSpace(stored)) {
		t.Errorf("it was written back as:\n%s", written)
	}
}

func TestAStoredEdgeIsRead(t *testing.T) {
	const stored = `{"Kind":"turn.ended","At":"2023-11-14T22:13:20Z","Text":"answer","Outcome":"error",
		"Failure":{"kind":"auth","text":"401"},"Question":null}`
	var edge Edge
	if err := json.Unmarshal([]byte(stored), &edge); err != nil {
		t.Fatal(err)
	}
	if edge.Kind != TurnEnded || !edge.At.Equal(time.Unix(1_700_000_000, 0)) || edge.Text != "answer" || edge.Outcome != Failed {
		t.Errorf("got %+v", edge)
	}
	if edge.Failure == nil || *edge.Failure != (api.Failure{Kind: "auth", Text: "401"}) {
		t.Errorf("the failure is %+v", edge.Failure)
	}
}

func TestAnotherVersionsStateIsRefused(t *testing.T) {
	if json.Unmarshal([]byte(`{"Version":2}`), new(Fold)) == nil {
		t.Error("it was read")
	}
}
