package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hailmux/hailmux/internal/api"
	"github.com/hailmux/hailmux/internal/text/jsonl"
)

const (
	// stampDisorder is how far a transcript's times may run backwards.
	stampDisorder = 2 * time.Second
	// batchGap is the longest pause between queued prompts that go out together.
	batchGap = time.Second
)

// Exchange is one turn as the agent's transcript has it. A turn of hailmux's
// may span several, since the agent starts another for a subagent's result.
type Exchange struct {
	// ID is the agent's own id for the turn, as its hooks give it in
	// [Hook.Turn]. It is "" if the agent has none.
	ID    string
	Began time.Time
	// Prompts is what was typed for it, a command included. There are several
	// if it was steered, and none if the agent began it by itself.
	Prompts []string
	// PromptedAt has the time of each of the prompts.
	PromptedAt []time.Time
	// Answers is every assistant message, in order.
	Answers []string
	// AtTool is true if a tool was called after the last of the answers.
	AtTool bool
	// Outcome is done, error or interrupted once the transcript has the record
	// that closes the exchange, and "" until then. A turn that is cut off
	// before its first token has no such record, so the next exchange closes it.
	Outcome api.TurnState
	// Failure describes the outcome error.
	Failure *api.Failure
	// Limit is set if the transcript says that the failure is a usage limit.
	Limit *UsageLimit
	// Delegated is true while subagents work for it, also after it has closed. An
	// agent that begins no exchange for their results takes it back as they end.
	Delegated bool
	// NamesSubagents is true if the transcript records each one's start and end, and not only how many were left at its close.
	NamesSubagents bool
	// SubagentWorks is true if the transcript of one of those shows that it is still at work.
	SubagentWorks bool
	// Tokens is the size of the conversation at its last response, or 0.
	Tokens int
	// Window is the most tokens that the model takes, or 0.
	Window int
}

// Mark is what one line of a transcript says of the turn that it belongs to.
type Mark struct {
	// Skip leaves the line out: it is no part of the conversation's own turns.
	Skip bool
	// ID is the turn's id. A new one begins an exchange, unless the line closes one.
	ID string
	// Begins marks the first line of a turn.
	Begins bool
	// Queued marks a beginning that waited in the agent's own queue. Several
	// in a row are one turn.
	Queued bool
	// Joins marks a beginning that was typed during a turn, and is part of that if it is still open.
	Joins bool
	// Prompts, unless it is nil, replaces the prompts among the line's messages.
	Prompts []string
	// Compacted marks a compaction. The answer before it is no answer if the
	// Summary ends in it.
	Compacted bool
	Summary   string
	// Spawned and Returned name a subagent that began or ended.
	Spawned, Returned string
	// Outcome closes the turn. More output from the model opens it again.
	Outcome   api.TurnState
	Failure   *api.Failure
	Delegated bool
	// Limit is set if the failure is a usage limit.
	Limit *UsageLimit
	// Resets, unless it is nil, is when the allowances that are used up come back. It is zero if none is.
	Resets *time.Time
}

// ReadExchanges returns the exchanges of a transcript that began at or after
// since, or were open then, oldest first. It reads back from the end, so its
// cost is that of those turns. An agent without [Signals.Mark] has none.
func (a *Agent) ReadExchanges(path string, since time.Time) ([]Exchange, error) {
	if a.Signals.Mark == nil {
		return nil, nil
	}
	since = since.Truncate(time.Millisecond)
	steps, err := a.lastSteps(path, since.Add(-stampDisorder))
	if err != nil {
		return nil, err
	}
	var exchanges []Exchange
	for _, e := range assemble(firstPromptFirst(steps)) {
		if e.Outcome == "" || !e.Began.Before(since) || e.closed.After(since) {
			a.askSubagents(e, path)
			e.NamesSubagents = e.Delegated && len(e.subagents) > 0
			exchanges = append(exchanges, e.Exchange)
		}
	}
	return exchanges, nil
}

// askSubagents looks in the subagents' own transcripts, since that of their
// parent never tells of one that has failed.
func (a *Agent) askSubagents(e *assembly, parent string) {
	if !e.Delegated || a.Signals.Subagent == nil {
		return
	}
	for _, id := range slices.Clone(e.subagents) {
		steps, _ := a.lastSteps(a.Signals.Subagent(parent, id, e.Began), e.Began) // One that cannot be read tells nothing.
		work := assemble(steps)
		if len(work) == 0 {
			continue
		}
		if work[len(work)-1].Outcome == "" {
			e.SubagentWorks = true
		} else {
			e.subagentEnded(id)
		}
	}
}

// step is the part of a transcript's line that an exchange is made of.
type step struct {
	Mark
	time    time.Time
	answers []string
	atTool  bool
	tokens  int
	window  int
}

func (s step) hasOutput() bool { return len(s.answers) > 0 || s.atTool }

