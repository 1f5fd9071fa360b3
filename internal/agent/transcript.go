package agent

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// Transcripts says where an agent's transcripts are and how to read them. Paths
// are relative to a root, which is one of the agent's homes. Without Trees the
// agent has no history; with them, Identify is required.
type Transcripts struct {
	// Parse is optional; see [Agena.ParseRecord].
	Parse func(line string) (Record, bool)
	// Trees are the folders with transcripts below them.
	Trees []string
	// Identify tells a transcript by its path, given without any ".zst".
	Identify func(path string) (Source, bool)
	// Titles is a JSON Lines file that names sessions, if the agent has one.
	Titles     string
	ParseTitle func(line string) (session, title string)
	// Retention is the age at which the agent deletes a transcript; nil for never.
	Retention func(root string) time.Duration
	// InUse reports whether a running agent holds a session; nil if it cannot be told.
	InUse func(root, session string) bool
}

// ParseRecord reads one line, which is a JSON object, and reports whether its
// type is known. It needs no earlier line, so reading can begin anywhere. The
// record's strings may be parts of line.
func (a *Agent) ParseRecord(line string) (Record, bool) {
	if a.Transcripts.Parse == nil {
		return Record{}, false
	}
	return a.Transcripts.Parse(line)
}

// RootOf returns the root that holds the transcript at an absolute path, or "".
func (s Transcripts) RootOf(transcript string) string {
	for dir := filepath.Dir(transcript); filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		root := filepath.Dir(dir)
		if relative, err := filepath.Rel(root, transcript); err == nil && slices.Contains(s.Trees, filepath.Base(dir)) {
			if _, ok := s.Identify(relative); ok {
				return root
			}
		}
	}
	return ""
}

// Source is what a transcript's path says about it.
type Source struct {
	// Session is the session that it belongs to, or empty if only its records tell.
	Session  string
	Subagent bool
	// Part names a file that others can build on. A session whose files have
	// such names is its newest file, and what that builds on.
	Part string
	// Caveat is what a person should know before resuming it.
	Caveat string
}

// MessageKind says who or what a message comes from.
type MessageKind string

// The kinds of message.
const (
	MessagePrompt     MessageKind = "prompt"     // typed by a person
	MessageCommand    MessageKind = "command"    // a typed / or ! command
	MessageAnswer     MessageKind = "answer"     // the agent's words
	MessageThinking   MessageKind = "thinking"   // its reasoning
	MessageToolCall   MessageKind = "toolCall"   // a tool's input
	MessageToolResult MessageKind = "toolResult" // a tool's output
	MessageNotice     MessageKind = "notice"     // a compaction, an interrupt or a failure
)

// Message is one piece of a conversation. Injected context, and the copies
// that transcripts hold of each message, are not messages.
type Message struct {
	Kind MessageKind
	// Text is as the transcript has it, control codes included. For a tool
	// call it is the input laid out for people, the main argument first.
	Text string
	// Tool is the tool's name. Not every agent repeats it in the result:
	// match that to its call by CallID.
	Tool, CallID string
	// Input is a tool call's input as the agent wrote it, usually JSON.
	Input string
	// Failed marks a tool result or notice that reports an error.
	Failed bool
}

// Record is what one line of a transcript says. Most lines leave most of it zero.
type Record struct {
	Time     time.Time
	Messages []Message

	Cwd, Branch, Model string
	// Title replaces an earlier one of the same or a lower TitleRank.
	Title     string
	TitleRank int

	// Tokens is what one response used. A later record with the same Response
	// corrects it. Some agents state a running Total: see [Meter].
	Tokens, Total Tokens
	Response      string

	// ID and Parent chain records into a tree. A prompt whose Parent is not the
	// record before it has rewound the conversation.
	ID, Parent string
	// Rollback is a number of prompts that this record takes back.
	Rollback int
	// Sidechain marks a subagent's record, and Owner is the session it works for.
	Sidechain bool
	Owner     string
	// Thread is set by a header. A fork may repeat those of its ancestors.
	Thread string
	// Base is the [Source.Part] whose first BaseEnd bytes come before this file.
	Base    string
	BaseEnd int64
	// Ordinal numbers records. Those below the header's FirstOwn are inherited.
	Ordinal, FirstOwn int64
}

// Say adds a message, unless it has no text.
func (r *Record) Say(kind MessageKind, text string) {
	if text != "" {
		r.Messages = append(r.Messages, Message{Kind: kind, Text: text})
	}
}

// ReadTranscript returns the records that a transcript has gained after offset,
// and the offset for the next call. It leaves a half-written last line for that
// call and skips lines that it cannot read.
func ReadTranscript(a *Agent, path string, offset int64) (records []Record, next int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, offset, err
	}
	defer file.Close()
	next = offset
	err = new(jsonl.Scanner).Forward(file, offset, math.MaxInt64, func(line jsonl.Line) bool {
		next = line.End
		if line.Fault() == "" {
			if record, known := a.ParseRecord(string(line.Bytes)); known {
				records = append(records, record)
			}
		}
		return true
	})
	return records, next, err
}

// Tokens counts tokens. Input leaves out those read from or written to a cache.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Output     int64 `json:"output"`
}

// Plus is the sum of two counts.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.Output + u.Output}
}

// A Meter turns running totals into the tokens of each response.
type Meter struct{ Total Tokens }

// Read returns the tokens of a record's response, or zero if it has none or
// repeats a total. Records must be given in order.
func (m *Meter) Read(r *Record) Tokens {
	if r.Total == (Tokens{}) {
		return r.Tokens
	}
	was, now := m.Total, r.Total
	m.Total = now
	step := Tokens{now.Input - was.Input, now.CacheRead - was.CacheRead, now.CacheWrite - was.CacheWrite, now.Output - was.Output}
	if was != (Tokens{}) && min(step.Input, step.CacheRead, step.CacheWrite, step.Output) >= 0 {
		return step
	}
	if r.Tokens == (Tokens{}) {
		return now
	}
	return r.Tokens // a first total may include what a parent or an earlier turn used
}
