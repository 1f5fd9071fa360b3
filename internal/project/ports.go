package project

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/git"
	"github.com/hailmux/hailmux/internal/sys/filelock"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/truepath"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

// EnvPort holds the first of a worktree's ports.
const EnvPort = "HAILMUX_PORT"

// The ports lie above the usual ones of dev servers, and below those that systems give to outgoing connections.
const (
	firstPort    = 20000
	endOfPorts   = 30000
	portsEach    = 10
	portsVersion = 1
)

// portRecord has each worktree's first port, by its folder.
type portRecord struct {
	Worktrees map[string]int `json:"worktrees"`
}

// WithPort returns env for a process in a folder: with the port of the worktree that
// hailmux made there, and never with another's. It is usable even with an error.
func WithPort(dirs home.Dirs, dir string, env []string) ([]string, error) {
	env = agent.UnsetEnv(env, EnvPort)
	worktree, isOurs := git.Owned(dir)
	if !isOurs {
		return env, nil
	}
	port, err := portOf(dirs, worktree.Path)
	if err != nil {
		return env, fmt.Errorf("the worktree %s has no ports of its own: %w", worktree.Path, err)
	}
	return agent.SetEnv(env, EnvPort+"="+strconv.Itoa(port)), nil
}

// portOf gives a worktree its ports when it is first asked. They are free again once its folder is gone.
func portOf(dirs home.Dirs, worktree string) (int, error) {
	if err := os.MkdirAll(dirs.Data, 0o700); err != nil {
		return 0, err
	}
	// A run in print mode asks from a process of its own.
	lock, err := filelock.Wait(context.Background(), filepath.Join(dirs.Data, "ports.lock"))
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	file := versioned.File{Path: filepath.Join(dirs.Data, "ports.json"), Version: portsVersion}
	record, err := readOrEmpty[portRecord](file)
	if err != nil {
		return 0, err
	}
	if record.Worktrees == nil {
		record.Worktrees = map[string]int{}
	}
	if port, found := record.Worktrees[worktree]; found {
		return port, nil
	}
	maps.DeleteFunc(record.Worktrees, func(folder string, _ int) bool { return !truepath.Exists(folder) })
	port, err := record.freePort()
	if err != nil {
		return 0, err
	}
	record.Worktrees[worktree] = port
	return port, file.Write(record)
}

func (r portRecord) freePort() (int, error) {
	taken := map[int]bool{}
	for _, port := range r.Worktrees {
		taken[port] = true
	}
	for port := firstPort; port < endOfPorts; port += portsEach {
		if !taken[port] && !isInUse(port) {
			return port, nil
		}
	}
	return 0, fmt.Errorf("all from %d to %d are taken; remove some worktrees", firstPort, endOfPorts-1)
}

// isInUse reports whether some program listens on one of the ports from first on.
func isInUse(first int) bool {
	for port := first; port < first+portsEach; port++ {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
		if errors.Is(err, syscall.EADDRINUSE) {
			return true
		}
		if err == nil {
			_ = listener.Close()
		}
	}
	return false
}
