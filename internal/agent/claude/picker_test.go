package claude

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hailmux/hailmux/internal/agent"
)

func TestTheListOfModelsIsADialogHoweverLittleOfItShows(t *testing.T) {
	const (
		top  = "● hello\n\n──────────\n  Select model\n  Your pick is the default.\n"
		rows = "\n    1. Default (recommended)  Usual\n  ❯ 2. Opus (1M context) ✔  Large\n"
		dial = "\n  ◉ xHigh effort (default) ←/→ to adjust\n"
	)
	opus := agent.Picker{Row: "Opus (1M context)", Model: "opus[1m]", Current: true, Keeps: true}
	withDial := opus
	withDial.Dial = "xhigh"
	saving := withDial
	saving.Keeps = false
	for text, want := range map[string]*agent.Picker{
		top:        nil,
		top + rows: &opus,
		top + rows + dial + "\n  s to use this session only · enter to save · esc to cancel": &withDial,
		top + rows + dial + "\n  enter to save · esc to cancel":                              &saving,
	} {
		var screen agent.Screen
		for line := range strings.SplitSeq(text, "\n") {
			screen = append(screen, agent.Row{Text: line, Solid: line})
		}
		if sight := readScreen(screen); sight.Dialog == nil || !reflect.DeepEqual(sight.Picker, want) {
			t.Errorf("%s\nreads as %+v and %+v, want %+v", text, sight.Dialog, sight.Picker, want)
		}
	}
}

func TestTheHooksOfASwitchAreNoQuestion(t *testing.T) {
	var screen agent.Screen
	for _, line := range []string{strings.Repeat("▔", 60), "  Running PreModelSwitch hooks… (esc to cancel)", ""} {
		screen = append(screen, agent.Row{Text: line, Solid: line})
	}
	if sight := readScreen(screen); sight.Dialog != nil {
		t.Errorf("it reads as %+v", sight.Dialog)
	}
}
