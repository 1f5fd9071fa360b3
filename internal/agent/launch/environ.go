package launch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

const sshAgentVar = "SSH_AUTH_SOCK"

// terminalIdentity are the variables by which a program would find, and try to
// drive, the terminal that the client ran in. A final * matches any ending.
var terminalIdentity = agent.Program{Identity: []string{
	"TERM_PROGRAM*", "TERM_SESSION_ID", "TERM_FEATURES", "TERMCAP", "LC_TERMINAL*", "COLORFGBG", "COLUMNS", "LINES", "WINDOWID",
	"TMUX", "TMUX_PANE", "STY", "WINDOW", "ZELLIJ", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME",
	"ITERM_*", "KITTY_*", "WEZTERM_*", "GHOSTTY_*", "ALACRITTY_*", "KONSOLE_*", "GNOME_TERMINAL_*", "TERMINATOR_*", "TILIX_ID",
	"VTE_VERSION", "XTERM_VERSION", "WT_SESSION", "WT_PROFILE_ID", "WARP_*", "TERMINAL_EMULATOR", "VSCODE_INJECTION",
	"VSCODE_SHELL_INTEGRATION", "OSC7577_TOKEN", "SSH_TTY", "GPG_TTY", home.EnvShims,
}}

// Anonymous returns env without the identity of an outer terminal or agent.
func Anonymous(agents agent.Registry, env []string) []string {
	programs := []agent.Program{terminalIdentity}
	for _, a := range agents {
		programs = append(programs, a.Program)
	}
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return slices.ContainsFunc(programs, func(p agent.Program) bool { return p.Identifies(nameOf(entry)) })
	})
}

// Environ returns the environment of a pane's process.
func Environ(agents agent.Registry, dirs home.Dirs, pane, cwd string, client []string) []string {
	env := Anonymous(agents, client)
	if _, err := os.Stat(dirs.SSHAgent()); err != nil {
		PointSSHAgent(dirs, client)
	}
	// Last on PATH, so that `hailmux` works in a pane even after `go run`.
	own, outerShims := filepath.Dir(dirs.Binary()), agent.EnvValue(client, home.EnvShims)
	path := slices.DeleteFunc(filepath.SplitList(agent.EnvValue(env, "PATH")), func(dir string) bool {
		return dir == own || dir == outerShims
	})
	if len(path) == 0 {
		path = []string{"/usr/local/bin", "/usr/bin", "/bin"}
	}
	env = SetEnv(env, "TERM=xterm-256color", "COLORTERM=truecolor", "PWD="+cwd, "PATH="+strings.Join(append(path, own), ":"),
		sshAgentVar+"="+dirs.SSHAgent(), home.EnvPane+"="+pane, home.EnvState+"="+dirs.State)
	if agent.EnvValue(env, home.EnvHome) != "" || dirs == home.Under(dirs.Config) {
		env = SetEnv(env, home.EnvHome+"="+dirs.Config)
	}
	return env
}

// SetEnv returns env with the KEY=VALUE entries set over it.
func SetEnv(env []string, entries ...string) []string {
	return agent.Plan{Env: entries}.Environ(env)
}

// SavedEnv picks what is stored of an environment: what finds the agent and its sessions again.
func SavedEnv(agents agent.Registry, env []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return !isSaved(agents, nameOf(entry)) })
}

// RestoredEnv joins what was saved to the environment of the client that wakes a pane.
func RestoredEnv(agents agent.Registry, saved, client []string) []string {
	rest := slices.DeleteFunc(slices.Clone(client), func(entry string) bool { return isSaved(agents, nameOf(entry)) })
	return append(rest, saved...)
}

func isSaved(agents agent.Registry, name string) bool {
	return name == "PATH" || slices.ContainsFunc(agents, func(a *agent.Agent) bool {
		return a.HomeVar != "" && a.HomeVar == name
	})
}

func nameOf(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}

// PointSSHAgent sends every pane, old ones too, to this client's ssh-agent.
func PointSSHAgent(dirs home.Dirs, client []string) {
	link, target := dirs.SSHAgent(), agent.EnvValue(client, sshAgentVar)
	if now, _ := os.Readlink(link); filepath.IsAbs(target) && target != link && target != now {
		_ = os.Remove(link)
		_ = os.Symlink(target, link)
	}
}

// WithAgents wires env so that an agent typed into a shell reports to hailmux.
// Only installed agents get a shim, so that `command -v` keeps telling the truth.
func WithAgents(agents agent.Registry, dirs home.Dirs, env []string) ([]string, error) {
	var installed []string
	var failure error
	for _, a := range agents {
		entries, err := agent.ShellEnv(a, dirs.Binary(), dirs.Wiring(), env)
		env, failure = SetEnv(env, entries...), errors.Join(failure, err)
		for _, command := range a.Program.Commands {
			if agent.Locate(command, env) != "" {
				installed = append(installed, command)
			}
		}
	}
	if len(installed) == 0 {
		return env, failure
	}
	shims := filepath.Join(dirs.Wiring(), "shims-"+strings.Join(installed, "-"))
	for _, command := range installed {
		failure = errors.Join(failure, atomicfile.Ensure(filepath.Join(shims, command), agent.Shim(dirs.Binary(), command), 0o700))
	}
	return SetEnv(env, home.EnvShims+"="+shims, "PATH="+shims+":"+agent.EnvValue(env, "PATH")), failure
}
