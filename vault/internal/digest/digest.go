// Package digest reads what a transcript has gained into the index.
//
//	digest.go  deciding what is new, and cutting it into chunks
//	fold.go    what each record adds to the facts about its file
//	text.go    the text of a record, as it is indexed
//	title.go   which prompt names a session
//	usage.go   the tokens of each response
//	edits.go   the files that were changed
//	saved.go   tool results that have files of their own
package digest

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/packed"
	"github.com/hailmux/hailmux/vault/internal/tree"
)

// A Digester indexes transcripts, one step at a time. It must be closed.
type Digester struct {
	// ChunkSize is how many bytes of a transcript make a full chunk. Larger
	// chunks make a smaller index sooner, and a match slower to find again.
	ChunkSize int64
	// StepSize is about how many bytes a step reads.
	StepSize int64

	scanner jsonl.Scanner
	held    index.Held
	// source stays open between the steps of an entry, to keep its place if it is compressed.
	entry  *tree.Entry
	source *packed.File
}

// Close releases the open transcript.
func (d *Digester) Close() {
	if d.source != nil {
		_ = d.source.Close() // It was only read.
	}
	d.entry = nil
	d.source = nil
}

// Current reports whether f is the whole of a transcript as it is now.
func Current(f *index.File, e *tree.Entry) bool {
	return isCurrentAt(f, e, e.Stamp)
}

// isCurrentAt is [Current] for a stamp that was just taken.
func isCurrentAt(f *index.File, e *tree.Entry, now tree.Stamp) bool {
	if f == nil || !f.Done || f.Stored != e.Stored || f.Stamp != now {
		return false
	}
	// A file can become readable without changing.
	neverRead := f.Failure == tree.Unreadable && f.Offset == 0
	return !neverRead || e.Root.Store == nil && !packed.Readable(e.Stored)
}

// Backlog estimates the bytes on disk that f lacks of a transcript.
func Backlog(f *index.File, e *tree.Entry) int64 {
	switch {
	case Current(f, e):
		return 0
	case f == nil || !mayHaveGrown(f, e, e.Stamp):
		return e.Stamp.Size
	case e.Root.AreRetold() && f.Done: // Its offset is not one in the file.
		return max(e.Stamp.Size-f.Stamp.Size, 1)
	}
	return max(e.Stamp.Size-f.Offset, 1)
}

// mayHaveGrown is false if the file was surely replaced or rewritten.
func mayHaveGrown(f *index.File, e *tree.Entry, now tree.Stamp) bool {
	if f.Stored != e.Stored || f.Failure != "" {
		return false
	}
	if f.Stamp == now || e.Root.AreRetold() {
		return true
	}
	isPlain := e.Stored == f.Path
	return isPlain && f.Stamp.Inode == now.Inode && f.Stamp.Size < now.Size
}

// Step indexes more of a transcript, and returns what is then known of it.
func (d *Digester) Step(w *index.Writer, e *tree.Entry) *index.File {
	w.HoldIn(&d.held)
	f := w.File(e.Path)
	stamp, err := d.open(e)
	if errors.Is(err, fs.ErrNotExist) {
		return &index.File{Done: true} // The next sweep finds out what became of it.
	}
	if isCurrentAt(f, e, stamp) {
		return f // Another process has indexed it already.
	}
	appendedTo := err == nil && mayHaveGrown(f, e, stamp) && f.Check == d.checksum(f.Offset)
	if !appendedTo {
		w.Delete(f)
		f = blankFile(f.ID, e)
	}
	if f.Session == "" && !f.Subagent { // It may not have been known at the last step.
		f.Session = e.Session
	}
	facts := fold{File: f, format: e.Root.Agent, source: d.source}
	f.Stamp = stamp
	if err == nil {
		err = d.read(w, &facts)
		f.Check = d.checksum(f.Offset)
	}
	if err == nil && e.Root.Beside != nil {
		beside := e.Root.Beside(tree.Original(e.Path))
		facts.addFacts(&beside)
	}
	if err != nil {
		f.Failure = tree.Cause(err)
		f.Done = true
	}
	w.Save(f, facts.usage)
	return f
}

