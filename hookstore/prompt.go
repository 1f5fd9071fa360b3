package hookstore

import "github.com/hailmux/hailmux/internal/agent"

// takePrompt takes a person's prompt. It begins a turn, names the one that the
// output has begun, or is queued behind the one that runs.
func (f *Fold) takePrompt(h Hook) {
	taken := Edge{Kind: PromptTaken, Text: h.Text, At: h.At, Turn: h.Turn}
	if f.isSurelyLate(h) {
		f.emit(taken)
		return
	}
	f.endTurnBeforePrompt(h)
	// Some agents fire the hook as they queue a prompt, and none when its turn begins.
	if turn := f.known.Turn; turn != nil && !turn.expectsPrompt(h) {
		if len(turn.Queue) < maxFollowed {
			turn.Queue = append(turn.Queue, h.Text)
		}
		return
	}
	if f.known.Turn == nil {
		f.beginTurn(h.Text, h.At)
	}
	f.emit(taken)
	turn := f.known.Turn
	turn.SeenByHook = true
	turn.HasPrompt = true
	turn.ID = h.Turn
	turn.PromptStart = promptStart(h.Text)
	f.takeEarlierRest(h)
}

// takeEarlierRest ends a turn that was so short that all its reports came
// before its prompt's hook. No other report would.
func (f *Fold) takeEarlierRest(h Hook) {
	if f.reportsRest() && f.known.Turn.End == nil && h.At.Before(f.known.RestedAt) {
		f.takeReportedEnd()
	}
}

// expectsPrompt reports whether a prompt can be the one that began the turn.
func (t *turn) expectsPrompt(h Hook) bool {
	if t.HasPrompt {
		return false
	}
	return !t.SeenByHook || h.At.Sub(t.StartedAt) <= promptHookLag
}

// endTurnBeforePrompt takes a new prompt as proof of an end that was not yet certain.
func (f *Fold) endTurnBeforePrompt(h Hook) {
	turn := f.known.Turn
	if turn == nil || turn.End == nil {
		return
	}
	// A short turn can be over before the hook of its own prompt arrives.
	isFirstHook := !turn.SeenByHook && !turn.End.SeenByHook
	isItsOwnPrompt := !turn.HasPrompt && (turn.isNamedBy(h) || isFirstHook)
	cameDuringTurn := turn.isNamedBy(h) && h.At.Before(turn.End.At)
	if isItsOwnPrompt || cameDuringTurn {
		return
	}
	// A prompt that joins a queue still bears the old turn's id.
	joinsQueue := len(turn.Queue) > 0 && h.Turn == turn.ID
	if joinsQueue && turn.End.Outcome == Done {
		f.advanceToNextTurn()
		return
	}
	f.endTurn()
}

// takeOwnPrompt takes a prompt that the agent wrote, with a job's result or a
// question's answer. It is part of any turn that runs.
func (f *Fold) takeOwnPrompt(h Hook) {
	if f.isSurelyLate(h) {
		return
	}
	f.takeAsyncReplies(h)
	f.leaveTurnBefore(h)
	if f.known.Turn == nil {
		f.beginTurn("", h.At)
	}
	turn := f.known.Turn
	turn.End = nil
	turn.SeenByHook = true
	turn.HasPrompt = true
	turn.ID = h.Turn
	f.takeEarlierRest(h)
}

// isPromptBackInBox reports whether the input box holds the turn's prompt
// again. Some agents put it back when they are interrupted before the first token.
func (f *Fold) isPromptBackInBox() bool {
	box := f.known.Sight.Box
	start := f.known.Turn.PromptStart
	return box != nil && start != "" && promptStart(box.Draft) == start
}

// promptStart is enough of a prompt to know it again, however it is wrapped.
func promptStart(text string) string {
	// A prompt can be huge, so only as much is read as could be needed.
	const maxBytes = 8 * excerptLength
	head := text[:min(len(text), maxBytes)]
	runes := []rune(agent.Squeeze(head))
	return string(runes[:min(len(runes), excerptLength)])
}
