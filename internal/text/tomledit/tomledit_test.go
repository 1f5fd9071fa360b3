package tomledit

import (
	"slices"
	"strings"
	"testing"
)

func underT(key []string) bool { return key[0] == "t" }

func TestRemoveUndoesAppendTable(t *testing.T) {
	for _, file := range []string{"", "a = 1", "a = 1\n", "a = 1\r\n\r\n", "\ufeff", "\ufeff[u] # note\n"} {
		added := AppendTable([]byte(file), "[t]\nb = 2\n")
		if strings.Contains(file, "\r") && !strings.HasSuffix(string(added), "[t]\r\nb = 2\r\n") {
			t.Errorf("%q became %q, with other line ends", file, added)
		}
		if got := string(Remove(added, underT)); got != file {
			t.Errorf("%q came back as %q", file, got)
		}
	}
}

func TestRemoveKeepsItsNeighboursApart(t *testing.T) {
	const file = "a = 1\n[t]\nb = [\n 2,\n] # two\n# about u\n[u]\n"
	if got := string(Remove([]byte(file), underT)); got != "a = 1\n# about u\n[u]\n" {
		t.Errorf("got %q", got)
	}
}

func TestStatementsHaveWholeKeysAndWholeLines(t *testing.T) {
	const file = "\ufeff[a.\"b.c\"]\n  d = '''\n[no]\n''' # note"
	var got []string
	for _, s := range Statements([]byte(file)) {
		got = append(got, strings.Join(s.Key, "/"), file[s.Start:s.End])
	}
	if want := []string{"a/b.c", "[a.\"b.c\"]\n", "a/b.c/d", "  d = '''\n[no]\n''' # note"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
