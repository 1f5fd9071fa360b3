package config

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/agent/definition"
	"github.com/hailmux/hailmux/internal/sys/notice"
	"github.com/hailmux/hailmux/internal/sys/watch"
	"github.com/hailmux/hailmux/internal/text/tomlfile"
)

// saveSettleTime outlasts the moment in which an editor has emptied or moved the file
// and not yet written the new one.
const saveSettleTime = 60 * time.Millisecond

// Live holds the last good config of a file. It is safe for concurrent use.
type Live struct {
	path     string
	watchers notice.Watchers

	mu      sync.Mutex
	current *Config
	theme   string // the text of the user's theme file, if the config names one
	err     error
}

// Open loads path once. With a mistake in the file it holds the defaults, and
// Err reports the mistake.
func Open(path string, agents agent.Registry) *Live {
	l := &Live{path: path, current: Default(agents)}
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
	next, err := Load(l.path, l.current.Agents)
	if err != nil {
		next = new(*l.current)
		next.Agents, _ = Agents(l.path, next.Agents)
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

// Watch reloads whenever the file, its theme or an agent is saved, until ctx ends. After
// each look, unwatched is told why a save would go unheard, or nil. The file is
// then read again at each of the hints.
func (l *Live) Watch(ctx context.Context, hints func(hint func()) (stop func()), unwatched func(error)) {
	watch.Follow(ctx, saveSettleTime, hints, func(w *watch.Watcher) {
		watchFile(w, l.path)
		watchFile(w, AgentDir(l.path))
		definitions, _ := definition.Files(AgentDir(l.path))
		for _, path := range definitions {
			watchFile(w, path)
		}
		l.Reload()
		for _, theme := range l.themesThatMatter() {
			watchFile(w, theme)
		}
		if l.Err() != nil { // A theme that is missing may be about to appear.
			watchFile(w, ThemeDir(l.path))
		}
		l.Reload() // A theme may have been saved before its watch began.
		unwatched(w.Err())
	})
}

func watchFile(w *watch.Watcher, path string) {
	w.Path(path)
	w.Content(path)
}

// themesThatMatter is the chosen theme's file. While the config does not load it
// is all the others too, since the mistake may be in any.
func (l *Live) themesThatMatter() []string {
	files := []string{l.themeFile(l.Get())}
	if l.Err() == nil {
		return files
	}
	entries, _ := os.ReadDir(ThemeDir(l.path))
	for _, entry := range entries {
		files = append(files, filepath.Join(ThemeDir(l.path), entry.Name()))
	}
	return files
}
