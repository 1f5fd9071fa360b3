// Package hookinstall puts hailmux's hooks into an agent's own settings and takes
// them out again, changing no other byte.
//
//	settings.go  the files: reading, planning and writing
//	entries.go   hailmux's entries among the user's hooks
//	document.go  edits to JSON that keep its layout
package hookinstall

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/text/textfile"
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
	agent *agent.Agent
	env   []string
	// events are those to install. An agent may greet one that it does not know with a dialog.
	events []string
	hooks  file
	trust  *file // nil if the agent runs hooks without having them trusted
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
	s := &Settings{agent: a, env: env, events: a.KnownHookEvents(env), hooks: file{path: Path(a, env)}}
	if err := s.hooks.read(); err != nil {
		return nil, s.hooks.refusal(err)
	}
	if _, err := parseHooks(s.hooks.content); err != nil {
		return nil, s.hooks.refusal(err)
	}
	if a.Settings.TrustFile == "" {
		return s, nil
	}
	s.trust = &file{path: filepath.Join(a.Home(env), a.Settings.TrustFile)}
	if err := s.trust.read(); err != nil {
		return nil, s.trust.refusal(err)
	}
	return s, nil
}

// document returns the hooks as they were read, for the caller to edit.
func (s *Settings) document() *document {
	d, _ := parseHooks(s.hooks.content) // Read has checked them.
	return d
}

// State says what the settings hold.
func (s *Settings) State() State {
	d := s.document()
	if len(d.ours()) == 0 {
		return Absent
	}
	changes, err := s.plan(d)
	if err != nil || len(changes) > 0 || !d.isComplete(s.agent, s.events) {
		return Outdated
	}
	return Installed
}

// Install adds or renews the hooks, and reports whether anything changed.
func (s *Settings) Install() (changed bool, err error) {
	d := s.document()
	if !d.isComplete(s.agent, s.events) {
		d.removeOurs()
		if err := d.addOurs(s.agent, s.events); err != nil {
			return false, s.hooks.refusal(err)
		}
	}
	return s.save(d)
}

// Uninstall removes the hooks, and reports whether anything changed.
func (s *Settings) Uninstall() (changed bool, err error) {
	d := s.document()
	d.removeOurs()
	return s.save(d)
}

// plan returns the files that change when the hooks become these. The trust
// comes first, so that a hook is never there without it.
func (s *Settings) plan(hooks *document) ([]file, error) {
	var changes []file
	if s.trust != nil {
		trust, err := s.agent.Settings.Retrust(s.trust.content, s.env, s.document().handlers(), hooks.handlers())
		if err != nil {
			return nil, s.trust.refusal(err)
		}
		if !bytes.Equal(trust, s.trust.content) {
			changes = append(changes, file{path: s.trust.path, content: trust})
		}
	}
	if content := hooks.content(); !bytes.Equal(content, s.hooks.content) {
		changes = append(changes, file{path: s.hooks.path, content: content})
	}
	return changes, nil
}

// save checks every file before it writes the first, since one without the other makes the agent ask for a review.
func (s *Settings) save(hooks *document) (changed bool, err error) {
	changes, err := s.plan(hooks)
	if err != nil {
		return false, err
	}
	for _, f := range changes {
		if err := unix.Access(f.path, unix.W_OK); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, f.refusal(fmt.Errorf("it cannot be written (%w); make it writable first", err))
		}
	}
	for i, f := range changes {
		err := f.write()
		if err == nil {
			continue
		}
		err = fmt.Errorf("cannot write %s: %w", f.path, err)
		if i == 0 {
			return false, err
		}
		// Only the trust can have come before, and it must not outlast the failure.
		if undoErr := s.trust.write(); undoErr != nil {
			return true, fmt.Errorf("%w; and %s cannot be put back: %w", err, s.trust.path, undoErr)
		}
		return false, err
	}
	return len(changes) > 0, nil
}

func (f *file) read() error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return fmt.Errorf("it must be a regular file of at most %d MiB; move it aside first", maxFileSize>>20)
	}
	if f.content, err = os.ReadFile(f.path); err != nil {
		return err
	}
	return textfile.Check("it", f.content)
}

func (f *file) write() error {
	if f.content != nil {
		return atomicfile.Edit(f.path, f.content)
	}
	// The target goes, and not the link: one that dangled before does so again.
	target, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

func (f *file) refusal(cause error) error { return fmt.Errorf("%s is left alone: %w", f.path, cause) }
