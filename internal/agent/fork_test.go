package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAForksCopyHasOnlyWhatCameBeforeItsCut(t *testing.T) {
	a := &Agent{Transcripts: Transcripts{Parse: func(line string) (Record, bool) {
		return Record{ID: gjson.Get(line, "id").Str, Parent: gjson.Get(line, "parent").Str}, true
	}}}
	// lines makes a record of each ID<PARENT.
	lines := func(records string) string {
		var text strings.Builder
		for record := range strings.FieldsSeq(records) {
			id, parent, _ := strings.Cut(record, "<")
			text.WriteString(`{"id":"` + id + `","parent":"` + parent + `"}` + "\n")
		}
		return text.String()
	}
	for _, test := range []struct{ name, records, cut, want string }{
		{"in order", "< a b<a < c<b", "b", "< a b<a"},
		{"with no root", "b<a c<b d<c", "c", "b<a c<b"},
		{"a later answer first", "< d<c e<d < a b<a c<b", "b", "< < a b<a"},
		{"an earlier answer first", "b<a c<b a d<c e<d", "d", "b<a c<b a d<c"},
		{"a cut that is gone", "a b<a", "z", ""},
	} {
		transcript := filepath.Join(t.TempDir(), "transcript")
		if err := os.WriteFile(transcript, []byte(lines(test.records)), 0o600); err != nil {
			t.Fatal(err)
		}
		err := a.copyThrough(transcript, transcript+".copy", test.cut)
		got, _ := os.ReadFile(transcript + ".copy")
		if string(got) != lines(test.want) || (err != nil) != (test.want == "") {
			t.Errorf("%s: the copy is %s (%v)", test.name, got, err)
		}
	}
}
