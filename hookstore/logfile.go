package hookstore

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hailmux/hailmux/internal/sys/bounded"
	"github.com/hailmux/hailmux/internal/sys/versioned"
)

const (
	logVersion = 1
	// A file that has grown past maxLogFileBytes replaces the older one.
	maxLogFileBytes = 2 << 20
	// maxLogRead has room for a full file and the largest event. Of a larger file, only the end is read.
	maxLogRead = 128 << 20
)

// logFile is the log on disk: the current file and the one before it.
type logFile struct {
	path     string
	position logPosition
	// writer is nil before the first write and after a failed one.
	writer *os.File
	size   int
}

// logPosition says how far the log has come. It is also the first line of each
// file, so that a file needs none of those before it.
type logPosition struct {
	Version int   `json:"version"`
	Seq     int64 `json:"after"`
	// HostSeqs holds each other machine's own number for its newest event.
	HostSeqs map[string]int64 `json:"hosts"`
}

func (p *logPosition) advance(seq int64, host string, hostSeq int64) {
	p.Seq = max(p.Seq, seq)
	if host == "" {
		return
	}
	if p.HostSeqs == nil {
		p.HostSeqs = map[string]int64{}
	}
	p.HostSeqs[host] = hostSeq
}

// openLogFile finds the position at which the last server left the log.
func openLogFile(path string) (*logFile, error) {
	file := &logFile{path: path, position: logPosition{Version: logVersion}}
	for _, path := range []string{path, file.olderPath()} {
		if err := (versioned.File{Path: path, Version: logVersion}).CheckNotNewer(); err != nil {
			return nil, err
		}
	}
	data, err := bounded.Tail(path, maxLogRead)
	file.size = len(data)
	// A crash can come between the rotation and the new file's first line.
	if file.size == 0 {
		data, err = bounded.Tail(file.olderPath(), maxLogRead)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	header, events, _ := bytes.Cut(data, []byte("\n"))
	// A torn header is no error, since the events have their own numbers.
	_ = json.Unmarshal(header, &file.position)
	for line := range bytes.Lines(events) {
		if isWhole := bytes.HasSuffix(line, []byte("}\n")); isWhole {
			fields := gjson.GetManyBytes(line, "seq", "host", "hostSeq")
			file.position.advance(fields[0].Int(), fields[1].Str, fields[2].Int())
		}
	}
	return file, nil
}

func (f *logFile) olderPath() string {
	return f.path + ".1"
}

func (f *logFile) writeLine(line []byte) error {
	if f.size > maxLogFileBytes {
		if err := f.rotate(); err != nil {
			return err
		}
	}
	var text bytes.Buffer
	if f.size == 0 {
		_ = json.NewEncoder(&text).Encode(f.position)
	} else if f.writer == nil {
		// The last write may have left half a line.
		text.WriteByte('\n')
	}
	text.Write(line)
	text.WriteByte('\n')

	if f.writer == nil {
		writer, err := os.OpenFile(f.path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		f.writer = writer
	}
	written, err := f.writer.Write(text.Bytes())
	f.size += written
	if err != nil {
		f.closeWriter()
	}
	return err
}

func (f *logFile) rotate() error {
	f.closeWriter()
	err := os.Rename(f.path, f.olderPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.size = 0
	return nil
}

func (f *logFile) closeWriter() {
	if f.writer != nil {
		_ = f.writer.Close()
		f.writer = nil
	}
}

// readAll returns the lines of both files. What cannot be read shows as a gap.
func (f *logFile) readAll() []byte {
	older, _ := bounded.Tail(f.olderPath(), maxLogRead)
	current, _ := bounded.Tail(f.path, maxLogRead)
	return slices.Concat(older, []byte("\n"), current)
}
