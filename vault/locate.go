package vault

import (
	"context"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search/words"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
	"github.com/hailmux/hailmux/vault/internal/packed"
)

// A snippet has about this many bytes before and after its match.
const (
	snippetBefore = 40
	snippetAfter  = 140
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
	file     *index.File
	source   *packed.File
	*buffers
}

// buffers outlive a search, so that a keystroke allocates little.
type buffers struct {
	scanner jsonl.Scanner
	sieve   words.Sieve
}

var spareBuffers sync.Pool

func (l *locator) stopped() bool {
	return l.ctx.Err() != nil || (!l.deadline.IsZero() && time.Now().After(l.deadline))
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

// locate returns a match of a term in one of a chunk's documents, or nil. A
// single word that the index vouches for is nearly always there as it was
// typed, so that is tried first.
func (l *locator) locate(term words.Term, c *chunk, said bool) (found *hit) {
	if l.stopped() {
		return nil
	}
	if err := l.open(*c.file); err != nil {
		return nil
	}
	spans := []index.Span{c.span}
	if said {
		spans = c.file.SaidIn(c.span)
	}
	source := index.BulkSkipper{Source: l.source, Bulk: c.file.Bulk}
	scan := func(worthParsing func(jsonl.Line) bool) {
		visit := func(line jsonl.Line) bool {
			at, _ := source.InFile(line.Start)
			if at >= c.file.Start && (worthParsing(line) || !said && digest.MayHaveSaved(line)) {
				found = matchLine(term, c.file, line, at, said)
			}
			return found == nil && !l.stopped()
		}
		for _, span := range spans {
			if found != nil || l.stopped() {
				return
			}
			// A file that has changed since it was indexed simply has no match.
			_ = l.scanner.Forward(source, source.Offset(span.Start), source.Offset(span.End), visit)
		}
	}
	if term.Exact {
		scan(func(line jsonl.Line) bool { return l.sieve.Likely(term, line.Bytes) })
	}
	scan(func(line jsonl.Line) bool { return l.sieve.Possible(term, line.View()) })
	return found
}

// matchLine returns the first match in the messages of a line that starts at the offset at, or nil.
func matchLine(term words.Term, f *file, line jsonl.Line, at int64, said bool) (found *hit) {
	record, _ := digest.Parse(f.root.Agent, line)
	digest.ReadSaved(f.File, f.root.Agent, &record)
	for _, m := range record.Messages {
		if found == nil && digest.Searchable(m) && digest.Said(f.File, &record, m) == said {
			words.Find([]words.Term{term}, m.Text, func(start, end int) bool {
				found = &hit{
					at:      place{file: f.ID, offset: at, match: true}.position(),
					snippet: snippet(m.Text, start, end),
				}
				return false
			})
		}
	}
	return found
}

// snippet returns a copy of the text around a match, on one line.
func snippet(text string, start, end int) string {
	from := max(start-snippetBefore, 0)
	to := min(end+snippetAfter, start+4*snippetAfter, len(text))
	var before, after string
	if from > 0 {
		before = "…"
		from += strings.IndexAny(text[from:start], " \n\t") + 1 // It starts at a word, if there is a space.
		for !utf8.RuneStart(text[from]) {
			from++
		}
	}
	if to < len(text) {
		after = "…"
		for !utf8.RuneStart(text[to]) {
			to--
		}
	}
	return strings.Clone(before + plain.Line(text[from:to]) + after)
}
