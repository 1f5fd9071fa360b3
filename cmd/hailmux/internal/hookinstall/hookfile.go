// Package hookinstall puts hailmux's hooks into an agent's own settings and takes
// them out again, changing no other byte.
//
//	hookfile.go  the files: reading, planning and writing
//	entries.go   hailmux's entries among the user's hooks
//	json.go      edits to JSON that keep its layout
package hookinstall

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

const maxFileSize = 4 << 20

// State says whether an agent's settings hold hailmux's hooks.
type State string

// The states.
const (
	Absent    State = "absent"
	Installed State = "installed"
	Outdated  State = "outdated" // some are there, and installing again would change them
)

// Settings are one agent's files, as they were when they were read.
type Settings struct {
	adapter *agent.Agent
	env     []string
	files   []file // the hooks, and then their trust if the agent has any
}

// file has nil content if it does not exist.
type file struct {
	path    string
	content []byte
}

// Path returns the file that holds a's hooks in env.
func Path(a *agent.Agent, env []string) string {
	return filepath.Join(a.Home(env), a.Settings.HookFile)
}

// Read reads the settings that a would use in env.
func Read(a *agent.Agent, env []string) (*Settings, error) {
	if a.Settings.HookFile == "" {
		return nil, fmt.Errorf("%s has no file to install hooks in", a.Name)
	}
	s := &Settings{adapter: a, env: env, files: []file{{path: Path(a, env)}}}
	if name := a.Settings.TrustFile; name != "" {
		s.files = append(s.files, file{path: filepath.Join(a.Home(env), name)})
	}
	for i := range s.files {
		if err := s.files[i].read(); err != nil {
			return nil, s.files[i].refuse(err)
		}
	}
	if err := s.hooks().check(); err != nil {
		return nil, s.files[0].refuse(err)
	}
	return s, nil
}

func (s *Settings) hooks() document { return s.files[0].content }

// State says what the settings hold.
func (s *Settings) State() State {
	if len(s.hooks().ours()) == 0 {
		return Absent
	}
	if changes, err := s.plan(s.hooks()); err != nil || len(changes) > 0 || !s.hooks().complete(s.adapter) {
		return Outdated
	}
	return Installed
}

// Install adds or renews the hooks, and reports whether anything changed.
func (s *Settings) Install() (changed bool, err error) {
	hooks := s.hooks()
	if !hooks.complete(s.adapter) {
		if hooks, err = hooks.without().with(s.adapter); err != nil {
			return false, s.files[0].refuse(err)
		}
	}
	return s.save(hooks)
}

// Uninstall removes the hooks, and reports whether anything changed.
func (s *Settings) Uninstall() (changed bool, err error) { return s.save(s.hooks().without()) }

// plan returns the files that change when the hooks become these.
func (s *Settings) plan(hooks document) ([]file, error) {
	next := slices.Clone(s.files)
	next[0].content = hooks
	if len(next) > 1 {
		var err error
		next[1].content, err = s.adapter.Settings.Retrust(next[1].content, s.env, s.hooks().handlers(), hooks.handlers())
		if err != nil {
			return nil, next[1].refuse(err)
		}
	}
	return slices.DeleteFunc(next, func(f file) bool {
		return slices.ContainsFunc(s.files, func(old file) bool { return old.path == f.path && bytes.Equal(old.content, f.content) })
	}), nil
}

// save checks every file before it writes the first, since one without the other raises a review.
func (s *Settings) save(hooks document) (changed bool, err error) {
	changes, err := s.plan(hooks)
	if err != nil {
		return false, err
	}
	for _, f := range changes {
		if err := unix.Access(f.path, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, f.refuse(fmt.Errorf("it cannot be written (%w); make it writable first", err))
		}
	}
	for _, f := range slices.Backward(changes) {
		if err := f.write(); err != nil {
			return changed, fmt.Errorf("cannot write %s: %w", f.path, err)
		}
		changed = true
	}
	return changed, nil
}

func (f *file) read() error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return fmt.Errorf("it must be a regular file of at most %d MiB; move it aside first", maxFileSize>>20)
	}
	f.content, err = os.ReadFile(f.path)
	return err
}

func (f file) write() error {
	if f.content != nil {
		return atomicfile.Edit(f.path, f.content)
	}
	target, err := filepath.EvalSymlinks(f.path) // a link that dangled before does so again
	if err != nil {
		return err
	}
	return os.Remove(target)
}

func (f file) refuse(cause error) error { return fmt.Errorf("%s is left alone: %w", f.path, cause) }
