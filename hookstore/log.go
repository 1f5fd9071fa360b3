package hookstore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

const (
	logVersion    = 1
	generationMax = 2 << 20 // bytes; the log is this generation and the one before
	// What followers get without reading the disk, at most.
	recentMax, recentBytesMax = 256, 16 << 20
)

// Log is the event log: JSON Lines, numbered without a break across servers.
type Log struct {
	path    string
	trouble func(error)

	mu     sync.Mutex
	file   *os.File
	size   int
	head   logHeader // as the next generation would begin
	recent []api.Event
	sizes  []int         // of those, in bytes
	grew   chan struct{} // closed and replaced at each event
}

// logHeader begins a generation with what it needs from those before it.
type logHeader struct {
	Version int              `json:"version"`
	After   int64            `json:"after"`
	Hosts   map[string]int64 `json:"hosts"`
}

// OpenLog opens the log at path. Trouble is told the outcome of each write: an
// event that cannot be stored still reaches those who follow.
func OpenLog(path string, trouble func(error)) (*Log, error) {
	l := &Log{path: path, trouble: trouble, grew: make(chan struct{}), head: logHeader{Version: logVersion}}
	data, err := os.ReadFile(path)
	if l.size = len(data); l.size == 0 {
		data, err = os.ReadFile(l.older())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	header, events, _ := bytes.Cut(data, []byte("\n"))
	if json.Unmarshal(header, &l.head) == nil && l.head.Version > logVersion {
		return nil, fmt.Errorf("%s was written by a newer hailmux; this one is older", path)
	}
	for line := range bytes.Lines(events) {
		if fields := gjson.GetManyBytes(line, "seq", "host", "hostSeq"); bytes.HasSuffix(line, []byte("}\n")) {
			l.advance(fields[0].Int(), fields[1].Str, fields[2].Int())
		}
	}
	return l, nil
}

func (l *Log) older() string { return l.path + ".1" }

func (l *Log) advance(seq int64, host string, hostSeq int64) {
	l.head.After = max(l.head.After, seq)
	if host != "" {
		if l.head.Hosts == nil {
			l.head.Hosts = map[string]int64{}
		}
		l.head.Hosts[host] = hostSeq
	}
}

// Append numbers an event and stores it.
func (l *Log) Append(event api.Event) {
	if event.Time.IsZero() {
		event.Time = time.Now()
	}
	l.mu.Lock()
	event.Seq = l.head.After + 1
	line, err := json.Marshal(event)
	if err == nil {
		err = l.write(line)
	}
	l.advance(event.Seq, event.Host, event.HostSeq)
	l.keep(event, len(line))
	close(l.grew)
	l.grew = make(chan struct{})
	l.mu.Unlock()
	l.trouble(err)
}

func (l *Log) keep(event api.Event, size int) {
	l.recent, l.sizes = append(l.recent, event), append(l.sizes, size)
	for i, before := range slices.Backward(l.sizes[:len(l.sizes)-1]) {
		if size += before; size > recentBytesMax || len(l.sizes)-i > recentMax {
			l.recent, l.sizes = slices.Delete(l.recent, 0, i+1), slices.Delete(l.sizes, 0, i+1)
			return
		}
	}
}

func (l *Log) write(line []byte) (err error) {
	if l.size > generationMax {
		l.closeFile()
		if err := os.Rename(l.path, l.older()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		l.size = 0
	}
	var lines bytes.Buffer
	if l.size == 0 {
		_ = json.NewEncoder(&lines).Encode(l.head)
	} else if l.file == nil {
		lines.WriteByte('\n') // the last writer may have left half a line
	}
	if l.file == nil {
		if l.file, err = os.OpenFile(l.path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600); err != nil {
			return err
		}
	}
	lines.Write(append(line, '\n'))
	n, err := l.file.Write(lines.Bytes())
	if l.size += n; err != nil {
		l.closeFile()
	}
	return err
}

func (l *Log) closeFile() {
	if l.file != nil {
		_ = l.file.Close()
		l.file = nil
	}
}

// Last returns the number of the newest event.
func (l *Log) Last() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.head.After
}

// LastFrom returns another machine's number for the newest event that came from it.
func (l *Log) LastFrom(host string) (seq int64, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	seq, found = l.head.Hosts[host]
	return seq, found
}

// SetLastFrom gives a machine's events a place to go on from, before any has come.
func (l *Log) SetLastFrom(host string, seq int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.advance(0, host, seq)
	// With no number of ours, only OpenLog reads this line. The next event reports any trouble.
	line, _ := json.Marshal(map[string]any{"host": host, "hostSeq": seq})
	_ = l.write(line)
}

// Read sends the events after a cursor, with a gap wherever some are no longer
// kept. With follow, it goes on until ctx ends.
func (l *Log) Read(ctx context.Context, cursor int64, follow bool, send func(api.Event) error) error {
	if cursor > l.Last() { // a cursor into a log that has since been removed
		cursor = -1
	}
	for {
		events, last, grew := l.since(cursor)
		// The sentinel reveals a gap at the end.
		for _, event := range append(events, api.Event{Seq: last + 1}) {
			if event.Seq > cursor+1 {
				if err := send(api.Event{Seq: event.Seq - 1, Time: time.Now(), Type: api.EventGap}); err != nil {
					return err
				}
			}
			if cursor = min(event.Seq, last); event.Seq <= last {
				if err := send(event); err != nil {
					return err
				}
			}
		}
		if !follow {
			return nil
		}
		select {
		case <-grew:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (l *Log) since(cursor int64) (events []api.Event, last int64, grew <-chan struct{}) {
	l.mu.Lock()
	last, grew = l.head.After, l.grew
	recent, firstRecent := slices.Clone(l.recent), last-int64(len(l.recent))+1
	var stored []byte
	if cursor+1 < firstRecent { // under the lock, so that no generation is retired between the two
		older, _ := os.ReadFile(l.older())
		current, _ := os.ReadFile(l.path)
		stored = slices.Concat(older, []byte("\n"), current)
	}
	l.mu.Unlock()

	for line := range bytes.Lines(stored) {
		var event api.Event
		if seq := gjson.GetBytes(line, "seq").Int(); seq > max(cursor, 0) && seq < firstRecent && json.Unmarshal(line, &event) == nil {
			events, cursor = append(events, event), seq
		}
	}
	return append(events, slices.DeleteFunc(recent, func(e api.Event) bool { return e.Seq <= cursor })...), last, grew
}
