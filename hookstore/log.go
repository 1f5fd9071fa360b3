package hookstore

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
)

// Log is the event log: JSON Lines, numbered without a break across servers.
//
// [Log.Append] only queues an event. Every other method flushes the queue first
// and sees only what is past the attempt to write it. So a number that anybody
// has seen is not given to another event after a crash.
type Log struct {
	trouble func(error)

	// queueMu is never held while the disk is used.
	queueMu sync.Mutex
	lastSeq int64
	queue   []api.Event

	// fileMu is taken before queueMu.
	fileMu sync.Mutex
	file   *logFile
	recent recentEvents
	// eraseErr is the outcome of the last erasure.
	eraseErr error
	// grew is closed and replaced after each write, which wakes the followers.
	grew chan struct{}
}

// OpenLog opens the log at path. An event that cannot be stored still reaches
// those who follow. Trouble is told the outcome of each event's write, in order.
// It may call Append, but no other method of the log.
func OpenLog(path string, trouble func(error)) (*Log, error) {
	file, err := openLogFile(path)
	if err != nil {
		return nil, err
	}
	return &Log{trouble: trouble, lastSeq: file.position.Seq, file: file, grew: make(chan struct{})}, nil
}

// Append numbers an event and returns without waiting for the disk. What the
// event points to must not change afterwards.
func (l *Log) Append(event api.Event) {
	if event.Time.IsZero() {
		event.Time = time.Now()
	}
	l.queueMu.Lock()
	defer l.queueMu.Unlock()
	l.lastSeq++
	event.Seq = l.lastSeq
	l.queue = append(l.queue, event)
	// If the queue was not empty, a flush is already on its way to take it.
	if len(l.queue) == 1 {
		go l.Flush()
	}
}

// Flush returns once every event appended before it is written, or has failed to be.
func (l *Log) Flush() {
	// The queue is taken under this lock, so that events reach the file in order.
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	for _, event := range l.takeQueue() {
		l.write(event)
	}
}

func (l *Log) takeQueue() []api.Event {
	l.queueMu.Lock()
	defer l.queueMu.Unlock()
	queue := l.queue
	l.queue = nil
	return queue
}

// write stores an event and then offers it to readers. The caller holds fileMu.
func (l *Log) write(event api.Event) {
	var eraseErr error
	if event.Type == api.EventErased {
		// This comes first, so that after a crash another machine's erasure is asked for again.
		eraseErr = l.erase(event)
		l.eraseErr = eraseErr
	}
	line, err := json.Marshal(event)
	if err == nil {
		err = l.file.writeLine(line)
	}
	l.file.position.advance(event.Seq, event.Host, event.HostSeq)
	l.recent.add(event, len(line))
	close(l.grew)
	l.grew = make(chan struct{})
	l.trouble(cmp.Or(err, eraseErr))
}

// Mend begins the file again if it was deleted, so that the numbers go on after a crash.
func (l *Log) Mend() {
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	if _, err := os.Stat(l.file.path); l.file.size == 0 || !errors.Is(err, fs.ErrNotExist) {
		return
	}
	l.file.closeWriter()
	l.file.size = 0
	l.trouble(l.file.writeLine(nil))
}

// Last returns the number of the newest event.
func (l *Log) Last() int64 {
	l.Flush()
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	return l.file.position.Seq
}

// LastFrom returns another machine's number for the newest event that came from it.
func (l *Log) LastFrom(host string) (seq int64, found bool) {
	l.Flush()
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	seq, found = l.file.position.HostSeqs[host]
	return seq, found
}

// SetLastFrom gives a machine's events a place to go on from, before any has come.
func (l *Log) SetLastFrom(host string, seq int64) {
	l.Flush()
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	l.file.position.advance(0, host, seq)
	// The line has no number of ours, so only OpenLog reads it. If it cannot be
	// written, neither can the next event, which reports the trouble.
	line, _ := json.Marshal(map[string]any{"host": host, "hostSeq": seq})
	_ = l.file.writeLine(line)
}
