package hookrelay

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	spoolVersion = 1
	// These keep the spool from filling the disk while no server drains it.
	maxSpooled      = 4096
	maxSpooledBytes = 256 << 20

	spoolSuffix = ".json"
	// overflowName stands for all the hooks that found the spool full, and sorts after the others.
	overflowName = "overflow" + spoolSuffix
	// triedMark is added to a file's name each time that a server begins to take its hook.
	triedMark = ".tried"
	// maxTries allows for a server that ended for some other reason.
	maxTries = 3
	// setAsideName holds the last hook that no server survived.
	setAsideName = "hook.damaged"
)

type spooled struct {
	Hook api.HookParams `json:"hook"`
}

func spoolDir(dirs home.Dirs) string { return filepath.Join(dirs.State, "spool") }

func spoolFile(dirs home.Dirs, name string) versioned.File {
	return versioned.File{Path: filepath.Join(spoolDir(dirs), name), Version: spoolVersion, Unsynced: true}
}

// spool keeps a hook for the next server, in a file whose name sorts by time.
func spool(dirs home.Dirs, hook api.HookParams) {
	waiting, _ := os.ReadDir(spoolDir(dirs))
	if len(waiting) >= maxSpooled {
		reason := fmt.Sprintf("%d hooks waited for a server, so all later ones were dropped, up to this one", maxSpooled)
		_ = spoolFile(dirs, overflowName).Write(spooled{Hook: withoutPayload(hook, reason)})
		return
	}
	if totalSize(waiting)+int64(len(hook.Payload)) > maxSpooledBytes {
		hook = withoutPayload(hook, fmt.Sprintf("the hooks that waited for a server filled %d MiB", maxSpooledBytes>>20))
	}
	name := fmt.Sprintf("%020d-%d%s", hook.Time.UnixNano(), os.Getpid(), spoolSuffix)
	_ = spoolFile(dirs, name).Write(spooled{Hook: hook})
}

func totalSize(entries []os.DirEntry) (size int64) {
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Drain passes each spooled hook to take, oldest first, and removes it afterwards.
// A hook from a newer hailmux stays for a newer server.
func Drain(dirs home.Dirs, take func(api.HookParams)) {
	waiting, _ := os.ReadDir(spoolDir(dirs))
	for _, entry := range waiting {
		if strings.HasSuffix(entry.Name(), spoolSuffix) {
			drainFile(spoolFile(dirs, entry.Name()), take)
		}
	}
}

// drainFile counts the try before it begins, since not every crash can be recovered from.
func drainFile(file versioned.File, take func(api.HookParams)) {
	var found spooled
	err := file.Read(&found)
	if errors.Is(err, versioned.ErrDamaged) {
		slog.Warn("skipped a hook in the spool", "cause", err)
		_ = file.Remove()
	}
	if err != nil {
		return
	}
	dir, name := filepath.Split(file.Path)
	if strings.Count(name, triedMark) >= maxTries {
		aside := filepath.Join(dir, setAsideName)
		slog.Error("set aside a hook, since each try to take it crashed", "pane", found.Hook.Pane, "file", aside)
		_ = os.Rename(file.Path, aside)
		return
	}
	tried := strings.TrimSuffix(file.Path, spoolSuffix) + triedMark + spoolSuffix
	if err := os.Rename(file.Path, tried); err == nil {
		file.Path = tried
	}
	take(found.Hook)
	_ = os.Remove(file.Path)
}
