// Package home says where hailmux keeps things, and which server they belong to.
package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Variables that hailmux reads, or sets in panes.
const (
	EnvHome  = "HAILMUX_HOME"
	EnvPane  = "HAILMUX_PANE"
	EnvState = "HAILMUX_STATE" // the State folder of the pane's server
	EnvShims = "HAILMUX_SHIMS"
)

const (
	sshAgentSuffix = ".ssh"
	// maxSocketPath keeps both sockets within macOS's 104 bytes. Linux allows four more.
	maxSocketPath = 103 - len(sshAgentSuffix)
)

// Dirs are the folders of one home. They may not exist yet. The keeper hands
// them to each server as JSON, so the tags are a stored format.
type Dirs struct {
	Config string `json:"Config"` // config.toml and themes
	State  string `json:"State"`  // panes, events, logs and the socket
	Data   string `json:"Data"`   // what the user would miss: kept transcripts, archive marks, worktrees
	Cache  string `json:"Cache"`  // the index
}

// Find returns the folders that the environment selects on this machine.
func Find() (Dirs, error) {
	if dir := os.Getenv(EnvHome); dir != "" {
		dir, err := filepath.Abs(dir)
		return Under(dir).on(thisMachine()), err
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return Dirs{}, errors.New("neither HOME nor " + EnvHome + " is set; set one")
	}
	xdg := func(name, fallback string) string {
		if dir := os.Getenv(name); filepath.IsAbs(dir) {
			return filepath.Join(dir, "hailmux")
		}
		return filepath.Join(user, fallback, "hailmux")
	}
	dirs := Dirs{
		Config: xdg("XDG_CONFIG_HOME", ".config"),
		State:  xdg("XDG_STATE_HOME", ".local/state"),
		Data:   xdg("XDG_DATA_HOME", ".local/share"),
		Cache:  xdg("XDG_CACHE_HOME", ".cache"),
	}
	if state := os.Getenv(EnvState); state != "" {
		return dirs.withState(state), nil
	}
	return dirs.on(thisMachine()), nil
}

// Under returns the folders of a home that keeps everything under dir.
func Under(dir string) Dirs {
	return Dirs{
		Config: dir,
		State:  filepath.Join(dir, "state"),
		Data:   filepath.Join(dir, "data"),
		Cache:  filepath.Join(dir, "cache"),
	}
}

// IsUnderConfig reports whether these are the folders of a home that [Under] describes.
func (d Dirs) IsUnderConfig() bool { return d == Under(d.Config).withState(d.State) }

// ConfigFile is the path of the config.
func (d Dirs) ConfigFile() string { return filepath.Join(d.Config, "config.toml") }

// Log is the path of the server's log.
func (d Dirs) Log() string { return filepath.Join(d.State, "server.log") }

// Binary is the private copy of hailmux that hooks and shims run.
func (d Dirs) Binary() string { return filepath.Join(d.State, "bin", "hailmux") }

// Wiring is the folder for the files that connect agents' hooks to hailmux.
func (d Dirs) Wiring() string { return filepath.Join(d.State, "wiring") }

// Socket is the path of the server's socket. If State is too deep for one, it
// is in /tmp, and not in TMPDIR, which differs between a user's sessions.
func (d Dirs) Socket() string {
	if path := filepath.Join(d.State, "socket"); len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(d.State))
	return fmt.Sprintf("/tmp/hailmux-%d/%x", os.Geteuid(), sum[:12])
}

// SSHAgent is the link through which panes reach the newest client's ssh-agent.
func (d Dirs) SSHAgent() string { return d.Socket() + sshAgentSuffix }

// InOwnPane reports whether this process runs in a pane of this home's server.
func (d Dirs) InOwnPane() bool {
	return os.Getenv(EnvPane) != "" && os.Getenv(EnvState) == d.State
}

// MakePrivate creates a folder that only the user can enter, or makes it so.
func MakePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := checkOwner(dir); err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// CheckSocket refuses a socket in another user's folder: a client would hand
// that user its environment and its terminal.
func CheckSocket(path string) error {
	if err := checkOwner(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func checkOwner(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user; set %s to a folder of your own", dir, EnvHome)
	}
	return nil
}
