package digest

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
	"github.com/hailmux/hailmux/internal/text/plain"
	"github.com/hailmux/hailmux/vault/internal/index"
)

const (
	// TitleWidth is the longest title, in columns.
	TitleWidth = 200
	// maxFact bounds an id, a folder, a branch or a model's name.
	maxFact = 4096
	// maxRewind bounds the search for the record that a prompt follows.
	maxRewind = 64 << 20
)

// fold adds records to what is known of a file.
type fold struct {
	*index.File
	format *agent.Agent
	source io.ReaderAt
	usage  []index.Usage
}

// add takes the next line. If it is to be skipped, skipped is the cause.
func (f *fold) add(line jsonl.Line, r *agent.Record, skipped string) {
	f.Offset = line.End
	if skipped != "" {
		f.skip(skipped)
	} else {
		textSize := 0
		for _, m := range r.Messages {
			textSize += len(m.Text)
		}
		f.NoteBulk(line, textSize)
	}
	if r.Thread != "" {
		f.addHeader(r)
	}
	if r.Ordinal > 0 && r.Ordinal < f.Carry.FirstOwn { // A fork copied it from its ancestor.
		f.Start = line.End
		f.Carry.Meter.Read(r)
		return
	}
	if f.Subagent && f.Owner == "" {
		setFact(&f.Owner, r.Owner)
	}
	if !r.Sidechain || f.Subagent {
		f.addFacts(r)
		f.addLink(line, r)
	}
	if r.Rollback > 0 {
		f.rollBack(line, r.Rollback)
	}
	for i := range r.Messages {
		f.addEdits(&r.Messages[i])
	}
	f.addUsage(line, r)
	if slices.ContainsFunc(r.Messages, func(m agent.Message) bool { return Said(f.File, r, m) }) {
		f.Said = append(f.Said, index.Span{Start: line.Start, End: line.End})
	}
	if hasKind(r, api.MessagePrompt) && !f.Subagent && !r.Sidechain {
		f.Prompts = append(f.Prompts, line.Start)
	}
}

func (f *fold) skip(cause string) {
	i := slices.IndexFunc(f.Skipped, func(s index.Skip) bool { return s.Cause == cause })
	if i < 0 {
		i = len(f.Skipped)
		f.Skipped = append(f.Skipped, index.Skip{Cause: cause})
	}
	f.Skipped[i].Lines++
}

// setFact sets a fact to a copy of a value from the line in hand, if there is one.
func setFact(fact *string, value string) {
	if value != "" && value != *fact && len(value) <= maxFact {
		*fact = strings.Clone(value)
	}
}

// addHeader takes a record that names a thread. The first is the file's own.
func (f *fold) addHeader(r *agent.Record) {
	if f.Origin != "" { // This header is an ancestor's.
		r.Branch = ""
		if f.Base == "" && f.Carry.FirstOwn == 0 {
			setFact(&f.Origin, r.Thread)
		}
		return
	}
	setFact(&f.Session, r.Thread)
	setFact(&f.Base, r.Base)
	f.Subagent = r.Sidechain
	f.BaseEnd = max(r.BaseEnd, 0)
	f.Carry.FirstOwn = r.FirstOwn
	switch {
	case f.Base != "": // It refers to its base, and copies nothing.
		setFact(&f.Origin, cmp.Or(f.Part, r.Thread))
	case r.FirstOwn > 0: // What it has copied is passed over.
		setFact(&f.Origin, r.Thread)
	default:
		setFact(&f.Origin, cmp.Or(r.ForkedFrom, r.Thread))
	}
}

func (f *fold) addFacts(r *agent.Record) {
	if f.Cwd == "" || r.Moved {
		setFact(&f.Cwd, r.Cwd)
	}
	setFact(&f.Branch, r.Branch)
	setFact(&f.Model, r.Model)
	if r.TitleRank >= f.TitleRank && strings.TrimSpace(r.Title) != "" {
		setFact(&f.Title, plain.Fit(r.Title, TitleWidth))
		f.TitleRank = r.TitleRank
	}
	for _, m := range r.Messages {
		f.addTitle(m)
		f.Carry.Answered = f.Carry.Answered || isFromModel(m)
	}
	if !r.Time.IsZero() {
		f.Started = cmp.Or(f.Started, r.Time.UnixMilli())
		if len(r.Messages) > 0 {
			f.Updated = max(f.Updated, r.Time.UnixMilli())
		}
	}
}

