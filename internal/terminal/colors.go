package terminal

import (
	"strings"

	"github.com/charmbracelet/colorprofile"

	"github.com/hailmux/hailmux/internal/agent"
)

// Colors returns the colours of the terminal that env describes.
func Colors(env []string) colorprofile.Profile {
	// NO_COLOR counts with any value, and colorprofile takes only those that mean true.
	if agent.EnvValue(env, "NO_COLOR") != "" {
		env = agent.SetEnv(env, "NO_COLOR=1")
	}
	// tmux takes every colour and reduces them itself, but colorprofile would ignore COLORTERM there.
	if InTmux(env) {
		env = agent.SetEnv(env, "TERM=xterm-256color")
	}
	return colorprofile.Env(env)
}

// InTmux reports whether the terminal that env describes is a pane of tmux. TMUX
// alone does not say so, since a terminal that was started from a pane inherits it.
func InTmux(env []string) bool {
	term := agent.EnvValue(env, "TERM")
	if strings.HasPrefix(term, "tmux") {
		return true
	}
	if agent.EnvValue(env, "TMUX") == "" || agent.EnvValue(env, "STY") != "" {
		return false
	}
	return strings.HasPrefix(term, "screen") || agent.EnvValue(env, "TERM_PROGRAM") == "tmux"
}
