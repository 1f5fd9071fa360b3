package launch

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/proc"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// maxLogins are remembered. A pane from an older one keeps what it has.
const maxLogins = 100

// loginVars lead a program to the display and the session that the person is at.
// SSH_AUTH_SOCK is not among them, because it is a link; see [PointSSHAgent].
var loginVars = []string{
	"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS",
	"XDG_SESSION_ID", "XDG_SESSION_TYPE", "XDG_SESSION_DESKTOP", "XDG_CURRENT_DESKTOP",
	"SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE", "WSL_INTEROP",
	"SSH_CONNECTION", "SSH_CLIENT", "SSH_AGENT_PID", "SSH_ASKPASS",
}

// A login is the entries of an environment for loginVars, in their order.
type login []string

func loginOf(env []string) login {
	entries := login{}
	for _, name := range loginVars {
		if value := agent.EnvValue(env, name); value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// Logins remembers where the person has attached from, for as long as the
// keeper lives. It is safe for concurrent use.
type Logins struct {
	file versioned.File

	mu     sync.Mutex
	stored storedLogins
}

// The json tags are a stored format.
type storedLogins struct {
	Keeper proc.ID `json:"keeper"`
	Logins []login `json:"logins"` // the newest comes last
}

// OpenLogins returns the logins that an earlier server of this keeper has seen.
func OpenLogins(dirs home.Dirs, keeper proc.ID) *Logins {
	l := &Logins{file: versioned.File{Path: filepath.Join(dirs.State, "logins.json"), Version: 1, Unsynced: true}}
	if err := l.file.Read(&l.stored); err != nil || l.stored.Keeper != keeper {
		l.stored = storedLogins{Keeper: keeper}
	}
	return l
}

// Attached makes a client's login the newest.
func (l *Logins) Attached(client []string) {
	newest := loginOf(client)
	isNewest := func(other login) bool { return slices.Equal(other, newest) }
	l.mu.Lock()
	defer l.mu.Unlock()
	all := l.stored.Logins
	if len(all) > 0 && isNewest(all[len(all)-1]) {
		return
	}
	all = append(slices.DeleteFunc(all, isNewest), newest)
	l.stored.Logins = all[max(len(all)-maxLogins, 0):]
	if err := l.file.Write(l.stored); err != nil {
		slog.Warn("the next server will not know the newest login", "error", err)
	}
}

// Refresh returns env with the newest login in place of an earlier one, or of the
// server's own. A value that no login had, such as a test's own DISPLAY, stays.
func (l *Logins) Refresh(env []string) []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.stored.Logins) == 0 {
		return env
	}
	newest := l.stored.Logins[len(l.stored.Logins)-1]
	known := append([]login{loginOf(os.Environ())}, l.stored.Logins...)
	follows := func(name string) bool {
		hadIt := func(other login) bool { return agent.EnvValue(other, name) == agent.EnvValue(env, name) }
		return slices.Contains(loginVars, name) && slices.ContainsFunc(known, hadIt)
	}
	kept := agent.DropEnv(env, follows)
	return append(kept, agent.DropEnv(newest, func(name string) bool { return !follows(name) })...)
}

// ForPane returns a pane's environment for one start. The login stays if it is
// that of the caller, unless the caller only inherited it in another pane.
func (l *Logins) ForPane(env, caller []string) []string {
	isOutside := len(caller) > 0 && agent.EnvValue(caller, home.EnvPane) == ""
	if isOutside && slices.Equal(loginOf(env), loginOf(caller)) {
		return env
	}
	return l.Refresh(env)
}
