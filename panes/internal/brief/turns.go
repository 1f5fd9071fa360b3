package brief

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/plain"
)

const (
	// A conversation is read in pages of pageLength messages, and at most maxPages from each end.
	pageLength = 200
	maxPages   = 25
	// maxToolCalls is how many of the last ones are listed. Their results are the transcript's to show.
	maxToolCalls = 20
)

// A speaker is the line that stands above an entry.
type speaker string

const (
	user   speaker = "The user:"
	agent  speaker = "The agent:"
	tools  speaker = "Its tool calls:"
	notice speaker = "A notice:"
)

// Entry is one piece of the recent turns.
type Entry struct {
	Speaker speaker
	Text    string
}

// Story is what a conversation was about, and how it ended.
type Story struct {
	Goal    string
	Entries []Entry
	// IsPartial is set if the conversation began before the entries do.
	IsPartial bool
}

// AddPrompt ends the story with a prompt that its transcript lacks.
func (s *Story) AddPrompt(text string) { s.Entries = append(s.Entries, Entry{user, text}) }

func (s Story) lastPrompt() int {
	for i, e := range slices.Backward(s.Entries) {
		if e.Speaker == user {
			return i
		}
	}
	return -1
}

// Reader returns a page of a conversation.
type Reader func(api.Window) (api.Excerpt, error)

// Read reads both ends of a conversation, so a long one takes no longer than a short one.
func Read(read Reader) (story Story, err error) {
	if story, err = readEnd(read); err != nil {
		return story, err
	}
	first, err := firstPrompt(read)
	story.Goal = first
	if earlier, isBrief := parse(first); isBrief {
		story.Goal = earlier.Goal
	}
	return story, err
}

func firstPrompt(read Reader) (string, error) {
	var firstCommand string
	at := api.PositionStart
	for range maxPages {
		page, err := read(api.Window{At: at, After: pageLength})
		if err != nil {
			return "", err
		}
		for _, m := range page.Messages {
			switch {
			case m.Kind == api.MessagePrompt:
				return m.Text, nil
			case m.Kind == api.MessageCommand:
				firstCommand = m.Text
			case m.Kind == api.MessageAnswer && firstCommand != "": // That command gave the agent its work.
				return firstCommand, nil
			}
		}
		if !page.MoreAfter {
			break
		}
		at = page.End
	}
	return "", nil
}

// readEnd reads back until it has a prompt, and more than a brief can hold.
func readEnd(read Reader) (Story, error) {
	var end ending
	var at api.Position
	isPartial := true
	for pages := 0; isPartial && pages < maxPages && !end.isEnough(); pages++ {
		page, err := read(api.Window{At: at, Before: pageLength})
		if err != nil {
			return Story{}, err
		}
		for _, m := range slices.Backward(page.Messages) {
			end.takeEarlier(m)
		}
		at = page.First
		isPartial = page.MoreBefore
	}
	slices.Reverse(end.entries)
	return Story{Entries: end.entries, IsPartial: isPartial || end.hasGap}, nil
}

// ending gathers entries from the last message back.
type ending struct {
	entries   []Entry // newest first
	bytes     int
	hasPrompt bool
	hasGap    bool
	toolCalls int
	failed    []string // the ids of calls
	// workFollows is set if the agent has spoken or acted between here and the next prompt.
	workFollows bool
}

func (e *ending) isEnough() bool { return e.hasPrompt && e.bytes > maxSize }

func (e *ending) takeEarlier(m api.Message) {
	switch m.Kind {
	case api.MessagePrompt:
		e.takePrompt(m.Text)
	case api.MessageCommand:
		if e.workFollows { // Any other only changed a setting.
			e.takePrompt(m.Text)
		}
	case api.MessageAnswer:
		e.workFollows = true
		e.add(Entry{agent, cut(m.Text, answerSize)})
	case api.MessageNotice:
		e.add(Entry{notice, cut(plain.Line(m.Text), lineSize)})
	case api.MessageToolResult:
		if m.Failed && e.toolCalls < maxToolCalls {
			e.failed = append(e.failed, m.CallID)
		}
	case api.MessageToolCall:
		e.workFollows = true
		e.takeToolCall(m)
	}
}

// takePrompt unpacks an earlier brief, so that a chain of handoffs does not quote its own quotations.
func (e *ending) takePrompt(text string) {
	e.hasPrompt = true
	e.workFollows = false
	earlier, isBrief := parse(text)
	if !isBrief {
		e.add(Entry{user, cut(text, promptSize)})
		return
	}
	for _, entry := range slices.Backward(earlier.Entries) {
		e.add(entry)
	}
	e.hasGap = e.hasGap || earlier.IsPartial
}

func (e *ending) takeToolCall(m api.Message) {
	if e.toolCalls >= maxToolCalls {
		return
	}
	e.toolCalls++
	outcome := ""
	if m.CallID != "" && slices.Contains(e.failed, m.CallID) {
		outcome = " (failed or denied)"
	}
	line := cut(plain.Line(cmp.Or(m.Tool, "tool")+outcome+": "+m.Text), lineSize)
	if last := len(e.entries) - 1; last >= 0 && e.entries[last].Speaker == tools {
		e.entries[last].Text = line + "\n" + e.entries[last].Text
		return
	}
	e.add(Entry{tools, line})
}

func (e *ending) add(entry Entry) {
	e.entries = append(e.entries, entry)
	e.bytes += len(entry.Text)
}

// parse reads the story back from a brief. What the user added to it becomes the last prompt.
func parse(prompt string) (story Story, isBrief bool) {
	// An agent may have put a tag around what was pasted.
	before, _, hasOpening := strings.Cut(prompt, opening)
	body, task, hasTask := strings.Cut(prompt, "\n"+taskHeading+"\n")
	if !hasOpening || !hasTask || strings.Count(strings.TrimSpace(before), "\n") > 0 {
		return story, false
	}
	var heading string
	for line := range strings.SplitSeq(body, "\n") {
		quoted, isQuoted := strings.CutPrefix(line, ">")
		quoted = strings.TrimPrefix(quoted, " ") + "\n"
		switch {
		case strings.HasPrefix(line, "## "):
			heading = line
		case heading == goalHeading && isQuoted:
			story.Goal += quoted
		case heading != turnsHeading:
		case line == gapNote:
			story.IsPartial = true
		case slices.Contains([]speaker{user, agent, tools, notice}, speaker(line)):
			story.Entries = append(story.Entries, Entry{Speaker: speaker(line)})
		case isQuoted && len(story.Entries) > 0:
			story.Entries[len(story.Entries)-1].Text += quoted
		}
	}
	if !strings.HasPrefix(task, defaultTask) {
		story.AddPrompt(task)
	}
	return story, true
}
