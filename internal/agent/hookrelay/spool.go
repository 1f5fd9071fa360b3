package hookrelay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/home"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	spoolVersion = 1
	// maxSpooled keeps the spool from filling the disk while no server drains it.
	maxSpooled = 4096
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
		return
	}
	name := fmt.Sprintf("%020d-%d.json", hook.Time.UnixNano(), os.Getpid())
	_ = spoolFile(dirs, name).Write(spooled{Hook: hook})
}

// Drain passes each spooled hook to take, oldest first, and removes it afterwards.
// A hook from a newer hailmux stays for a newer server.
func Drain(dirs home.Dirs, take func(api.HookParams)) {
	waiting, _ := os.ReadDir(spoolDir(dirs))
	for _, entry := range waiting {
		if !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		file := spoolFile(dirs, entry.Name())
		var found spooled
		if file.Read(&found) == nil {
			take(found.Hook)
		}
		_ = file.Remove()
	}
}
