package output

import (
	"slices"
	"strings"
	"testing"
)

func TestColumnsAreAlignedByWhatShows(t *testing.T) {
	got := Columns([][]string{{"日本", "a"}, {"\x1b[1mx\x1b[m", "b"}, {"abc", ""}}, 0)
	want := []string{"日本  a", "\x1b[1mx\x1b[m     b", "abc"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheLastColumnWrapsUnderItself(t *testing.T) {
	word := strings.Repeat("x", 20)
	rows := [][]string{{"ok", word + " " + word}}
	if got, want := Columns(rows, 40)[0], "ok  "+word+"\n    "+word; got != want {
		t.Errorf("got %q", got)
	}
	if got := Columns(rows, 25)[0]; strings.Contains(got, "\n") {
		t.Errorf("a narrow terminal got %q", got)
	}
}