// lastSteps returns the steps from the last turn's end before a time.
func (a *Agent) lastSteps(path string, before time.Time) ([]step, error) {
	file, size, err := a.Transcripts.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var steps []step
	inTurn := false // Whether the steps so far lack their turn's beginning.
	err = new(jsonl.Scanner).Backward(file, 0, size, func(line jsonl.Line) bool {
		if line.Fault() != "" {
			return true
		}
		s, ok := a.readStep(string(line.Bytes))
		if !ok {
			return true
		}
		steps = append(steps, s)
		if s.Outcome != "" && !inTurn && s.time.Before(before) {
			return false
		}
		if s.Begins {
			inTurn = false
			before = earlier(before, s.time.Add(time.Millisecond))
		} else if s.hasOutput() {
			inTurn = true
		}
		return true
	})
	slices.Reverse(steps)
	return steps, err
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func (a *Agent) readStep(line string) (step, bool) {
	record, _ := a.ParseRecord(line)
	if record.Sidechain {
		return step{}, false
	}
	s := step{
		Mark:   a.Signals.Mark(line),
		time:   record.Time,
		tokens: record.ContextUsed(),
		window: record.Window,
	}
	var prompts []string
	for _, message := range record.Messages {
		switch message.Kind {
		case api.MessagePrompt, api.MessageCommand:
			prompts = append(prompts, message.Text)
		case api.MessageAnswer:
			s.answers = append(s.answers, message.Text)
			s.atTool = false
		case api.MessageToolCall:
			s.atTool = true
		default:
		}
	}
	if s.Prompts == nil {
		s.Prompts = prompts
	}
	return s, !s.Skip
}

// firstPromptFirst mends the order of a new transcript, to which one agent
// can write a quick answer before the prompt.
func firstPromptFirst(steps []step) []step {
	first := slices.IndexFunc(steps, func(s step) bool { return s.Begins })
	if first < 0 {
		return steps
	}
	prompt := steps[first]
	early := slices.IndexFunc(steps[:first], func(s step) bool { return s.hasOutput() || s.Outcome != "" })
	if early < 0 || !steps[early].time.After(prompt.time) {
		return steps
	}
	return slices.Insert(slices.Delete(steps, first, first+1), early, prompt)
}

// assembly is an exchange while its steps are added.
type assembly struct {
	Exchange
	closed    time.Time
	queued    bool
	compacted bool
	resets    time.Time
	subagents []string
}

func assemble(steps []step) []*assembly {
	var all []*assembly
	current := &assembly{} // It takes the end of a turn whose beginning was not read.
	for _, s := range steps {
		isOfAnotherTurn := s.ID != "" && s.ID != current.ID
		if isOfAnotherTurn && s.Outcome != "" && !s.Begins {
			continue // A fork closes the turn that its parent was in.
		}
		if (s.Begins || isOfAnotherTurn) && !current.takes(s) {
			current.supersede(s.time)
			current = &assembly{Exchange: Exchange{Began: s.time}, queued: s.Queued}
			all = append(all, current)
		}
		current.add(s)
		if s.Returned != "" {
			for _, e := range all {
				e.subagentEnded(s.Returned)
			}
		}
	}
	return all
}

// takes reports whether a step that could begin an exchange belongs to this one.
func (e *assembly) takes(s step) bool {
	silent := len(e.Answers) == 0 && !e.AtTool
	switch {
	case e.Began.IsZero():
		return false
	case s.ID != "" && s.ID == e.ID:
		return true
	case s.Joins:
		return e.Outcome == ""
	case s.Queued:
		return e.queued && silent && e.Outcome == "" && s.time.Sub(e.Began) < batchGap
	}
	// Without ids, the note that announces a local command comes before its name.
	return s.ID == "" && e.ID == "" && silent && len(e.Prompts) == 0 && e.Outcome == api.TurnDone
}

func (e *assembly) add(s step) {
	e.ID = cmp.Or(s.ID, e.ID)
	e.Tokens = cmp.Or(s.tokens, e.Tokens)
	e.Window = cmp.Or(s.window, e.Window)
	e.addPrompts(s.time, s.Prompts...)
	if s.hasOutput() {
		e.Answers = append(e.Answers, s.answers...)
		e.AtTool = s.atTool
		e.Outcome = ""
		e.Failure = nil
		e.Limit = nil
	}
	if s.Resets != nil {
		e.resets = *s.Resets
	}
	if s.Compacted {
		e.dropSummary(s.Summary)
	}
	if s.Spawned != "" {
		e.subagents = append(e.subagents, s.Spawned)
		e.Delegated = true
	}
	if s.Outcome != "" && e.Outcome == "" {
		e.close(s)
	}
}

func (e *assembly) addPrompts(at time.Time, prompts ...string) {
	for _, prompt := range prompts {
		e.Prompts = append(e.Prompts, prompt)
		e.PromptedAt = append(e.PromptedAt, at)
	}
}

func (e *assembly) dropSummary(summary string) {
	e.compacted = true
	last := len(e.Answers) - 1
	if last >= 0 && strings.HasSuffix(summary, e.Answers[last]) {
		e.Answers = e.Answers[:last]
	}
}

func (e *assembly) close(s step) {
	e.Outcome = s.Outcome
	e.Failure = s.Failure
	if s.Limit != nil {
		e.Limit = &UsageLimit{Until: cmp.Or(s.Limit.Until, e.resets)}
	}
	e.Delegated = s.Delegated || len(e.subagents) > 0
	e.closed = s.time
	if e.compacted && len(e.Prompts) == 0 && len(e.Answers) == 0 && s.Outcome == api.TurnDone {
		e.addPrompts(e.Began, "/compact") // Nothing else makes a turn of a summary alone.
	}
}

// supersede closes an exchange that has no closing record when the next begins.
func (e *assembly) supersede(at time.Time) {
	if e.Outcome != "" {
		return
	}
	e.closed = at
	e.Outcome = api.TurnInterrupted
	// The versions that give turns no id do not record a good end either.
	if e.ID == "" && len(e.Answers) > 0 && !e.AtTool {
		e.Outcome = api.TurnDone
	}
}

func (e *assembly) subagentEnded(id string) {
	if i := slices.Index(e.subagents, id); i >= 0 {
		e.subagents = slices.Delete(e.subagents, i, i+1)
		e.Delegated = e.Delegated && len(e.subagents) > 0
	}
}
