package launch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const (
	sshAgentVar   = "SSH_AUTH_SOCK"
	maxFolderName = 200
	// fallbackPath is for a client that has no PATH.
	fallbackPath = "/usr/local/bin:/usr/bin:/bin"
)

// terminalIdentity are the variables by which a program would find, and try to
// drive, the terminal that the client ran in. They are patterns for [path.Match].
var terminalIdentity = []string{
	"TERM_PROGRAM*", "TERM_SESSION_ID", "TERM_FEATURES", "TERMCAP", "LC_TERMINAL*", "COLORFGBG", "COLUMNS", "LINES", "WINDOWID",
	"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
	"ITERM_*", "KITTY_*", "WEZTERM_*", "GHOSTTY_*", "ALACRITTY_*", "KONSOLE_*", "GNOME_TERMINAL_*", "TERMINATOR_*", "TILIX_ID",
	"VTE_VERSION", "XTERM_VERSION", "WT_SESSION", "WT_PROFILE_ID", "WARP_*", "TERMINAL_EMULATOR", "VSCODE_INJECTION",
	"VSCODE_SHELL_INTEGRATION", "CURSOR_TRACE_ID", "ZED_TERM", "__CFBundleIdentifier",
	"OSC7577_TOKEN", "SSH_TTY", "GPG_TTY", home.EnvShims, envLogin, envSecret, envUsersZDOTDIR,
}

// Anonymous returns env without the identity of an outer terminal or agent.
func Anonymous(agents agent.Registry, env []string) []string {
	patterns := slices.Clone(terminalIdentity)
	for _, a := range agents {
		patterns = append(patterns, a.Program.Identity...)
	}
	return agent.DropEnv(agent.WithoutWiring(env), func(name string) bool { return matchesAny(patterns, name) })
}

// HasIdentity reports whether env has a variable that an agent gives to the commands that it runs.
func HasIdentity(a *agent.Agent, env []string) bool {
	without := agent.DropEnv(env, func(name string) bool { return matchesAny(a.Program.Identity, name) })
	return len(without) < len(env)
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// Environ returns the environment of a pane's process, given that of the client
// that opens it. If no ssh-agent is linked yet, it links the client's.
func Environ(agents agent.Registry, dirs home.Dirs, pane, cwd string, client []string) []string {
	if _, err := os.Stat(dirs.SSHAgent()); err != nil {
		PointSSHAgent(dirs, client)
	}
	env := agent.SetEnv(Anonymous(agents, client),
		"TERM=xterm-256color",
		"COLORTERM=truecolor",
		"PWD="+cwd,
		"PATH="+panePath(dirs, client),
		sshAgentVar+"="+dirs.SSHAgent(),
		home.EnvPane+"="+pane,
		home.EnvState+"="+dirs.State,
	)
	// A hailmux that runs in the pane must find the same folders as this server.
	if agent.EnvValue(env, home.EnvHome) != "" || dirs.IsUnderConfig() {
		env = agent.SetEnv(env, home.EnvHome+"="+dirs.Config)
	}
	return env
}

// panePath is the client's PATH without the shims of an outer pane. The private
// binary's folder comes last, so that `hailmux` works in a pane even after `go run`.
func panePath(dirs home.Dirs, client []string) string {
	own := filepath.Dir(dirs.Binary())
	outerShims := agent.EnvValue(client, home.EnvShims)
	folders := slices.DeleteFunc(pathFolders(client), func(dir string) bool { return dir == own || dir == outerShims })
	if len(folders) == 0 {
		return fallbackPath + ":" + own
	}
	return strings.Join(append(folders, own), ":")
}

// pathFolders lists the folders on PATH. With no PATH there are none: an empty name would stand for the current folder.
func pathFolders(env []string) []string { return filepath.SplitList(agent.EnvValue(env, "PATH")) }

// PointSSHAgent sends every pane, old ones too, to this client's ssh-agent. Panes
// know only a link, so changing the link is enough.
func PointSSHAgent(dirs home.Dirs, client []string) {
	link := dirs.SSHAgent()
	target := agent.EnvValue(client, sshAgentVar)
	current, _ := os.Readlink(link)
	if !filepath.IsAbs(target) || target == link || target == current {
		return
	}
	// A pane works without an ssh-agent, so a failure is not reported.
	_ = os.Remove(link)
	_ = os.Symlink(target, link)
}

// WithAgents wires env so that an agent typed into a shell reports to hailmux.
// Only installed agents get a shim, so that `command -v` keeps telling the truth.
// The environment is usable even with an error.
func WithAgents(agents agent.Registry, dirs home.Dirs, env []string) ([]string, error) {
	var failures []error
	for _, a := range agents {
		entries, err := agent.ShellEnv(a, dirs.Binary(), dirs.Wiring(), env)
		failures = append(failures, err)
		env = agent.SetEnv(env, entries...)
	}
	commands := installedCommands(agents, env)
	if len(commands) == 0 {
		return env, errors.Join(failures...)
	}
	shims := filepath.Join(dirs.Wiring(), shimFolder(commands))
	for _, command := range commands {
		err := atomicfile.Ensure(filepath.Join(shims, command), agent.Shim(dirs.Binary(), command), 0o700)
		failures = append(failures, err)
	}
	env = agent.SetEnv(env, home.EnvShims+"="+shims, "PATH="+shims+":"+agent.EnvValue(env, "PATH"))
	return env, errors.Join(failures...)
}

func installedCommands(agents agent.Registry, env []string) []string {
	var installed []string
	for _, a := range agents.Offered(env) {
		for _, command := range a.Program.Commands {
			if a.Locate(command, env) != "" {
				installed = append(installed, command)
			}
		}
	}
	return installed
}

// shimFolder names the folder that has the shims of just these commands.
func shimFolder(commands []string) string {
	name := "shims-" + strings.Join(commands, "-")
	if len(name) > maxFolderName {
		return fmt.Sprintf("shims-%x", sha256.Sum256([]byte(name)))
	}
	return name
}
