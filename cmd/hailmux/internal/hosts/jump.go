package hosts

import (
	"log/slog"
	"os"
	"path/filepath"

	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/home"
)

// jumpShell stands in for the shell through which ssh starts the ssh to a jump
// host. That one gets none of our options. If it became the master of a shared
// connection, the user's own sessions would join it, and end with our link.
const jumpShell = `#!/bin/sh
case $2 in
"exec ssh "*) set -- -c "exec ssh -o ControlMaster=no ${2#exec ssh }" ;;
esac
exec "${HAILMUX_USER_SHELL:-/bin/sh}" "$@"
`

// jumpEnv returns the variables that make ssh use jumpShell.
func jumpEnv(dirs home.Dirs) []string {
	path := filepath.Join(dirs.State, "ssh-shell")
	if err := atomicfile.Ensure(path, []byte(jumpShell), 0o700); err != nil {
		slog.Warn("a connection to a jump host may be shared with other ssh sessions", "error", err)
		return nil
	}
	return []string{"SHELL=" + path, "HAILMUX_USER_SHELL=" + os.Getenv("SHELL")}
}
