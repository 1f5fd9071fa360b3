package script

import (
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for prompt, want := range map[string][]Step{
		"hello [world]":              {{Verb: Say, Arg: "echo: hello [world]"}},
		"[think] why":                {{Verb: Think}, {Verb: Say, Arg: "echo: [think] why"}},
		"[slow 0.5] then [ask]":      {{Verb: Slow, Arg: "0.5"}, {Verb: Ask}},
		"[run [ -f x ] && echo yes]": {{Verb: Run, Arg: "[ -f x ] && echo yes"}},
	} {
		if got := Parse(prompt); !slices.Equal(got, want) {
			t.Errorf("%q is %+v, want %+v", prompt, got, want)
		}
	}
}

func TestSpeech(t *testing.T) {
	for prompt, want := range map[string]string{
		"[slow 0.3]": "word1 word2 word3 slow done",
		"[long 2]":   "line 1\nline 2",
		"[long -5]":  "line 1",
		"[recall]":   "first prompt: hi",
	} {
		if pieces, _ := Parse(prompt)[0].Speech("hi"); strings.Join(pieces, "") != want {
			t.Errorf("%s says %q, want %q", prompt, pieces, want)
		}
	}
}
