package panes

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent/launch"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
	"github.com/hailmux/hailmux/panes/internal/pane"
	"github.com/hailmux/hailmux/panes/internal/store"
	"github.com/hailmux/hailmux/panes/internal/timeline"
)

// erase implements the call [api.Erase].
func (m *Manager) erase(_ context.Context, params api.EraseParams) (api.Nothing, error) {
	if slices.ContainsFunc(params.Sessions, func(e api.Erasure) bool { return e.Session == "" }) {
		return api.Nothing{}, api.Errorf(api.CodeUsage, "%s needs the whole id of each session", api.Erase.Name)
	}
	m.drainSpool() // or a hook that waits there would bring text back
	var err error
	for _, p := range m.all() {
		err = errors.Join(err, p.Erase(params.Sessions))
	}
	// It is written even if nothing changes, since an earlier try may have changed only the memory.
	err = errors.Join(err, m.updateClosed(func(closed []store.Pane) []store.Pane { return withoutGone(closed, params.Sessions) }))
	return api.Nothing{}, errors.Join(err, eraseShared(&m.shared, params.Sessions))
}

// EraseStored is the call [api.Erase] for when no server runs. The caller must keep one from starting.
func EraseStored(dirs home.Dirs, erasures []api.Erasure) error {
	ignore := func(error) {} // each write returns its error too
	shared := &pane.Shared{
		Dirs:    dirs,
		Store:   storeIn(dirs.State, ignore),
		Screens: screensIn(dirs.State, ignore),
	}
	shared.Checkouts.Timelines = timeline.NewSet(dirs, ignore)
	defer shared.Checkouts.Timelines.Close()
	shared.Checkouts.Timelines.FindStored()
	var err error
	if shared.Events, err = hookstore.OpenLog(filepath.Join(dirs.State, eventLogName), ignore); err != nil {
		return err
	}
	for _, name := range shared.Store.Names() {
		err = errors.Join(err, eraseDocument(shared, name, erasures))
	}
	return errors.Join(err, eraseShared(shared, erasures))
}

func eraseDocument(shared *pane.Shared, name string, erasures []api.Erasure) error {
	switch name {
	case store.WorkspaceName:
		return nil
	case store.ClosedName:
		loaded, err := store.Load[[]store.Pane](shared.Store, name, store.Version)
		if loaded.Content == nil {
			return err
		}
		return shared.Store.Write(name, store.Version, withoutGone(*loaded.Content, erasures))
	default:
		loaded, err := store.Load[store.Pane](shared.Store, name, store.Version)
		if loaded.Content == nil || loaded.Content.ID != name {
			return err
		}
		return pane.EraseStored(shared, *loaded.Content, erasures)
	}
}

// withoutGone leaves out the closed panes that could no longer be reopened.
func withoutGone(closed []store.Pane, erasures []api.Erasure) []store.Pane {
	rest := append([]store.Pane{}, closed...) // an empty list must not be stored as null
	return slices.DeleteFunc(rest, func(record store.Pane) bool { return pane.IsGone(record, erasures) })
}

// eraseShared does what is left once the panes have erased their own.
func eraseShared(shared *pane.Shared, erasures []api.Erasure) (err error) {
	for _, e := range erasures {
		err = errors.Join(err, shared.Events.Erase("", e.Session))
		if e.Gone { // One that can still be resumed must keep its limits.
			err = errors.Join(err, launch.Forget(shared.Dirs, e.Agent, e.Session))
		}
	}
	err = errors.Join(err, shared.Store.Compact())
	isSetAside := func(name string) bool { return strings.HasSuffix(name, ".damaged") }
	isAny := func(string) bool { return true }
	return errors.Join(err,
		shared.Checkouts.Timelines.Scrub(context.Background()),
		removeMentions(shared.Store.Dir(), isSetAside, erasures),
		removeMentions(shared.JournalDir(), isSetAside, erasures),
		removeMentions(filepath.Join(shared.Dirs.State, "spool"), isAny, erasures))
}

// removeMentions removes those of some files in a folder that have one of the sessions' ids.
func removeMentions(dir string, among func(name string) bool, erasures []api.Erasure) (err error) {
	entries, _ := os.ReadDir(dir) // most homes have no such folder
	for _, entry := range entries {
		if !among(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		data, readErr := bounded.ReadFile(path, versioned.MaxSize)
		isUnsearchable := errors.Is(readErr, bounded.ErrTooLarge)
		if isUnsearchable || slices.ContainsFunc(erasures, func(e api.Erasure) bool { return bytes.Contains(data, []byte(e.Session)) }) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
