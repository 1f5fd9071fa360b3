package observe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/clock"
	"github.com/hailmux/hailmux/internal/text/textfile"
)

const (
	hookStep = "hook" // a kind of step beside those of a cast
	// afterword is how long the clock runs on after a recording's last step.
	afterword  = 3 * time.Second
	maxSeconds = 1e9
	noTime     = -1.0 // what a line without one is left with
)

// Recording is a session's output and hooks, in order of time.
type Recording struct {
	// Skipped counts the lines that could not be read.
	Skipped int

	cols, rows int
	steps      []step
}

type step struct {
	at   time.Duration
	kind string
	data string
}

// Change is the status after a signal, at a time since the recording began.
type Change struct {
	At     time.Duration
	Status hookstore.Status
	Edges  []hookstore.Edge
	// Reason is the signal in words, unless it was a routine one.
	Reason *api.Reason
}

// Load reads the session.cast and hooks.jsonl of a folder, whichever exist.
func Load(dir string) (*Recording, error) {
	cast, castErr := readPart(filepath.Join(dir, castFile))
	hooks, hooksErr := readPart(filepath.Join(dir, hooksFile))
	switch err := cmp.Or(castErr, hooksErr); {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s is a file; name the folder that holds the recording", dir)
	case err != nil:
		return nil, err
	}
	r := &Recording{}
	for line := range filledLines(hooks) {
		h := hookLine{T: noTime}
		err := json.Unmarshal(line, &h)
		r.add(h.T, hookStep, string(h.Payload), err)
	}
	if err := r.addCast(cast); err != nil {
		return nil, fmt.Errorf("%s %w", filepath.Join(dir, castFile), err)
	}
	if len(r.steps) == 0 {
		return nil, fmt.Errorf("%s has no %s or %s with a readable line; make a recording with `hailmux new --record`", dir, castFile, hooksFile)
	}
	slices.SortStableFunc(r.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return r, nil
}

// readPart reads one file of a recording. A missing one is empty.
func readPart(path string) ([]byte, error) {
	data, err := bounded.ReadFile(path, maxRecording)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.Is(err, bounded.ErrTooLarge), errors.Is(err, bounded.ErrNotRegular):
		return nil, fmt.Errorf("%s should be a regular file of at most %d MiB", path, maxRecording>>20)
	}
	return data, err
}

// filledLines gives the lines that are not blank. A line that a crash cut in
// the middle of a character costs only itself.
func filledLines(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for line := range bytes.Lines(textfile.TrimBOM(data)) {
			line = bytes.TrimSpace(line)
			if len(line) > 0 && !yield(line) {
				return
			}
		}
	}
}

func (r *Recording) addCast(cast []byte) error {
	var header castHeader
	for line := range filledLines(cast) {
		if header.Version == 0 {
			if err := json.Unmarshal(line, &header); err != nil || header.Version != castVersion {
				return errors.New("does not begin with an asciicast v2 header; record it again")
			}
			r.cols = header.Width
			r.rows = header.Height
			continue
		}
		seconds := noTime
		var kind, data string
		// As an array and not a slice, it decodes no more than these.
		err := json.Unmarshal(line, &[3]any{&seconds, &kind, &data})
		r.add(seconds, kind, data, err)
	}
	return nil
}

func (r *Recording) add(seconds float64, kind, data string, err error) {
	if err != nil || kind == "" || seconds < 0 || seconds > maxSeconds {
		r.Skipped++
		return
	}
	r.steps = append(r.steps, step{time.Duration(seconds * float64(time.Second)), kind, data})
}

// Replay runs the recording through a terminal and a fold, on its own clock.
// Steps that make no sense are added to Skipped.
func (r *Recording) Replay(signals *agent.Agent, changed func(Change)) {
	p := newPlayer(signals, r.cols, r.rows, changed)
	for _, s := range r.steps {
		p.runUntil(s.at)
		if err := p.play(s); err != nil {
			r.Skipped++
		}
	}
	p.runUntil(p.now.Sub(p.start) + afterword)
}

// player runs a tracker on a recording's clock.
type player struct {
	tracker *Tracker
	reader  Reader
	start   time.Time
	now     time.Time
	// firstOutput and lastOutput span the output that has not been scanned.
	firstOutput  time.Time
	lastOutput   time.Time
	earliestScan time.Time
}

func newPlayer(a *agent.Agent, cols, rows int, changed func(Change)) *player {
	start := time.Unix(0, 0)
	terminal := engine.New(cols, rows, 0)
	p := &player{tracker: &Tracker{agent: a, terminal: terminal}, start: start, now: start}
	p.tracker.applied = func(edges []hookstore.Edge, reason *api.Reason) {
		changed(Change{At: p.now.Sub(start), Status: p.tracker.Fold.Status(), Edges: edges, Reason: reason})
	}
	p.reader = Reader{Agent: a}
	terminal.Listen(func(event engine.Event) {
		if signal := p.reader.Read(event); signal != nil {
			p.apply(signal)
		}
	})
	p.tracker.Begin(start)
	return p
}

// noteOutput is no watcher of the terminal, whose timers run on the real clock.
func (p *player) noteOutput() {
	if p.firstOutput.IsZero() {
		p.firstOutput = p.now
		p.earliestScan = p.now.Add(ScanDelay(p.tracker.IsStreaming(p.now)))
	}
	p.lastOutput = p.now
}

// runUntil moves the clock, and stops wherever a scan or a tick is due.
func (p *player) runUntil(at time.Duration) {
	end := p.start.Add(at)
	for due := p.deadline(); !due.IsZero() && !due.After(end); due = p.deadline() {
		p.now = due
		p.scanIfUnread()
		p.tracker.Tick(due)
	}
	p.now = end
}

// apply reads the screen first, as a pane does.
func (p *player) apply(signal hookstore.Signal) {
	p.scanIfUnread()
	p.tracker.Apply(signal, p.now)
}

func (p *player) scanIfUnread() {
	if !p.firstOutput.IsZero() {
		p.firstOutput = time.Time{}
		p.tracker.Scan(p.now)
	}
}

func (p *player) deadline() time.Time {
	if p.firstOutput.IsZero() {
		return p.tracker.Deadline()
	}
	scanAt := ScanAt(p.firstOutput, p.lastOutput)
	if scanAt.Before(p.earliestScan) {
		scanAt = p.earliestScan
	}
	return clock.Earliest(p.tracker.Deadline(), scanAt)
}

func (p *player) play(s step) error {
	switch s.kind {
	case hookStep:
		hook, err := p.tracker.agent.ReadHook([]byte(s.data))
		if err != nil {
			return err
		}
		p.apply(hookstore.Hook{Hook: hook, At: p.start.Add(s.at)})
	case "o":
		_, _ = p.tracker.terminal.Write([]byte(s.data))
		p.noteOutput()
	case "r":
		var cols, rows int
		if _, err := fmt.Sscanf(s.data, "%dx%d", &cols, &rows); err != nil {
			return err
		}
		p.tracker.terminal.Resize(cols, rows)
		p.noteOutput()
	case "x":
		code, err := strconv.Atoi(s.data)
		if err != nil {
			return err
		}
		p.apply(hookstore.Exit(code))
	}
	return nil
}
