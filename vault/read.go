package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/search"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/vault/internal/digest"
	"github.com/hailmux/hailmux/vault/internal/index"
)

const (
	// A page cuts each message to maxText, and each of its halves ends at maxPage.
	maxText = 256 << 10
	maxPage = 2 << 20
)

// place is what a Position holds.
type place struct {
	file, offset int64
	// match is set for a search's hit, which is shown even if it was rewound.
	match bool
}

func (p place) position() api.Position {
	return api.Position(fmt.Sprintf("%d:%d:%t", p.file, p.offset, p.match))
}

// A stretch is a span of a file that is all live, or all rewound.
type stretch struct {
	file
	span    index.Span
	rewound bool
	// promptsBefore is how many numbered prompts the stretches before it have.
	promptsBefore int
}

// prompts returns the offsets of the stretch's prompts, if they have numbers.
func (s *stretch) prompts() []int64 {
	if s.rewound {
		return nil
	}
	return s.PromptsIn(s.span)
}

// stretches lays out all that a session holds, in the order in which it is read.
func (s *session) stretches() (all []stretch) {
	for _, p := range s.chain {
		if !slices.Contains(s.files, p.file) { // It is inherited from another session.
			all = appendStretches(all, p.file, p.Live(p.end), p.end)
		}
	}
	for _, f := range s.files {
		end := f.Offset
		if !f.Done && f.Stored == f.Path && !f.root.AreRetold() { // The indexer has not reached its end yet.
			end = f.Stamp.Size
		}
		switch i := slices.IndexFunc(s.chain, func(p piece) bool { return p.file == f }); {
		case f.Subagent || f == s.last():
			all = appendStretches(all, f, f.Live(end), end)
		case i >= 0:
			all = appendStretches(all, f, f.Live(s.chain[i].end), end)
		case f.Part != "": // Any other file only repeats one in the chain.
			all = appendStretches(all, f, nil, end)
		}
	}
	count := 0
	for i := range all {
		all[i].promptsBefore = count
		count += len(all[i].prompts())
	}
	return all
}

// appendStretches appends a file's live spans, and as rewound all that lies between them before end.
func appendStretches(all []stretch, f file, live []index.Span, end int64) []stretch {
	at := f.Start
	for _, span := range append(live, index.Span{Start: end, End: end}) {
		if at < span.Start {
			all = append(all, stretch{file: f, span: index.Span{Start: at, End: span.Start}, rewound: true})
		}
		if span.Start < span.End {
			all = append(all, stretch{file: f, span: span})
		}
		at = span.End
	}
	return all
}

// A reader steps through a conversation.
type reader struct {
	locator
	stretches []stretch
	all       bool // rewound turns and subagents are shown too
	// passesOver, if set, returns in order the spans of a file that a walk need not read.
	passesOver func(*index.File) []index.Span
}

// A spot is where a reader stands: an offset in one of its stretches.
type spot struct {
	stretch int
	offset  int64
}

func (r *reader) position(at spot) api.Position {
	return place{file: r.stretches[at.stretch].ID, offset: at.offset}.position()
}

func (r *reader) hides(s *stretch) bool { return !r.all && (s.rewound || s.Subagent) }

func (r *reader) start() spot { return spot{0, r.stretches[0].span.Start} }

// seek finds a position, or else the end. For a hidden match it shows everything.
func (r *reader) seek(position api.Position) spot {
	if position == api.PositionStart {
		return r.start()
	}
	var p place
	_, _ = fmt.Sscanf(string(position), "%d:%d:%t", &p.file, &p.offset, &p.match) // If this fails, the ID is 0, which no file has.
	end := r.start()
	for i, s := range slices.Backward(r.stretches) {
		if s.ID == p.file && s.span.Start <= p.offset {
			if p.match && r.hides(&s) {
				r.all = true
			}
			return spot{i, min(p.offset, s.span.End)}
		}
		if end == r.start() && !r.hides(&s) {
			end = spot{i, s.span.End}
		}
	}
	return end
}

// walk visits the records with messages from a spot on, or backward from just
// before it, until visit returns false. If set, worthParsing picks the lines to parse.
func (r *reader) walk(from spot, backward bool, worthParsing func(jsonl.Line) bool, visit func(start, end spot, messages []api.Message) bool) error {
	return r.walkLines(from, backward, func(stretch int, line jsonl.Line) bool {
		if worthParsing != nil && !worthParsing(line) {
			return true
		}
		messages := r.messages(&r.stretches[stretch], line)
		return messages == nil || visit(spot{stretch, line.Start}, spot{stretch, line.End}, messages)
	})
}

// walkLines is [reader.walk] for every line of the stretches that are shown.
func (r *reader) walkLines(from spot, backward bool, visit func(stretch int, line jsonl.Line) bool) error {
	step := 1
	more := true
	if backward {
		step = -1
	}
	for i := from.stretch; more && i >= 0 && i < len(r.stretches); i += step {
		s := &r.stretches[i]
		if r.hides(s) {
			continue
		}
		if err := r.open(s.file); err != nil {
			return fmt.Errorf("cannot read the transcript: %w", err)
		}
		span := s.span
		if i == from.stretch {
			span = spanFrom(span, from.offset, backward)
		}
		scan := r.scanner.Forward
		if backward {
			scan = r.scanner.Backward
		}
		for _, part := range r.spansToRead(s.File, span, backward) {
			err := scan(r.source, part.Start, part.End, func(line jsonl.Line) bool {
				more = visit(i, line) && r.ctx.Err() == nil
				return more
			})
			if err != nil {
				return fmt.Errorf("cannot read %s: %w", s.Stored, err)
			}
			if !more {
				break
			}
		}
	}
	return r.ctx.Err()
}

