package launch

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// markBytes is enough to notice another value, and far too little to find one by guessing.
const markBytes = 2

// transient are the variables that describe a login, a terminal or a look. They
// change at every reboot, or choose no account. They are patterns for [path.Match].
var transient = []string{
	"_", "__*", "PWD", "OLDPWD", "SHLVL", "SHELL", "TERM", "COLORTERM", "TERMINFO*", "LANG", "LANGUAGE", "LC_*", "TMPDIR", "HOSTNAME",
	"DISPLAY", "WAYLAND_*", "XAUTHORITY", "DBUS_*", "XDG_SESSION_*", "XDG_RUNTIME_DIR", "XDG_SEAT*", "XDG_VTNR", "XDG_*_DIRS",
	"XDG_CURRENT_DESKTOP", "XDG_MENU_PREFIX", "XDG_ACTIVATION_TOKEN", "DESKTOP_*", "SESSION_MANAGER", "GDM*", "GNOME_*", "GIO_*", "GTK_*",
	"KDE_*", "QT_*", "SWAYSOCK", "I3SOCK", "HYPRLAND_*", "INVOCATION_ID", "JOURNAL_STREAM", "MANAGERPID*", "SYSTEMD_EXEC_PID",
	"MEMORY_PRESSURE_*", "MOTD_SHOWN", "SSH_*", "GPG_AGENT_INFO", "XPC_*", "SECURITYSESSIONID", "LaunchInstanceID", "COMMAND_MODE",
	"WSL*", "PULSE_SERVER", "VSCODE_*", "GIT_ASKPASS", "SHELL_SESSION_*", "STARSHIP_*", "ATUIN_*", "P9K_*", "_P9K_*", "POSH_*",
	"FNM_MULTISHELL_PATH", "DIRENV_*", "PS[0-4]", "PROMPT*", "HIST*", "LESS*", "LS_COLORS", "LSCOLORS", "*_COLOR", "CLICOLOR*",
	"MANPATH", "INFOPATH", "FPATH", "HAILMUX_*",
}

// destinations are the variables that usually choose an endpoint or an account.
var destinations = []string{"*_BASE_URL", "*_ENDPOINT", "*_ENDPOINT_URL", "*_PROFILE", "*_CODE_USE_*", "DATABASE_URL", "KUBECONFIG"}

// Environment is what is kept of the environment that something was started
// with. Any value may be a secret, so only what finds the agent and its
// sessions is stored. The json tags are a stored format.
type Environment struct {
	Saved []string `json:"env"`
	// Marks has a short hash of every other value by its name, so that a later
	// caller's can be told to be the same. The first release stored none, and no Salt.
	Marks map[string]string `json:"envMarks,omitempty"`
	Salt  string            `json:"envSalt,omitempty"`
	// Whole is all of it, for as long as the server runs.
	Whole []string `json:"-"`
}

// Keep returns what is kept of an environment, which may be that of a pane's process.
func Keep(agents agent.Registry, env []string) Environment {
	e := Environment{Marks: map[string]string{}, Salt: rand.Text(), Whole: usersOwn(agents, env)}
	for _, entry := range e.Whole {
		name, _, _ := strings.Cut(entry, "=")
		if isSaved(agents, name) {
			e.Saved = append(e.Saved, entry)
		} else if !matchesAny(transient, name) {
			e.Marks[name] = e.mark(entry)
		}
	}
	return e
}

// usersOwn returns env without what a terminal, an agent or hailmux has put there.
func usersOwn(agents agent.Registry, env []string) []string {
	if shims := agent.EnvValue(env, home.EnvShims); shims != "" {
		folders := slices.DeleteFunc(pathFolders(env), func(dir string) bool { return dir == shims })
		env = agent.SetEnv(env, "PATH="+strings.Join(folders, ":"))
	}
	env = withUsersZDOTDIR(env)
	for _, a := range agents {
		env = a.Unwire(env)
	}
	return agent.DropEnv(Anonymous(agents, env), func(name string) bool { return strings.HasPrefix(name, "HAILMUX_MCP_") })
}

func (e Environment) mark(entry string) string {
	sum := sha256.Sum256([]byte(e.Salt + entry))
	return hex.EncodeToString(sum[:markBytes])
}

// IsMarked is false for what the first release stored.
func (e Environment) IsMarked() bool { return e.Salt != "" }

// restore puts the environment together again from those on offer, taking only
// values that are the same as they were. It names the variables for which none
// has one. What belongs to a login comes from the first on offer, and nothing else is added.
func (e Environment) restore(agents agent.Registry, offered ...[]string) (env, missing []string) {
	if e.Whole != nil {
		return e.Whole, nil
	}
	if first := slices.IndexFunc(offered, func(env []string) bool { return len(env) > 0 }); first >= 0 {
		env = agent.DropEnv(offered[first], func(name string) bool { return !matchesAny(transient, name) })
	}
	found := map[string]bool{}
	for _, other := range offered {
		for _, entry := range usersOwn(agents, other) {
			if name, _, _ := strings.Cut(entry, "="); !found[name] && e.Marks[name] == e.mark(entry) {
				found[name] = true
				env = append(env, entry)
			}
		}
	}
	missing = slices.DeleteFunc(slices.Sorted(maps.Keys(e.Marks)), func(name string) bool { return found[name] })
	return append(env, e.Saved...), missing
}

// Over returns the whole environment or, if that is gone, what was saved over a client's.
func (e Environment) Over(agents agent.Registry, client []string) []string {
	if e.Whole != nil {
		return e.Whole
	}
	rest := agent.DropEnv(client, func(name string) bool { return isSaved(agents, name) })
	return append(rest, e.Saved...)
}

// Replaced keeps a client's environment in place of this one. The agents' homes stay, since the session is there.
func (e Environment) Replaced(agents agent.Registry, client []string) Environment {
	isHome := func(name string) bool { return name != "PATH" && isSaved(agents, name) }
	homes := agent.DropEnv(e.Saved, func(name string) bool { return !isHome(name) })
	return Keep(agents, append(agent.DropEnv(client, isHome), homes...))
}

// Recovered has the whole environment again, from that of the process that still
// runs with it. Added are the variables that were set over it for that process.
func (e Environment) Recovered(agents agent.Registry, running, added []string) Environment {
	if len(running) == 0 {
		return e
	}
	if !e.IsMarked() {
		own := slices.DeleteFunc(slices.Clone(running), func(entry string) bool { return slices.Contains(added, entry) })
		return Keep(agents, agent.SetEnv(own, e.Saved...))
	}
	// A value that differs was set by a profile or a wrapper, which will do so again.
	env, missing := e.restore(agents, running)
	for _, name := range missing {
		value := agent.EnvValue(running, name)
		if value == "" {
			return e
		}
		env = append(env, name+"="+value)
	}
	e.Whole = env
	return e
}

// changedDestinations names the variables that chose an endpoint or an account, and differ in a client's environment.
func (e Environment) changedDestinations(agents agent.Registry, client []string) []string {
	e.Whole = nil
	_, missing := e.restore(agents, client)
	return slices.DeleteFunc(missing, func(name string) bool { return !matchesAny(destinations, name) })
}

func isSaved(agents agent.Registry, name string) bool {
	for _, a := range agents {
		if a.HomeVar != "" && a.HomeVar == name {
			return true
		}
	}
	return name == "PATH"
}
