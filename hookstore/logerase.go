package hookstore

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
)

// Of all events, only questions hold text. An event of the type erased takes it
// out of those before it. So another machine that follows this log, now or
// later, erases its own copy of them too.

// Erase takes the text out of the questions of a pane, or else of a session. It
// returns once that is stored. Their events stay, so no reader sees a gap.
func (l *Log) Erase(pane, session string) error {
	l.Append(api.Event{Type: api.EventErased, Pane: api.NullString(pane), SessionID: session})
	l.Flush()
	l.fileMu.Lock()
	defer l.fileMu.Unlock()
	return l.eraseErr
}

// erase carries out an erasure. The caller holds fileMu.
func (l *Log) erase(erasure api.Event) error {
	for i, event := range l.recent.events {
		if erases(erasure, event) {
			l.recent.events[i] = withoutText(event)
		}
	}
	return errors.Join(eraseInFile(l.file.olderPath(), erasure), eraseInFile(l.file.path, erasure))
}

// erases reports whether an erasure applies to an event. A question that names
// no session may be any session's.
func erases(erasure, event api.Event) bool {
	if event.Question == nil || event.Host != erasure.Host {
		return false
	}
	if erasure.Pane != "" {
		return event.Pane == erasure.Pane
	}
	return event.SessionID == erasure.SessionID || event.SessionID == ""
}

func withoutText(event api.Event) api.Event {
	event.Question = &api.Question{ID: event.Question.ID, Kind: event.Question.Kind, Options: []api.Option{}}
	return event
}

// eraseInFile overwrites lines in place, which needs no room on the disk.
func eraseInFile(path string, erasure api.Event) error {
	data, err := bounded.ReadFile(path, maxLogRead)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	var offset int64
	changed := false
	for line := range bytes.Lines(data) {
		old := bytes.TrimSuffix(line, []byte("\n"))
		if erased := erasedLine(old, erasure); !bytes.Equal(erased, old) {
			if _, err := file.WriteAt(erased, offset); err != nil {
				return err
			}
			changed = true
		}
		offset += int64(len(line))
	}
	if !changed {
		return nil
	}
	return file.Sync()
}

// erasedLine returns what a line becomes, which is just as long.
func erasedLine(line []byte, erasure api.Event) []byte {
	if !bytes.Contains(line, []byte(`"question":`)) {
		return line
	}
	var event api.Event
	err := json.Unmarshal(line, &event)
	isTorn := err != nil
	if !isTorn && !erases(erasure, event) {
		return line
	}
	erased := bytes.Repeat([]byte(" "), len(line))
	if isTorn {
		return erased
	}
	if short, err := json.Marshal(withoutText(event)); err == nil && len(short) <= len(line) {
		// The spaces go before the closing brace, by which a whole line is known.
		copy(erased, short[:len(short)-1])
		erased[len(erased)-1] = '}'
	}
	return erased
}
