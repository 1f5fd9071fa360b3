package notify

import (
	"os/exec"
	"runtime"
	"strings"

	"github.com/hailmux/hailmux/internal/agent"
)

// isOnDesktop reports whether the terminal that env describes is a window on
// this machine's desktop, and there is a program to notify that.
func isOnDesktop(env []string) bool {
	has := func(name string) bool { return agent.EnvValue(env, name) != "" }
	if has("SSH_CONNECTION") {
		return false
	}
	// macOS names the application that a process descends from.
	if !has("DISPLAY") && !has("WAYLAND_DISPLAY") && !has("__CFBundleIdentifier") {
		return false
	}
	_, err := exec.LookPath(desktopCommand(runtime.GOOS, Alert{})[0])
	return err == nil
}

// bodyEscaper guards a body twice: notify-send reads backslashes as C does, and
// the desktop reads markup, in which GNOME knows entities by name only.
var bodyEscaper = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;")

// desktopCommand passes the alert's words as arguments, never as script or markup.
func desktopCommand(system string, a Alert) []string {
	if system == "darwin" {
		const script = "display notification (item 2 of argv) with title (item 1 of argv)"
		return []string{"osascript", "-e", "on run argv", "-e", script, "-e", "end run", "--", a.Title, a.Body}
	}
	return []string{"notify-send", "--app-name=hailmux", "--", a.Title, bodyEscaper.Replace(a.Body)}
}
