package conversation

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

// An agent may write its transcript a moment after it reports the turn's end.
const (
	flushPoll  = 20 * time.Millisecond
	flushPolls = 50
)

// collect replaces an ended turn's response, which is so far its last message,
// with all of its messages. It runs under the lock, and reads in the background.
func (t *typist) collect(ended *turn, transcript string) {
	if transcript == "" {
		return
	}
	ended.collecting = true
	facts := *ended
	t.work.Go(func() {
		response := t.response(facts, transcript)
		t.c.update(func() {
			ended.Response, ended.collecting = api.NullString(response), false
			t.c.Ledger.trim()
		})
	})
}

func (t *typist) response(ended turn, transcript string) string {
	final := strings.TrimSpace(string(ended.Response))
	// With no tool in the turn, the hook's message is the only one and there is nothing to wait for.
	lags := ended.State == api.TurnDone && !ended.Command && (ended.Tools || final == "")
	for poll := 0; ; poll++ {
		messages, atTool := readAnswers(t.adapter, transcript, ended.From, *ended.EndedAt)
		complete := len(messages) > 0 && strings.HasSuffix(strings.Join(strings.Fields(strings.Join(messages, "")), ""), strings.Join(strings.Fields(final), ""))
		// Before a tool, the same words are more likely an earlier message than the last.
		if complete && !atTool || !lags || poll == flushPolls || !t.pause(flushPoll) {
			if !complete && final != "" {
				messages = append(messages, final)
			}
			return strings.Join(messages, "\n\n")
		}
	}
}

// readAnswers returns the agent's own messages between two times, reading back from the transcript's end.
// atTool says that a tool was used after the last of them.
func readAnswers(format *agent.Agent, path string, from, to time.Time) (messages []string, atTool bool) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, false
	}
	from = from.Truncate(time.Millisecond) // as transcripts do

	_ = new(jsonl.Scanner).Backward(file, 0, info.Size(), func(line jsonl.Line) bool { // what was read before an error still counts
		if line.Fault() != "" {
			return true
		}
		record, _ := format.ParseRecord(string(line.Bytes))
		if len(record.Messages) == 0 || record.Sidechain || record.Time.IsZero() {
			return true
		}
		if record.Time.Before(from) {
			return false
		}
		for _, message := range slices.Backward(record.Messages) {
			switch {
			case message.Kind == api.MessagePrompt && record.Time.After(to):
				messages, atTool = nil, false // those were the next turn's
			case message.Kind == api.MessageToolCall:
				atTool = atTool || messages == nil
			case message.Kind == api.MessageAnswer:
				messages = append(messages, strings.TrimSpace(message.Text))
			}
		}
		return true
	})
	slices.Reverse(messages)
	return messages, atTool
}
