package hookstore

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/api"
)

// Readers get this much without reading the disk, and always the newest event.
const (
	maxRecentEvents = 256
	maxRecentBytes  = 16 << 20
)

// recentEvents is the end of the log, in memory.
type recentEvents struct {
	events     []api.Event
	sizes      []int
	totalBytes int
}

func (r *recentEvents) add(event api.Event, size int) {
	r.events = append(r.events, event)
	r.sizes = append(r.sizes, size)
	r.totalBytes += size
	for len(r.events) > 1 && r.isOverfull() {
		r.totalBytes -= r.sizes[0]
		r.events = slices.Delete(r.events, 0, 1)
		r.sizes = slices.Delete(r.sizes, 0, 1)
	}
}

func (r *recentEvents) isOverfull() bool {
	return len(r.events) > maxRecentEvents || r.totalBytes > maxRecentBytes
}

// Read sends the events after a cursor, with a gap wherever some are no longer
// kept. With follow, it goes on until ctx ends.
func (l *Log) Read(ctx context.Context, cursor int64, follow bool, send func(api.Event) error) error {
	last := l.Last() // This flushes, so all that was appended before the call is read.
	// A cursor beyond the end is from a log that has since been removed. Going
	// back to before the beginning makes the first thing sent a gap.
	if cursor > last {
		cursor = -1
	}
	for {
		view := l.viewAfter(cursor)
		if err := view.sendAfter(cursor, send); err != nil {
			return err
		}
		if !follow {
			return nil
		}
		cursor = view.lastSeq
		select {
		case <-view.grew:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// logView is a copy of the log's end, which a slow reader can send without a lock.
type logView struct {
	// stored holds the files, if the reader needs more than recent.
	stored         []byte
	recent         []api.Event
	firstRecentSeq int64
	lastSeq        int64
	// grew is closed when there is more than this view.
	grew <-chan struct{}
}

func (l *Log) viewAfter(cursor int64) logView {
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	view := logView{recent: slices.Clone(l.recent.events), lastSeq: l.file.position.Seq, grew: l.grew}
	view.firstRecentSeq = view.lastSeq - int64(len(view.recent)) + 1
	// The files are read under the lock, so that no rotation comes between the two.
	if cursor+1 < view.firstRecentSeq {
		view.stored = l.file.readAll()
	}
	return view
}

func (v logView) sendAfter(cursor int64, send func(api.Event) error) error {
	for _, event := range v.eventsAfter(cursor) {
		if event.Seq > cursor+1 {
			if err := send(gapUpTo(event.Seq - 1)); err != nil {
				return err
			}
		}
		if err := send(event); err != nil {
			return err
		}
		cursor = event.Seq
	}
	if cursor < v.lastSeq {
		return send(gapUpTo(v.lastSeq))
	}
	return nil
}

func gapUpTo(seq int64) api.Event {
	return api.Event{Seq: seq, Time: time.Now(), Type: api.EventGap}
}

func (v logView) eventsAfter(cursor int64) []api.Event {
	var events []api.Event
	for line := range bytes.Lines(v.stored) {
		// Headers and the cursors of hosts have no number, and a torn line does not parse.
		seq := gjson.GetBytes(line, "seq").Int()
		if seq <= max(cursor, 0) || seq >= v.firstRecentSeq {
			continue
		}
		var event api.Event
		if err := json.Unmarshal(line, &event); err != nil {
			continue
		}
		events = append(events, event)
		cursor = seq
	}
	for _, event := range v.recent {
		if event.Seq > cursor {
			events = append(events, event)
		}
	}
	return events
}