// spanFrom returns the part of a span that a walk from offset covers.
func spanFrom(span index.Span, offset int64, backward bool) index.Span {
	if backward {
		return index.Span{Start: span.Start, End: offset}
	}
	return index.Span{Start: offset, End: span.End}
}

// messages returns a line's messages, copied out of the scanner's buffer.
func (r *reader) messages(s *stretch, line jsonl.Line) (messages []api.Message) {
	record, _ := digest.Parse(s.root.Agent, line)
	if record.Sidechain && !r.all {
		return nil
	}
	digest.ReadSaved(s.File, s.root.Agent, &record)
	for _, m := range record.Messages {
		m.Text = strings.Clone(m.Text)
		m.Input = strings.Clone(m.Input)
		edits, script := m.Edits()
		messages = append(messages, api.Message{
			At:       place{file: s.ID, offset: line.Start}.position(),
			Kind:     m.Kind,
			Time:     record.Time,
			Text:     m.Text,
			Edits:    edits,
			Script:   script,
			Tool:     strings.Clone(m.Tool),
			CallID:   strings.Clone(m.CallID),
			Failed:   m.Failed,
			Rewound:  s.rewound,
			Subagent: s.Subagent || record.Sidechain,
		})
	}
	// A prompt may have several parts. The first bears its number.
	first := slices.IndexFunc(messages, func(m api.Message) bool { return m.Kind == api.MessagePrompt })
	if i, isNumbered := slices.BinarySearch(s.prompts(), line.Start); isNumbered && first >= 0 {
		messages[first].Number = s.promptsBefore + i + 1
	}
	return messages
}

// collect gathers about count messages, and says where they end and whether more follow.
func (r *reader) collect(from spot, backward bool, count int) (page []api.Message, edge spot, more bool, err error) {
	size := 0
	edge = from
	err = r.walk(from, backward, nil, func(start, end spot, messages []api.Message) bool {
		more = len(page) >= count || size >= maxPage
		if more {
			return false
		}
		for i := range messages {
			size += cutToFit(&messages[i])
		}
		edge = end
		if backward {
			edge = start
			slices.Reverse(messages)
		}
		page = append(page, messages...)
		return true
	})
	if backward {
		slices.Reverse(page)
	}
	return page, edge, more, err
}

// cutToFit shortens a message for a page, and returns about how many bytes it then takes.
func cutToFit(m *api.Message) (size int) {
	// lineCost is about what a line of an edit takes in JSON, beside its text.
	const lineCost = 32
	m.Cut = max(len(m.Text)-maxText, 0)
	m.Text = head(m.Text)
	m.Script = head(m.Script)
	cut := 0
	for i := range m.Edits {
		edit := &m.Edits[i]
		kept := 0
		for _, line := range edit.Lines {
			if cut > 0 || size+len(line.Text) > maxText {
				cut += len(line.Text) + len("\n")
				continue
			}
			size += len(line.Text) + lineCost
			kept++
		}
		edit.Lines = edit.Lines[:kept]
	}
	m.Cut = max(m.Cut, cut)
	return size + len(m.Text) + len(m.Script)
}

func head(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(strings.Clone(text[:maxText]), "")
}

func (v *Vault) newReader(ctx context.Context, ref Ref, all bool) (*session, *reader, error) {
	s, err := v.resolve(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	r := &reader{locator: locator{ctx: ctx}, stretches: s.stretches(), all: all || s.last().Subagent}
	if len(r.stretches) == 0 {
		r.stretches = []stretch{{file: s.last()}}
	}
	return s, r, nil
}

// Read returns a page of a conversation. It reads only the lines around the
// page, so it takes as long in a large transcript as in a small one.
func (v *Vault) Read(ctx context.Context, ref Ref, w api.Window) (api.Excerpt, error) {
	if len(w.Find) > search.MaxQuery {
		return api.Excerpt{}, search.ErrTooLong()
	}
	s, r, err := v.newReader(ctx, ref, w.All)
	if err != nil {
		return api.Excerpt{}, err
	}
	defer r.close()
	at := r.seek(w.At)
	e := api.Excerpt{Session: s.public(), Messages: []api.Message{}, All: r.all, Found: true}
	if w.Find != "" {
		at, e.Found, err = v.find(ctx, r, at, w.Find, w.Backward)
		if !e.Found || err != nil {
			return e, err
		}
	}
	before, first, moreBefore, err := r.collect(at, true, w.Before)
	if err != nil {
		return e, err
	}
	after, end, moreAfter, err := r.collect(at, false, w.After)
	e.Messages = append(e.Messages, before...)
	e.Focus = len(e.Messages)
	e.Messages = append(e.Messages, after...)
	e.First = r.position(first)
	e.End = r.position(end)
	e.MoreBefore = moreBefore
	e.MoreAfter = moreAfter
	if w.Tokens && err == nil {
		e.Turns, err = r.turnsAround(first, end)
	}
	return e, err
}
