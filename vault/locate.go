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
const snippetBefore, snippetAfter = 40, 140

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
	return l.ctx.Err() != nil || !l.deadline.IsZero() && time.Now().After(l.deadline)
}

func (l *locator) open(f *index.File) (err error) {
	if l.file == f {
		return nil
	}
	l.close()
	if l.source, err = packed.Open(f.Stored); err != nil {
		return err
	}
	if l.buffers, _ = spareBuffers.Get().(*buffers); l.buffers == nil {
		l.buffers = &buffers{}
	}
	l.file = f
	return nil
}

func (l *locator) close() {
	if l.file != nil {
		_ = l.source.Close() // it was only read
		spareBuffers.Put(l.buffers)
	}
	l.file, l.source, l.buffers = nil, nil, nil
}

// locate returns a match of a term in one of a chunk's documents, or nil. A
// single word that the index vouches for is nearly always there as it was
// typed, so that is tried first.
func (l *locator) locate(term words.Term, c *chunk, said bool) (found *hit) {
	if l.stopped() || l.open(c.file.File) != nil {
		return nil
	}
	spans := []index.Span{c.span}
	if said {
		spans = c.file.SaidIn(c.span)
	}
	lean := index.Lean{Source: l.source, Bulk: c.file.Bulk}
	scan := func(worthParsing func(jsonl.Line) bool) {
		for i := 0; i < len(spans) && found == nil && !l.stopped(); i++ {
			// A file that has changed since it was indexed simply has no match.
			_ = l.scanner.Forward(lean, lean.Offset(spans[i].Start), lean.Offset(spans[i].End), func(line jsonl.Line) bool {
				if at, _ := lean.InFile(line.Start); at >= c.file.Start && worthParsing(line) {
					found = matchLine(term, c.file, line, at, said)
				}
				return found == nil && !l.stopped()
			})
		}
	}
	if term.Exact {
		scan(func(line jsonl.Line) bool { return l.sieve.Likely(term, line.Bytes) })
	}
	scan(func(line jsonl.Line) bool { return l.sieve.Possible(term, line.View()) })
	return found
}

func matchLine(term words.Term, f *file, line jsonl.Line, at int64, said bool) (found *hit) {
	record, _ := digest.Parse(f.root.Agent, line)
	for _, m := range record.Messages {
		if found == nil && digest.Searchable(m) && digest.Said(f.File, &record, m) == said {
			words.Find([]words.Term{term}, m.Text, func(start, end int) bool {
				found = &hit{place{f.ID, at, true}.position(), snippet(m.Text, start, end)}
				return false
			})
		}
	}
	return found
}

// snippet returns a copy of the text around a match, on one line.
func snippet(text string, start, end int) string {
	from, to := max(start-snippetBefore, 0), min(end+snippetAfter, start+4*snippetAfter, len(text))
	var before, after string
	if from > 0 {
		before, from = "…", from+strings.IndexAny(text[from:start], " \n\t")+1
		for !utf8.RuneStart(text[from]) {
			from++
		}
	}
	if to < len(text) {
		for after = "…"; !utf8.RuneStart(text[to]); {
			to--
		}
	}
	return strings.Clone(before + plain.Line(text[from:to]) + after)
}
