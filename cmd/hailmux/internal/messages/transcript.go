package messages

import (
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// transcript is a reader's place in the file that holds a turn.
type transcript struct {
	path   string
	offset int64
	start  time.Time // the turn's
	passed bool      // the next turn's prompt was read
}

// readNew returns the records that have come since the last call. What cannot
// be read now is tried again by the next call.
func (t *transcript) readNew(author *agent.Agent, path string, start time.Time) []agent.Record {
	t.start = start.Truncate(time.Millisecond) // Transcripts give no finer times.
	if path != t.path {
		t.path = path
		t.offset = offsetAt(author, path, t.start)
	}
	records, next, _ := agent.ReadTranscript(author, path, t.offset)
	t.offset = next
	return records
}

// ownMessages leaves out what belongs to a subagent or to another turn. End is
// nil while the turn runs.
func (t *transcript) ownMessages(records []agent.Record, end *time.Time) []agent.Message {
	var own []agent.Message
	for _, record := range records {
		if record.Sidechain || record.Time.Before(t.start) {
			continue
		}
		afterEnd := end != nil && record.Time.After(*end)
		for _, message := range record.Messages {
			if afterEnd && message.Kind == api.MessagePrompt {
				t.passed = true
			}
			if !t.passed {
				own = append(own, message)
			}
		}
	}
	return own
}

// offsetAt returns the place after the last message from before a time. It reads
// backwards, so a turn in a long session costs its own size. If the file cannot
// be read, that place is its start.
func offsetAt(author *agent.Agent, path string, start time.Time) int64 {
	file, size, err := author.Transcripts.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	var offset int64
	_ = new(jsonl.Scanner).Backward(file, 0, size, func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		record, _ := author.ParseRecord(string(line.Bytes))
		dated := len(record.Messages) > 0 && !record.Sidechain && !record.Time.IsZero()
		if dated && record.Time.Before(start) {
			offset = line.End
			return false
		}
		return true
	})
	return offset
}
