package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
)

const screenVersion = 1

// Screens is a folder of screens, each a header line and a snapshot. It is safe for concurrent use.
type Screens struct {
	Dir string
	// Trouble is told the outcome of each write.
	Trouble func(error)

	// mu lets one pane at a time hold a whole snapshot in memory.
	mu sync.Mutex
}

type screenHeader struct {
	Version int    `json:"version"`
	Process int    `json:"process"`
	Cols    int    `json:"cols"`
	Rows    int    `json:"rows"`
	Unsent  []byte `json:"unsent,omitempty"`
}

// Write stores the screen of a pane's process, with the input that it has not
// read. It does nothing if ctx has ended by the time its turn comes.
func (s *Screens) Write(ctx context.Context, pane string, pid int, terminal *engine.Terminal, unsent []byte) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// This runs in the background, where nothing else would keep an emulator's fault from the server.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in a pane's emulator", "pane", pane, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("the screen of %s cannot be read: %v", pane, cause)
		}
	}()
	snapshot := terminal.Snapshot()
	header, err := json.Marshal(screenHeader{Version: screenVersion, Process: pid, Cols: snapshot.Cols, Rows: snapshot.Rows, Unsent: unsent})
	if err != nil {
		return err
	}
	err = atomicfile.WriteUnsynced(filepath.Join(s.Dir, pane), append(header, '\n'), snapshot.Data)
	s.Trouble(err)
	return err
}

// Load puts the stored screen of a pane's process on a terminal, if there is
// one, and returns the input that the process had not read.
func (s *Screens) Load(pane string, pid int, terminal *engine.Terminal) (unsent []byte) {
	data, _ := os.ReadFile(filepath.Join(s.Dir, pane))
	line, snapshot, _ := bytes.Cut(data, []byte("\n"))
	var header screenHeader
	if json.Unmarshal(line, &header) != nil || header.Version != screenVersion || header.Process != pid {
		return nil
	}
	cols, rows := terminal.Size()
	terminal.Apply(engine.Update{Snapshot: true, Cols: header.Cols, Rows: header.Rows, Data: snapshot})
	terminal.Resize(cols, rows)
	return header.Unsent
}

// Remove deletes a pane's screen.
func (s *Screens) Remove(pane string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = os.Remove(filepath.Join(s.Dir, pane))
}
