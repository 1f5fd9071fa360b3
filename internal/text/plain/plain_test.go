package plain

import (
	"strings"
	"testing"
)

func TestControlCodesBecomeText(t *testing.T) {
	const hostile = "a\x1b[31m\tb\r\n\x07\u009b\u202e\xffé\x7f"
	for got, want := range map[string]string{
		Text(hostile):                        "a␛[31m\tb\n␇���é␡",
		Line(hostile):                        "a␛[31m b ␇���é␡",
		Fit("终端复用器", 7):                      "终端复…",
		Fit("short", 5):                      "short",
		Fit("any", 0):                        "",
		Fit(strings.Repeat("long ", 999), 7): "long l…",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACommandHidesNothing(t *testing.T) {
	// With the invisible character, a shell sees no comment here.
	got := Command("make \u200b# ; rm x\u00a0y\r\x1b[2K\n\té\ufe0f")
	if want := "make <U+200B># ; rm x<U+00A0>y<U+000D><U+001B>[2K\n\té<U+FE0F>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
