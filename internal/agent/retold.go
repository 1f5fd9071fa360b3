package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/sys/bounded"
)

// Everything that reads a transcript reads lines, each of which stands alone.
// A log of edits, or rows of a database, are therefore retold as such lines
// whenever they are opened. The lines exist only in memory.

// maxRetold is the most bytes that the lines of one transcript may take.
const maxRetold = 256 << 20

// ErrTooLongToRetell refuses a transcript that would not fit in memory.
var ErrTooLongToRetell = errors.New("conversation of over 256 MiB")

// A Store is one file that holds all of an agent's transcripts. It is the
// agent's only tree, and a transcript's path is the store's and then a name.
type Store struct {
	// Companions are the endings that, after the store's path, name the other files that a change is written to.
	Companions []string
	// List describes the transcripts in a store, and Find one of them. For what is not there, both give fs.ErrNotExist.
	List func(store string) ([]Stored, error)
	Find func(path string) (Stored, error)
	// Retell tells the transcript at a path.
	Retell func(path string, tell func(Retold)) error
}

// Stored describes a transcript in a [Store].
type Stored struct {
	Name    string
	Changed time.Time
	// Size is an estimate in bytes.
	Size int64
}

// Retold is one line of a retold transcript. As its session goes on, a
// transcript should be retold with the same lines and then more: readers keep
// their places in it by offset.
type Retold struct {
	Time     time.Time `json:"time,omitzero"`
	Messages []Message `json:"messages,omitempty"`

	// These are as in a [Record]. Subagent is a subagent's own id, in its first line.
	Subagent string `json:"subagent,omitempty"`
	Owner    string `json:"owner,omitempty"`
	Cwd      string `json:"cwd,omitempty"`
	Model    string `json:"model,omitempty"`
	Title    string `json:"title,omitempty"`
	Tokens   Tokens `json:"tokens,omitzero"`
	Response string `json:"response,omitempty"`
	Rollback int    `json:"rollback,omitempty"`

	// These are as in a [Mark].
	Begins  bool          `json:"begins,omitempty"`
	Joins   bool          `json:"joins,omitempty"`
	Outcome api.TurnState `json:"outcome,omitempty"`
	Failure string        `json:"failure,omitempty"`
}

// Say adds a message, unless it has no text.
func (r *Retold) Say(kind api.MessageKind, text string) {
	if text != "" {
		r.Messages = append(r.Messages, Message{Kind: kind, Text: text})
	}
}

// Call adds a tool call whose input is JSON.
func (r *Retold) Call(tool, id, input string) {
	r.Messages = append(r.Messages, Message{Kind: api.MessageToolCall, Tool: tool, CallID: id, Input: input})
}

// Result adds a tool's result.
func (r *Retold) Result(tool, id, text string, failed bool) {
	r.Messages = append(r.Messages, Message{Kind: api.MessageToolResult, Tool: tool, CallID: id, Text: text, Failed: failed})
}

// ParseRetold is [Transcripts.Parse] for transcripts that are retold.
func ParseRetold(text string) (Record, bool) {
	var line Retold
	if err := json.Unmarshal([]byte(text), &line); err != nil {
		return Record{}, false
	}
	r := Record{
		Time: line.Time, Messages: line.Messages,
		Thread: line.Subagent, Sidechain: line.Subagent != "", Owner: line.Owner,
		Cwd: line.Cwd, Model: line.Model, Title: line.Title, TitleRank: TitleGenerated,
		Tokens: line.Tokens, Response: line.Response, Rollback: line.Rollback,
	}
	for i, m := range r.Messages {
		if m.Kind == api.MessageToolCall {
			r.Messages[i].Text = describeInput(m.Input)
		}
	}
	switch line.Outcome {
	case api.TurnFailed:
		r.Fail(line.Failure)
	case api.TurnInterrupted:
		r.Say(api.MessageNotice, Interrupted)
	default:
	}
	return r, true
}

// MarkRetold is [Signals.Mark] for transcripts that are retold.
func MarkRetold(text string) Mark {
	var line Retold
	if err := json.Unmarshal([]byte(text), &line); err != nil {
		return Mark{Skip: true}
	}
	mark := Mark{Begins: line.Begins, Joins: line.Joins, Outcome: line.Outcome}
	if line.Outcome == api.TurnFailed {
		mark.Failure = NewFailure(line.Failure)
	}
	return mark
}

// AreRetold reports whether the lines that are read differ from what the agent has stored.
func (t Transcripts) AreRetold() bool { return t.Retell != nil || t.Store != nil }

// RetellFile returns the lines of a transcript's file, or of a copy of that.
func (t Transcripts) RetellFile(file io.ReaderAt, size int64) ([]byte, error) {
	return retoldLines(func(tell func(Retold)) error { return t.Retell(io.NewSectionReader(file, 0, size), tell) })
}

// Lines returns the lines of the transcript at a path.
func (s *Store) Lines(path string) ([]byte, error) {
	return retoldLines(func(tell func(Retold)) error { return s.Retell(path, tell) })
}

func retoldLines(retell func(tell func(Retold)) error) (_ []byte, err error) {
	// A transcript that crashed its reader would do so again at every start.
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("panic in retelling a transcript", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("its reader crashed: %v", cause)
		}
	}()
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	err = retell(func(line Retold) {
		if lines.Len() <= maxRetold {
			_ = encoder.Encode(line) // Only a time can fail, and jsonl.Time gives none that would.
		}
	})
	if lines.Len() > maxRetold {
		return nil, ErrTooLongToRetell
	}
	return lines.Bytes(), err
}

// An OpenTranscript is the lines of a transcript.
type OpenTranscript interface {
	io.ReaderAt
	io.Closer
}

type inMemory struct{ *bytes.Reader }

func (inMemory) Close() error { return nil }

// Open opens the transcript at a path, and retells it if need be.
func (t Transcripts) Open(path string) (_ OpenTranscript, size int64, err error) {
	if t.Store != nil {
		lines, err := t.Store.Lines(path)
		return inMemory{bytes.NewReader(lines)}, int64(len(lines)), err
	}
	file, size, err := bounded.Open(path)
	if err != nil {
		return nil, 0, err
	}
	if t.Retell == nil {
		return file, size, nil
	}
	defer file.Close()
	lines, err := t.RetellFile(file, size)
	return inMemory{bytes.NewReader(lines)}, int64(len(lines)), err
}

// Exists reports whether there is a transcript at a path.
func (t Transcripts) Exists(path string) bool {
	if t.Store != nil {
		_, err := t.Store.Find(path)
		return err == nil
	}
	_, err := os.Stat(path)
	return err == nil
}
