package copies

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestTheNewestComesFirstAndOnlyOnce(t *testing.T) {
	var l List
	for _, text := range []string{"a", "b", "", "a", "c"} {
		l.Add(text)
	}
	l.ForgetLast()
	if got := l.All(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

func TestACopyHoldsNoKeys(t *testing.T) {
	var l List
	l.Add("one\x1b[201~\r\x03\ntwo")
	if got := l.All()[0]; strings.ContainsAny(got, "\x1b\r\x03") || !strings.HasSuffix(got, "\ntwo") {
		t.Errorf("got %q", got)
	}
}

func TestTheOldestGoAtTheLimits(t *testing.T) {
	var l List
	for i := range maxCopies + 1 {
		l.Add(strconv.Itoa(i))
	}
	if all := l.All(); len(all) != maxCopies || all[len(all)-1] != "1" {
		t.Errorf("got %q", all)
	}
	l.Add(strings.Repeat("x", maxBytes-2))
	if all := l.All(); len(all) != 2 {
		t.Errorf("%d copies are left", len(all))
	}
}