// blankFile returns what is known of a transcript before any of it is read.
func blankFile(id int64, e *tree.Entry) *index.File {
	f := &index.File{ID: id, Path: e.Path, Stored: e.Stored, Kept: e.Kept, Part: e.Part, Subagent: e.Subagent}
	if e.Subagent {
		f.Owner = e.Session
	} else {
		f.Session = e.Session
	}
	return f
}

func (d *Digester) open(e *tree.Entry) (_ tree.Stamp, err error) {
	if d.entry != e {
		d.Close()
		d.source, err = e.Root.Open(e.Stored)
		if err != nil {
			return e.Stamp, err
		}
		d.entry = e
	}
	if e.Root.Store != nil {
		return e.Stamp, nil // It is older than the lines, so no change is missed.
	}
	return tree.StampOf(d.source.Info), nil
}

// checksum sums the bytes at both ends of what is indexed. Only a plain file can
// grow, so only there does it need telling from a rewrite. Lines that are retold
// are at hand and can change anywhere, so all of them count.
func (d *Digester) checksum(offset int64) (sum uint32) {
	if d.entry.Root.AreRetold() {
		whole := crc32.NewIEEE()
		_, _ = io.CopyN(whole, d.source.Content(), offset) // If they are fewer now, the sum differs.
		return whole.Sum32()
	}
	if d.entry.Stored != d.entry.Path {
		return 0
	}
	const sampleSize = 16 << 10
	sample := make([]byte, min(offset, sampleSize))
	for _, at := range []int64{0, offset - int64(len(sample))} {
		n, _ := d.source.ReadAt(sample, at)
		sum = crc32.Update(sum, crc32.IEEETable, sample[:n])
	}
	return sum
}

// read indexes the lines after the file's offset. A live session gains a small
// chunk with each append; once those would fill a chunk, they are read once
// more and merged, so that the index stays as small as a fresh one.
func (d *Digester) read(w *index.Writer, f *fold) error {
	resumed := f.Offset // The lines before it have given their facts already.
	start := f.Offset   // The chunk in hand begins here.
	smallChunks := f.Chunks[f.Carry.Sealed:]
	if len(smallChunks) > 0 && d.source.Bound()-smallChunks[0].Start >= d.ChunkSize {
		w.DeleteChunks(smallChunks)
		start = smallChunks[0].Start
		f.Chunks = f.Chunks[:f.Carry.Sealed]
	}
	var saved int64 // It stands for so many bytes in other files.
	endChunk := func() {
		saved = 0
		if chunk, ok := w.EndChunk(index.Span{Start: start, End: f.Offset}); ok {
			f.Chunks = append(f.Chunks, chunk)
		}
		start = f.Offset
	}
	f.Done = true // It stays so unless the step ends before the file does.
	err := d.scanner.Forward(d.source, start, d.source.Bound(), func(line jsonl.Line) bool {
		record, cause := Parse(f.format, line)
		if line.Start >= resumed {
			f.add(line, &record, cause)
		}
		if line.Start >= f.Start {
			saved += int64(ReadSaved(f.File, f.format, &record))
			f.HasSaved = f.HasSaved || saved > 0
			saidLine := len(f.SaidIn(index.Span{Start: start, End: line.End}))
			EachText(f.File, &record, func(text string, field index.Field, offset int) { w.AddText(text, field, saidLine, offset) })
		}
		if f.Offset-start+saved >= d.ChunkSize && line.End >= resumed {
			f.Done = f.Offset-resumed+saved < d.StepSize
			endChunk()
			f.Carry.Sealed = len(f.Chunks)
		}
		return f.Done
	})
	endChunk()
	return err
}

// Parse reads a line, or returns why it is skipped. The record's strings are
// valid only as long as the line's bytes.
func Parse(format *agent.Agent, line jsonl.Line) (record agent.Record, cause string) {
	if line.Blank() {
		return record, ""
	}
	if fault := line.Fault(); fault != "" {
		return record, string(fault)
	}
	record, known := format.ParseRecord(line.View())
	if !known {
		return agent.Record{ID: record.ID, Parent: record.Parent}, "unknown record type" // It may still link other records.
	}
	return record, ""
}

// Said reports whether a message passed between the person and the agent.
func Said(f *index.File, record *agent.Record, m agent.Message) bool {
	return (m.Kind == api.MessagePrompt || m.Kind == api.MessageAnswer) && !f.Subagent && !record.Sidechain
}
