package keeper

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// logindTimeout keeps a bus that hangs from holding up the start.
const logindTimeout = 3 * time.Second

// ownScope runs a command in the user's service manager, outside the login's session.
var ownScope = []string{"systemd-run", "--user", "--scope", "--quiet", "--collect", "--description=hailmux", "--"}

// logoutEndsProcesses reports whether logind ends this user's processes with
// their session. Only then must the keeper leave it: elsewhere the session
// lasts while the keeper does, and the service manager might not.
func logoutEndsProcesses() bool {
	if os.Getenv("XDG_RUNTIME_DIR") == "" { // This is no session of logind's.
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), logindTimeout)
	defer cancel()
	policy := askLogind(ctx, "", "Manager", "KillUserProcesses", "KillOnlyUsers", "KillExcludeUsers")
	return endsProcessesOf(os.Getenv("USER"), policy)
}

// outliveLogout returns the command, if any, that the keeper must be started
// through to outlive this login, and a notice if even that will not do.
func outliveLogout(binary string) (through []string, notice string) {
	ctx, cancel := context.WithTimeout(context.Background(), logindTimeout)
	defer cancel()
	const loss = "logging out ends every pane on this machine"
	trial := exec.CommandContext(ctx, ownScope[0], slices.Concat(ownScope[1:], []string{binary, "--help"})...)
	if said, err := trial.CombinedOutput(); err != nil {
		return nil, fmt.Sprintf("%s, since `systemd-run --user` fails (%v): %s", loss, err, strings.TrimSpace(string(said)))
	}
	through = slices.Concat([]string{trial.Path}, ownScope[1:])
	lingers := askLogind(ctx, fmt.Sprint("/user/_", os.Getuid()), "User", "Linger").Get("0").Bool()
	if !lingers {
		return through, loss + " unless you run `loginctl enable-linger`; `hailmux server restart` then clears this notice"
	}
	return through, ""
}

// askLogind returns the values of some properties as an array, which is empty without an answer.
func askLogind(ctx context.Context, object, kind string, properties ...string) gjson.Result {
	args := []string{"--json=short", "get-property", "org.freedesktop.login1", "/org/freedesktop/login1" + object, "org.freedesktop.login1." + kind}
	lines, _ := exec.CommandContext(ctx, "busctl", append(args, properties...)...).Output()
	return gjson.GetBytes(lines, "..#.data")
}

// endsProcessesOf applies logind's three settings, in the order that logoutEndsProcesses asks for them.
func endsProcessesOf(user string, policy gjson.Result) bool {
	isUser := func(name gjson.Result) bool { return name.Str == user }
	only := policy.Get("1").Array()
	excluded := policy.Get("2").Array()
	switch {
	case len(excluded) == 0 && user == "root", slices.ContainsFunc(excluded, isUser):
		return false
	case len(only) > 0:
		return slices.ContainsFunc(only, isUser)
	}
	return policy.Get("0").Bool()
}
