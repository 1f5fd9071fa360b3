package config

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// saveSettleTime outlasts the moment in which an editor has emptied or moved the file
// and not yet written the new one.
const saveSettleTime = 60 * time.Millisecond

// Live holds the last good config of a file. It is safe for concurrent use.
type Live struct {
	path     string
	agents   agent.Registry
	watchers notice.Watchers

	mu      sync.Mutex
	current *Config
	theme   string // the text of the user's theme file, if the config names one
	err     error
}

// Open loads path once. With a mistake in the file it holds the defaults, and
// Err reports the mistake.
func Open(path string, agents agent.Registry) *Live {
	l := &Live{path: path, current: Default(agents), agents: agents}
	l.Reload()
	return l
}

// Path returns the file's path, whether or not it exists.
func (l *Live) Path() string { return l.path }

// Get returns the last good config.
func (l *Live) Get() *Config {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// Err returns what is wrong with the file as it was last read, or nil.
func (l *Live) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Subscribe calls changed, which must not block, whenever Get, Err or the
// chosen theme's file changes.
func (l *Live) Subscribe(changed func()) (stop func()) { return l.watchers.Add(changed) }

// Reload reads the file now.
func (l *Live) Reload() {
	l.mu.Lock()
	next, err := Load(l.path, l.agents)
	if err != nil {
		next = l.current
	}
	theme, _ := tomlfile.Read(l.themeFile(next)) // A built-in theme has no file.
	changed := !reflect.DeepEqual(next, l.current) || string(theme) != l.theme || fmt.Sprint(err) != fmt.Sprint(l.err)
	if changed {
		l.current = next
		l.theme = string(theme)
		l.err = err
	}
	l.mu.Unlock()
	if changed {
		l.watchers.Notify()
	}
}

func (l *Live) themeFile(c *Config) string { return filepath.Join(ThemeDir(l.path), c.Theme+".toml") }

// Watch reloads whenever the file or a theme is saved, until ctx ends. It watches
// folders rather than files, which may be replaced, linked or not there yet.
func (l *Live) Watch(ctx context.Context) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch %s: %w", l.path, err)
	}
	defer watcher.Close()

	var names []string // the paths whose events matter
	reloadDue := time.After(0)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-reloadDue:
			theme := l.themeFile(l.Get())
			names = nil
			for _, path := range []string{l.path, theme} {
				route, err := watchRoute(watcher, path)
				if err != nil {
					return fmt.Errorf("watch %s: %w", path, err)
				}
				names = append(names, route...)
			}
			l.Reload()
			if l.themeFile(l.Get()) != theme { // The new theme's file is not watched yet.
				reloadDue = time.After(0)
			}
		case event := <-watcher.Events:
			// Any theme may be the one whose mistake keeps the config from loading.
			if slices.Contains(names, event.Name) || filepath.Ext(event.Name) == ".toml" {
				reloadDue = time.After(saveSettleTime)
			}
		case <-watcher.Errors: // Events were lost.
			reloadDue = time.After(saveSettleTime)
		}
	}
}

// watchRoute watches each folder on the way from path to the real file, and
// returns the names whose events matter.
func watchRoute(watcher *fsnotify.Watcher, path string) (names []string, err error) {
	const maxLinks = 16
	for range maxLinks {
		dir, name := nearestFolder(path)
		if err := watcher.Add(dir); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		path = filepath.Join(dir, name)
		names = append(names, dir, path)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return names, nil
}

// nearestFolder returns the real path of the deepest existing folder above
// path, and the name in it that leads to path.
func nearestFolder(path string) (dir, name string) {
	for {
		parent := filepath.Dir(path)
		if dir, err := filepath.EvalSymlinks(parent); err == nil {
			return dir, filepath.Base(path)
		}
		if parent == path {
			return parent, ""
		}
		path = parent
	}
}
