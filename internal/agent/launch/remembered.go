package launch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const rememberedVersion = 1

// Remembered is how a session ran last, in a pane or in print mode. The json tags are a stored format.
type Remembered struct {
	Args      []string              `json:"args,omitempty"`
	Profile   string                `json:"profile,omitempty"`
	SafeTools bool                  `json:"safeTools,omitempty"`
	Cwd       string                `json:"cwd"`
	Last      agent.SessionSettings `json:"last,omitzero"`
	Wrapper   Wrapper               `json:"wrapper,omitzero"`
	// Scripted is set for a session that a run began, whose environment is each run's own.
	Scripted bool `json:"scripted,omitempty"`
	Environment

	// At is when this was stored.
	At time.Time `json:"-"`
}

// Wrapper is what stood between a shell and the agent that was started from it.
type Wrapper struct {
	// Command runs a script that passes its arguments on to the agent.
	Command []string `json:"command,omitempty"`
	// Opaque names any other wrapper. Nothing says how to resume through it, and its arguments may be secret.
	Opaque string `json:"opaque,omitempty"`
}

// RememberedPath is the file in which a session is remembered.
func RememberedPath(dirs home.Dirs, agentName, session string) string {
	name := sha256.Sum256([]byte(agentName + "\x00" + session))
	return filepath.Join(RememberedDir(dirs), fmt.Sprintf("%x.json", name[:16]))
}

// RememberedDir is the folder of those files.
func RememberedDir(dirs home.Dirs) string { return filepath.Join(dirs.Data, "launches") }

func rememberedFile(dirs home.Dirs, agentName, session string) versioned.File {
	return versioned.File{Path: RememberedPath(dirs, agentName, session), Version: rememberedVersion}
}

// Remember stores how a session runs.
func Remember(dirs home.Dirs, agentName, session string, how Remembered) error {
	return rememberedFile(dirs, agentName, session).Write(how)
}

// Recall returns how a session ran last, or nil if hailmux has not run it. A
// file that cannot be read is an error, since the session would lose its limits.
func Recall(dirs home.Dirs, agentName, session string) (*Remembered, error) {
	file := rememberedFile(dirs, agentName, session)
	how := &Remembered{}
	info, err := os.Stat(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		how.At = info.ModTime()
		err = file.Read(how)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read how session %s ran last: %w; remove that file to resume it with your defaults", session, err)
	}
	return how, nil
}

// Forget removes what is remembered of a session.
func Forget(dirs home.Dirs, agentName, session string) error {
	return rememberedFile(dirs, agentName, session).Remove()
}
