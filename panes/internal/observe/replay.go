package observe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/hailmux/hailmux/engine"
	"github.com/hailmux/hailmux/hookstore"
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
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
	cast, castErr := readLines(filepath.Join(dir, castFile))
	hooks, hooksErr := readLines(filepath.Join(dir, hooksFile))
	switch err := cmp.Or(castErr, hooksErr); {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s is a file; name the folder that holds the recording", dir)
	case err != nil:
		return nil, err
	}
	r := &Recording{}
	if len(cast) > 0 {
		var header castHeader
		if err := json.Unmarshal(cast[0], &header); err != nil || header.Version != castVersion {
			return nil, fmt.Errorf("%s does not begin with an asciicast v2 header; record it again", filepath.Join(dir, castFile))
		}
		r.cols, r.rows, cast = header.Width, header.Height, cast[1:]
	}
	for _, line := range hooks {
		h := hookLine{T: noTime}
		err := json.Unmarshal(line, &h)
		r.add(h.T, hookStep, string(h.Payload), err)
	}
	for _, line := range cast {
		seconds, kind, data := noTime, "", ""
		err := json.Unmarshal(line, &[]any{&seconds, &kind, &data})
		r.add(seconds, kind, data, err)
	}
	if len(r.steps) == 0 {
		return nil, fmt.Errorf("%s has no %s or %s with a readable line; make a recording with `hailmux new --record`", dir, castFile, hooksFile)
	}
	slices.SortStableFunc(r.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return r, nil
}

// readLines gives the lines that are not blank. A missing file has none.
func readLines(path string) (lines [][]byte, err error) {
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines, err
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

// player is a tracker on a recording's clock.
type player struct {
	tracker
	start, now time.Time
}

func newPlayer(signals *agent.Agent, cols, rows int, changed func(Change)) *player {
	start := time.Unix(0, 0)
	p := &player{tracker{signals: signals, terminal: engine.New(cols, rows, 0)}, start, start}
	p.applied = func(now time.Time, edges []hookstore.Edge) {
		c := Change{At: now.Sub(start), Status: p.fold.Status(), Edges: edges}
		if len(p.reasons) > 0 {
			c.Reason, p.reasons = &p.reasons[0], nil
		}
		changed(c)
	}
	p.terminal.Listen(func(e engine.Event) { p.event(e, p.now) })
	p.terminal.Watch(func() { p.damage(p.now) })
	p.apply(hookstore.Tick{}, start)
	return p
}

func (p *player) runUntil(at time.Duration) {
	end := p.start.Add(at)
	for due := p.deadline(); !due.IsZero() && !due.After(end); due = p.deadline() {
		p.now = due
		p.wake(due)
	}
	p.now = end
}

func (p *player) play(s step) (err error) {
	switch s.kind {
	case hookStep:
		err = p.hook([]byte(s.data), p.start.Add(s.at), p.now)
	case "o":
		_, err = p.terminal.Write([]byte(s.data))
	case "r":
		var cols, rows int
		if _, err = fmt.Sscanf(s.data, "%dx%d", &cols, &rows); err == nil {
			p.terminal.Resize(cols, rows)
		}
	case "x":
		var code int
		if code, err = strconv.Atoi(s.data); err == nil {
			p.apply(hookstore.Exit(code), p.now)
		}
	}
	return err
}
