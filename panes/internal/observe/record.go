package observe

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/engine"
)

const (
	castFile  = "session.cast"
	hooksFile = "hooks.jsonl"

	castVersion  = 2
	maxRecording = 256 << 20
)

type castHeader struct {
	Version   int   `json:"version"`
	Width     int   `json:"width"`
	Height    int   `json:"height"`
	Timestamp int64 `json:"timestamp"`
}

type hookLine struct {
	T       float64         `json:"t"`
	Payload json.RawMessage `json:"payload"`
}

// Recorder writes a pane's output and hooks as a recording. It keeps no keys.
type Recorder struct {
	start time.Time
	untap func()
	// madeDir is its folder, if that was not there before.
	madeDir string

	mu          sync.Mutex
	cast, hooks *os.File
	partial     []byte // the start of a character that the next output completes
	size        int
	stopped     bool
}

// Record begins a recording in dir, which must not hold one.
func Record(dir string, terminal *engine.Terminal) (*Recorder, error) {
	r := &Recorder{start: time.Now()}
	if _, err := os.Stat(dir); err != nil {
		r.madeDir = dir
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	var err error
	if r.cast, err = create(dir, castFile); err != nil {
		return nil, err
	}
	if r.hooks, err = create(dir, hooksFile); err != nil {
		return nil, errors.Join(err, r.cast.Close(), os.Remove(r.cast.Name()))
	}
	cols, rows := terminal.Size()
	r.write(r.cast, castHeader{Version: castVersion, Width: cols, Height: rows, Timestamp: r.start.Unix()})
	r.untap = terminal.Tap(r.saw)
	return r, nil
}

func create(dir, name string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s already holds a recording; name another folder", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	return file, nil
}

func (r *Recorder) saw(u engine.Update) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if u.Cols > 0 {
		r.write(r.cast, []any{r.clock(), "r", fmt.Sprintf("%dx%d", u.Cols, u.Rows)})
	}
	r.partial = append(r.partial, u.Data...)
	if whole := wholeRunes(r.partial); whole > 0 {
		r.write(r.cast, []any{r.clock(), "o", string(r.partial[:whole])})
		r.partial = bytes.Clone(r.partial[whole:])
	}
}

// wholeRunes is the length of data without an unfinished character at its end.
func wholeRunes(data []byte) int {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax); i-- {
		if utf8.RuneStart(data[i]) && !utf8.FullRune(data[i:]) {
			return i
		}
	}
	return len(data)
}

// Discard closes the recording of a pane that did not open, and removes it, so
// that its folder can be named again.
func (r *Recorder) Discard() {
	if r == nil {
		return
	}
	r.Close()
	_ = os.Remove(r.cast.Name())
	_ = os.Remove(r.hooks.Name())
	if r.madeDir != "" {
		_ = os.Remove(r.madeDir)
	}
}

// Hook records a hook's payload.
func (r *Recorder) Hook(payload []byte) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.write(r.hooks, hookLine{r.clock(), payload})
}

// Exit records the end of the process.
func (r *Recorder) Exit(code int) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.write(r.cast, []any{r.clock(), "x", strconv.Itoa(code)})
}

func (r *Recorder) clock() float64 { return float64(time.Since(r.start).Microseconds()) / 1e6 }

// write adds one line. A recording that cannot go on ends, and the pane does not.
func (r *Recorder) write(file *os.File, value any) {
	if r.stopped {
		return
	}
	line, err := json.Marshal(value)
	if r.size += len(line); r.size > maxRecording {
		err = errors.New("it reached its limit of 256 MiB")
	}
	if err == nil {
		_, err = file.Write(append(line, '\n'))
	}
	if err != nil {
		r.stopped = true
		slog.Warn("a recording has stopped", "file", file.Name(), "error", err)
	}
}

// Close ends the recording.
func (r *Recorder) Close() {
	if r == nil {
		return
	}
	r.untap()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	_ = r.cast.Close() // each line was written when it came
	_ = r.hooks.Close()
}
