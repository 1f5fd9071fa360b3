package terminal

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

func TestColoursFollowTheEnvironment(t *testing.T) {
	for env, want := range map[string]colorprofile.Profile{
		"TERM=xterm":          colorprofile.ANSI,
		"TERM=xterm-256color": colorprofile.ANSI256,
		"TERM=xterm-256color COLORTERM=truecolor":            colorprofile.TrueColor,
		"TERM=tmux-256color":                                 colorprofile.ANSI256,
		"TERM=tmux-256color COLORTERM=truecolor":             colorprofile.TrueColor,
		"TERM=screen TMUX=/s,1,0 COLORTERM=24bit":            colorprofile.TrueColor,
		"TERM=screen-256color STY=1.pts COLORTERM=truecolor": colorprofile.ANSI256,
		"TERM=xterm-kitty NO_COLOR=":                         colorprofile.TrueColor,
		"TERM=xterm-kitty NO_COLOR=yes":                      colorprofile.ASCII,
		"TERM=tmux-256color COLORTERM=truecolor NO_COLOR=0":  colorprofile.ASCII,
	} {
		if got := Colors(strings.Fields(env)); got != want {
			t.Errorf("%s: %v, want %v", env, got, want)
		}
	}
}
