package agent

import (
	"testing"
	"time"
)

func TestASessionIsChosenOnlyWhereItCanBeTold(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(1000+second, 0) }
	session := func(id string, began, written int64) FolderSession {
		return FolderSession{ID: id, Transcript: "/" + id, Began: at(began), Written: at(written)}
	}
	process := func(started int64, args ...string) running { return running{started: at(started), args: args} }
	two := []FolderSession{session("a", 2, 90), session("b", 12, 80)}
	for name, test := range map[string]struct {
		self     running
		rivals   []running
		sessions []FolderSession
		want     string
	}{
		"alone, with none":             {process(0), nil, nil, ""},
		"alone, after a new one":       {process(0, "--id", "b"), nil, two, "a"},
		"named":                        {process(0, "--id=b"), []running{process(0)}, two, "b"},
		"it may have begun another":    {process(0, "a"), []running{process(0, "b")}, []FolderSession{two[0], two[1], session("c", 95, 96)}, ""},
		"the other is named":           {process(0), []running{process(0, "--id", "a")}, two, "b"},
		"started first":                {process(0), []running{process(10)}, two, "a"},
		"started later":                {process(10), []running{process(0)}, two, "b"},
		"started together":             {process(0), []running{process(1)}, two, ""},
		"only the other has written":   {process(0), []running{process(10)}, two[1:], ""},
		"the other has long been idle": {process(10), []running{process(-100)}, two[1:], "b"},
	} {
		if got := test.self.choose(test.sessions, test.rivals); got.ID != test.want {
			t.Errorf("%s: it has %q, want %q", name, got.ID, test.want)
		}
	}
}
