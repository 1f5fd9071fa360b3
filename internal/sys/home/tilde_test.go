package home

import "testing"

func TestExpandTilde(t *testing.T) {
	for path, want := range map[string]string{
		"~": "/u", "~/": "/u", "~/a b": "/u/a b", "~other/a": "~other/a", "a/~/b": "a/~/b", "": "",
	} {
		if got := ExpandTilde(path, "/u"); got != want {
			t.Errorf("%q became %q, want %q", path, got, want)
		}
	}
	if got := ExpandTilde("~/a", ""); got != "~/a" {
		t.Errorf("with no home, ~/a became %q", got)
	}
}