// addLink follows the chain of records. Only a prompt can rewind: parallel
// tool calls branch the tree too, and drop nothing.
func (f *fold) addLink(line jsonl.Line, r *agent.Record) {
	if r.ID == "" {
		return
	}
	c := &f.Carry
	usesParents := r.Parent != "" || c.Linked
	if usesParents && r.Parent != c.LastID {
		c.LeftChain = true
	}
	if r.Detached {
		c.LeftChain = false
		c.Restarted = line.Start
	}
	if c.LeftChain && hasKind(r, api.MessagePrompt, api.MessageCommand) {
		if to, ok := f.droppedFrom(line.Start, r); ok {
			f.Jumps = append(f.Jumps, index.Jump{At: line.Start, To: to})
		}
	}
	setFact(&c.LastID, r.ID)
	c.Linked = r.Parent != ""
	if len(r.Messages) > 0 {
		c.LeftChain = false
	}
}

// droppedFrom returns the first prompt between a record and its parent.
//
// One agent may write a quick answer to a new transcript ahead of all that came
// before it. Neither the first prompt, nor one that follows that answer, is then a rewind.
func (f *fold) droppedFrom(at int64, prompt *agent.Record) (first int64, ok bool) {
	parent := prompt.Parent
	passedPrompt := false
	var firstTime time.Time
	f.backward(index.Span{Start: max(f.Start, at-maxRewind), End: at}, func(line jsonl.Line, r *agent.Record) bool {
		switch {
		case parent == "":
			return false
		case r.ID == parent && r.Detached && hasKind(prompt, api.MessageCommand):
			return false
		case r.ID == parent && !passedPrompt && len(r.Messages) == 0:
			parent = strings.Clone(r.Parent) // This is context that was written along with the prompt.
		case r.ID == parent:
			wasWrittenEarly := r.Time.After(firstTime) && len(f.PromptsIn(index.Span{End: line.Start})) == 0
			ok = passedPrompt && !wasWrittenEarly
			return false
		case !r.Sidechain && hasKind(r, api.MessagePrompt, api.MessageCommand):
			first = line.Start
			firstTime = r.Time
			passedPrompt = true
		}
		return true
	})
	if parent == "" {
		wasWrittenLate := len(f.Prompts) == 0 && prompt.Time.UnixMilli() < f.Started
		return max(f.Start, f.Carry.Restarted), len(f.Said) > 0 && !wasWrittenLate
	}
	return first, ok
}

// rollBack rewinds to before the last so many prompts.
func (f *fold) rollBack(line jsonl.Line, prompts int) {
	to := line.Start
	for _, span := range slices.Backward(f.Live(line.Start)) {
		f.backward(span, func(earlier jsonl.Line, r *agent.Record) bool {
			if prompts > 0 && hasKind(r, api.MessagePrompt) {
				to = earlier.Start
				prompts--
			}
			return prompts > 0
		})
	}
	f.Jumps = append(f.Jumps, index.Jump{At: line.Start, To: to})
}

func (f *fold) backward(span index.Span, visit func(jsonl.Line, *agent.Record) bool) {
	// These bytes have been read before. Should they fail now, nothing counts as rewound.
	_ = new(jsonl.Scanner).Backward(f.source, span.Start, span.End, func(line jsonl.Line) bool {
		r, _ := Parse(f.format, line)
		return visit(line, &r)
	})
}

func hasKind(r *agent.Record, kinds ...api.MessageKind) bool {
	return slices.ContainsFunc(r.Messages, func(m agent.Message) bool { return slices.Contains(kinds, m.Kind) })
}
