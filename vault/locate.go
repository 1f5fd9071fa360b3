package vault

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// With a deadline, a locator gives up at a line or a compressed file that would take it far past that.
const (
	maxHurriedLine   = 128 << 10
	maxHurriedDecode = 1 << 20
)

// hit is a match in a transcript.
type hit struct {
	at      api.Position
	snippet string
}

// A locator reads transcripts. It holds one open at a time, and must be closed.
type locator struct {
	ctx context.Context
	// deadline is not left to ctx, whose timer fires late on a busy machine.
	deadline time.Time
	// interrupted says that something was left unread, for lack of time.
	interrupted bool
	bytesRead   int

	file   *index.File
	source *packed.File
	*buffers
}

// buffers outlive a search, so that a keystroke allocates little.
type buffers struct {
	scanner jsonl.Scanner
	sieve   words.Sieve
}

var spareBuffers sync.Pool

// mayGoOn reports whether there is time for more. What is slow needs there to be no deadline.
func (l *locator) mayGoOn(slow bool) bool {
	isTooLate := !l.deadline.IsZero() && (slow || time.Now().After(l.deadline))
	if isTooLate || l.ctx.Err() != nil {
		l.interrupted = true
		return false
	}
	return true
}

func (l *locator) open(f file) (err error) {
	if l.file == f.File {
		return nil
	}
	l.close()
	l.source, err = f.root.Open(f.Stored)
	if err != nil {
		return err
	}
	l.buffers, _ = spareBuffers.Get().(*buffers)
	if l.buffers == nil {
		l.buffers = &buffers{}
	}
	l.file = f.File
	return nil
}

func (l *locator) close() {
	if l.file != nil {
		_ = l.source.Close() // It was only read.
		spareBuffers.Put(l.buffers)
	}
	l.file = nil
	l.source = nil
	l.buffers = nil
}

// ReadAt reads the open transcript while there is time.
func (l *locator) ReadAt(p []byte, offset int64) (int, error) {
	if !l.mayGoOn(l.source.Compressed() && offset > maxHurriedDecode) {
		return 0, io.ErrNoProgress
	}
	return l.source.ReadAt(p, offset)
}

// A text is a message's words. They are valid only while they are visited.
type text struct {
	words  string
	offset int // among all the text of its line
	line   place
}

func (t text) hit(start, end int) *hit {
	return &hit{at: t.line.position(), snippet: snippet(t.words, start, end)}
}

// eachText visits the messages that an occurrence may be in, until visit returns
// false. A line is parsed only if worthParsing says so, once the sieve has it.
func (l *locator) eachText(o *occurrence, worthParsing func() bool, visit func(text) bool) {
	f := o.chunk.file
	// A file that has gone or changed since it was indexed simply has no match.
	if !l.mayGoOn(false) || l.open(*f) != nil {
		return
	}
	source := index.BulkSkipper{Source: l, Bulk: f.Bulk}
	more := true
	visitLine := func(line jsonl.Line) bool {
		at, _ := source.InFile(line.Start)
		l.bytesRead += len(line.Bytes)
		if at < f.Start {
			return true
		}
		l.sieve.Load(line.View())
		hasSaved := digest.MayHaveSaved(f.File, line)
		if !worthParsing() && !hasSaved {
			return true
		}
		if more = l.mayGoOn(hasSaved || len(line.Bytes) > maxHurriedLine); !more {
			return false
		}
		record, _ := digest.Parse(f.root.Agent, line)
		l.bytesRead += digest.ReadSaved(f.File, f.root.Agent, &record)
		digest.EachText(f.File, &record, func(words string, field index.Field, offset int) {
			if more && field == o.Field {
				more = visit(text{words, offset, place{file: f.ID, offset: at, match: true}})
			}
		})
		return more
	}
	for _, span := range o.spans() {
		if err := l.scanner.Forward(source, source.Offset(span.Start), source.Offset(span.End), visitLine); err != nil || !more {
			return
		}
	}
}

// spans returns the lines that an occurrence may be in.
func (o *occurrence) spans() []index.Span {
	if !o.Field.Said() {
		return []index.Span{o.chunk.span}
	}
	said := o.chunk.file.SaidIn(o.chunk.span)
	if o.Line == 0 || int(o.Line) > len(said) {
		return said
	}
	return said[o.Line-1 : o.Line]
}

// locate returns the match of a term that is nearest to an occurrence, or nil.
func (l *locator) locate(term *words.Term, o *occurrence) (found *hit) {
	terms := []words.Term{*term}
	reached := false
	l.eachText(o, func() bool { return l.sieve.Has(term) }, func(t text) bool {
		from, to := -1, 0
		words.Find(terms, t.words, func(start, end int) bool {
			from, to = start, end
			reached = o.Step == index.Somewhere || index.StepAt(t.offset+end) >= o.Step
			return !reached
		})
		if from >= 0 {
			found = t.hit(from, to)
		}
		return !reached
	})
	return found
}
