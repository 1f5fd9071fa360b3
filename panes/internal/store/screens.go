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

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/internal/sys/atomicfile"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	screenVersion = 1
	// maxScreen has room for the longest scrollback. A larger file counts as missing.
	maxScreen = 2 << 30
	// maxVersionOffset is how far into a file its version is looked for.
	maxVersionOffset = 4 << 10
)

// Screens keeps each pane's screen in two parts: a checkpoint, which is a header
// line and a snapshot, and a log of the output since. A process that has printed
// little has only the log, and one that has ended has only the checkpoint. It is
// safe for concurrent use.
type Screens struct {
	Dir    string
	LogDir string
	// Trouble is told the outcome of each write, and why a log has failed.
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
	// Log is where the log continues the snapshot, and Ended says that no output
	// followed it. A hailmux that keeps no log writes neither.
	Log   *engine.Position `json:"log,omitempty"`
	Ended bool             `json:"ended,omitempty"`
}

func (s *Screens) path(pane string) string    { return filepath.Join(s.Dir, pane) }
func (s *Screens) logPath(pane string) string { return filepath.Join(s.LogDir, pane) }

// Begin has a blank terminal log the output of a new process. It does not wait for the disk.
func (s *Screens) Begin(pane string, pid int, terminal *engine.Terminal) {
	terminal.KeepLog(engine.LogOptions{Path: s.logPath(pane), Process: pid, Failed: s.Trouble})
}

// HasLog reports whether the file of a pane's log is there.
func (s *Screens) HasLog(pane string) bool {
	_, err := os.Stat(s.logPath(pane))
	return err == nil
}

// Write stores a checkpoint of a pane's process, with the input that it has not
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
			err = fmt.Errorf("the screen of pane %s cannot be read: %v", pane, cause)
		}
	}()
	err = s.write(pane, pid, terminal, unsent)
	s.Trouble(err)
	return err
}

func (s *Screens) write(pane string, pid int, terminal *engine.Terminal, unsent []byte) error {
	if s.isNewer(pane) {
		return fmt.Errorf("%s %w", s.path(pane), versioned.ErrNewer)
	}
	checkpoint := terminal.Checkpoint()
	if checkpoint.Position != nil { // Another process may have begun while this waited its turn.
		pid = checkpoint.Process
	}
	header, err := json.Marshal(screenHeader{
		Version: screenVersion, Process: pid, Cols: checkpoint.Cols, Rows: checkpoint.Rows, Unsent: unsent,
		Log: checkpoint.Position, Ended: checkpoint.Position == nil,
	})
	if err != nil {
		return err
	}
	if err := atomicfile.WriteUnsynced(s.path(pane), append(header, '\n'), checkpoint.Data); err != nil {
		return err
	}
	checkpoint.MarkStored()
	return nil
}

func (s *Screens) isNewer(pane string) bool {
	head, _ := bounded.Head(s.path(pane), maxVersionOffset)
	header, _, _ := bytes.Cut(head, []byte("\n"))
	return gjson.GetBytes(header, "version").Int() > screenVersion
}

// Finish stores the last screen of a process whose PTY is closed. If that fails,
// which is a warning, the log stays in its place.
func (s *Screens) Finish(ctx context.Context, pane string, pid int, terminal *engine.Terminal) {
	if s.Write(ctx, pane, pid, terminal, nil) == nil {
		_ = engine.RemoveLog(s.logPath(pane))
	}
}

// Load puts the stored screen of a process that has ended on a terminal.
func (s *Screens) Load(record Pane, terminal *engine.Terminal) {
	cols, rows := terminal.Size()
	header := s.loadCheckpoint(record, terminal)
	if header.Log != nil { // The last checkpoint was never written.
		_, err := terminal.Replay(s.logPath(record.ID), record.Process.PID, *header.Log, record.Modes)
		if showsPart := header.Version != 0; err != nil && showsPart {
			terminal.MarkGap(nil)
		}
	}
	terminal.Resize(cols, rows)
}

// Resume puts the screen of a process that an earlier server read on a terminal,
// marks any gap, and has the terminal go on logging. With handedOver, that server
// ended with a checkpoint. It returns the input that the process had not read then.
func (s *Screens) Resume(record Pane, terminal *engine.Terminal, handedOver bool) (unsent []byte) {
	cols, rows := terminal.Size()
	header := s.loadCheckpoint(record, terminal)
	options := engine.LogOptions{Path: s.logPath(record.ID), Process: record.Process.PID, Failed: s.Trouble}
	replayed := false
	if header.Log != nil {
		var err error
		options.Stored = *header.Log
		options.From, err = terminal.Replay(options.Path, options.Process, options.Stored, record.Modes)
		replayed = err == nil
	}
	if !replayed {
		if !handedOver && !header.Ended {
			terminal.MarkGap(record.Modes)
		}
		_ = engine.RemoveLog(options.Path)
		// The new log skips a byte, so that nobody takes it to continue the old checkpoint.
		options.From = options.Stored
		options.From.Bytes++
	}
	terminal.KeepLog(options)
	// The new log is about to replace the old one, so what that held must be stored first.
	if terminal.NeedsCheckpoint() {
		_ = s.Write(context.Background(), record.ID, record.Process.PID, terminal, nil) // a failure is a warning
	}
	terminal.Resize(cols, rows)
	return header.Unsent
}

// loadCheckpoint applies the checkpoint of a pane's process. If there is none,
// the blank terminal stands for one at the start of the log.
func (s *Screens) loadCheckpoint(record Pane, terminal *engine.Terminal) screenHeader {
	data, _ := bounded.ReadFile(s.path(record.ID), maxScreen)
	line, snapshot, _ := bytes.Cut(data, []byte("\n"))
	var header screenHeader
	if json.Unmarshal(line, &header) != nil || header.Version != screenVersion || header.Process != record.Process.PID {
		return screenHeader{Log: &engine.Position{}}
	}
	terminal.Apply(engine.Update{Snapshot: true, Cols: header.Cols, Rows: header.Rows, Data: snapshot})
	return header
}

// Remove deletes a pane's screen, but not what a newer hailmux stored of it.
func (s *Screens) Remove(pane string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.isNewer(pane) {
		_ = os.Remove(s.path(pane))
	}
	_ = engine.RemoveLog(s.logPath(pane))
}

// Purge deletes the screen of a pane that was closed, whoever stored it.
func (s *Screens) Purge(pane string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = os.Remove(s.path(pane))
	_ = os.Remove(s.logPath(pane))
}
