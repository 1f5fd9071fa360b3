package notify

import (
	"fmt"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/config"
	"github.com/hailmux/hailmux/internal/terminal"
)

// A Plan is how alerts reach the person at one terminal.
type Plan struct {
	Sequence Sequence
	InTmux   bool // the sequence has to pass through tmux
	Bell     bool
	Desktop  bool
}

// A Sequence is the number of an OSC that raises a notification, or 0 for none.
// A terminal gets only one, since it would notify for each that it knows.
type Sequence int

const (
	oscITerm Sequence = 9
	oscKitty Sequence = 99
	oscRxvt  Sequence = 777
)

// PlanFor returns the plan for the terminal that env describes. One that may
// show no notification rings its bell. Several keep that silent, so the
// desktop's notifier stands in where the terminal is on this machine.
func PlanFor(want config.Notify, env []string) Plan {
	kind := identify(env)
	needsHelp := want.Terminal && !kind.notifies
	desktopStandsIn := needsHelp && want.Desktop == config.Auto && isOnDesktop(env)
	plan := Plan{
		InTmux:  terminal.InTmux(env),
		Bell:    want.Bell == config.On || want.Bell == config.Auto && needsHelp,
		Desktop: want.Desktop == config.On || desktopStandsIn,
	}
	if want.Terminal && !desktopStandsIn {
		plan.Sequence = kind.sequence
	}
	return plan
}

// String lists the ways, for a person to read.
func (p Plan) String() string {
	var ways []string
	if p.Sequence != 0 {
		ways = append(ways, fmt.Sprint("OSC ", int(p.Sequence)))
	}
	if p.Bell {
		ways = append(ways, "the bell")
	}
	if p.Desktop {
		ways = append(ways, "the desktop's notifier")
	}
	return strings.Join(append(ways, "the window's title"), ", ")
}

// Encode returns what to write to the terminal for an alert.
func (p Plan) Encode(a Alert) string {
	out := p.Sequence.encode(a)
	if p.InTmux && out != "" {
		out = "\x1bPtmux;" + strings.ReplaceAll(out, "\x1b", "\x1b\x1b") + "\x1b\\"
	}
	if p.Bell {
		out += "\a"
	}
	return out
}

func (s Sequence) encode(a Alert) string {
	switch s {
	case oscKitty:
		title := fmt.Sprintf("\x1b]99;i=%d:d=0;%s\x1b\\", a.Seq, a.Title)
		body := fmt.Sprintf("\x1b]99;i=%d:p=body;%s\x1b\\", a.Seq, a.Body)
		return title + body
	case oscRxvt:
		return "\x1b]777;notify;" + asField(a.Title) + ";" + asField(a.Body) + "\x1b\\"
	case oscITerm:
		return "\x1b]9;hailmux: " + asField(strings.TrimSuffix(a.Title+": "+a.Body, ": ")) + "\x1b\\"
	}
	return ""
}

// asField gives each semicolon's place to the Greek question mark, which looks
// the same. A terminal would cut the text there, or drop it as WezTerm does.
func asField(text string) string { return strings.ReplaceAll(text, ";", "\u037e") }

// terminalKind is what an environment says of its terminal.
type terminalKind struct {
	sequence     Sequence // the one most likely to work
	notifies     bool     // it is known to work
	reportsFocus bool     // the terminal says when its window is no longer in front
}

// identify trusts TERM most. A terminal inherits the other variables of the one
// that it was started from, so those that promise less are looked at first.
func identify(env []string) terminalKind {
	term := agent.EnvValue(env, "TERM")
	program := agent.EnvValue(env, "TERM_PROGRAM")
	has := func(name string) bool { return agent.EnvValue(env, name) != "" }
	switch {
	case terminal.InTmux(env):
		// By default tmux passes on neither sequences nor the focus.
		return terminalKind{sequence: outsideTmux(has)}
	case term == "linux", strings.HasPrefix(term, "screen"), has("ZELLIJ"):
		return terminalKind{}
	case strings.Contains(term, "kitty"):
		return terminalKind{sequence: oscKitty, notifies: true, reportsFocus: true}
	case strings.HasPrefix(term, "foot"), strings.Contains(term, "ghostty"), term == "wezterm":
		return terminalKind{sequence: oscRxvt, notifies: true, reportsFocus: true}
	case has("KONSOLE_VERSION"), strings.HasPrefix(term, "rxvt"):
		// It takes a new enough Konsole, or an extension of rxvt.
		return terminalKind{sequence: oscRxvt, reportsFocus: true}
	case has("VTE_VERSION"), has("ALACRITTY_WINDOW_ID"), has("WT_SESSION"), has("XTERM_VERSION"), term == "alacritty", program == "vscode":
		return terminalKind{sequence: oscITerm, reportsFocus: true}
	case program == "WezTerm", program == "ghostty":
		return terminalKind{sequence: oscRxvt, notifies: true, reportsFocus: true}
	case program == "iTerm.app", program == "" && agent.EnvValue(env, "LC_TERMINAL") == "iTerm2":
		return terminalKind{sequence: oscITerm, notifies: true, reportsFocus: true}
	}
	return terminalKind{sequence: oscITerm}
}

// outsideTmux guesses from the terminal that tmux was started in. Most others that notify know OSC 9.
func outsideTmux(has func(name string) bool) Sequence {
	if has("KONSOLE_VERSION") || has("WEZTERM_PANE") {
		return oscRxvt
	}
	return oscITerm
}
