package codebuddy

import (
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/lazy"
)

// These rules come from the makers' source and from others' descriptions: the
// interactive build has not been run against them.

var spinnerRow = lazy.Regexp(`^\S \S.*… \(\d+[hms]`)

func wording() agent.Wording {
	w := agent.CommonWording()
	w.Shortcuts = []string{"esc", "escape", "shift+tab", "shift + tab"}
	return w
}

// readScreen reads the input box and any dialog.
func readScreen(s agent.Screen) agent.Sight {
	s = s.Tidy()
	frame, found := s.RuledBox(">!")
	above := frame.Above
	below := frame.Below
	// The box may stay on the screen with a dialog, which is then below it, or
	// above it while the spinner says so.
	live := s
	if found {
		live = below
		if waiting(above.Entry()) {
			live = slices.Concat(above, below)
		}
	}
	if d := live.Dialog(); d != nil && (!found || len(d.Choices) > 0) {
		return agent.Sight{Dialog: finish(d)}
	}
	if !found {
		return s.Unread()
	}
	sight := agent.Sight{Box: frame.Box(func(text string) bool { return strings.HasSuffix(text, "↵ send") })}
	switch entry := above.Entry(); {
	case waiting(entry):
		sight.Activity = agent.Asking
	case spinnerRow().MatchString(entry.Head()):
		sight.Activity = agent.Busy
		above = above[:len(above)-len(entry)]
	case strings.Contains(below.Prose(), "esc to interrupt"):
		sight.Activity = agent.Busy
	}
	sight.Progress = above.Progress()
	return sight
}

func waiting(entry agent.Screen) bool {
	return spinnerRow().MatchString(entry.Head()) && strings.Contains(entry.Prose(), "waiting for permission")
}

func finish(d *agent.Dialog) *agent.Dialog {
	switch {
	case d.Says("do you want to", "are you sure you want to do this") && d.Offers("Yes"):
		return d.Finish(api.KindPermission)
	case d.Says("do you trust the files in this folder") && d.Offers("Trust"):
		return d.Finish(api.KindTrust)
	case d.Says("select login method"):
		return d.Finish(api.KindAuth)
	case d.Offers("Type something") || d.Offers("Other"):
		d.Finish(api.KindQuestion)
		for i, c := range d.Choices {
			if strings.HasPrefix(c.Label, "Type something") || c.Label == "Other" {
				d.Choices[i].Effect = api.EffectText
			}
		}
		return d
	}
	return d.Finish(api.KindDialog)
}
