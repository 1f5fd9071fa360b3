package hookstore

import (
	"github.com/hailmux/hailmux/internal/agent"
	"github.com/hailmux/hailmux/internal/api"
)

// replacesSession reports whether a hook announces the successor of the pane's session.
func (f *Fold) replacesSession(h Hook) bool {
	return h.Event == agent.HookSession && (h.Own || f.known.SessionEnded)
}

// namesStrangeSession reports whether a hook's session is neither the pane's
// nor its announced successor.
func (f *Fold) namesStrangeSession(h Hook) bool {
	current := f.known.Status.Session
	if h.Session == "" || current == "" {
		return false
	}
	return h.Session != current && !f.replacesSession(h)
}

// isFromFormerSession reports whether a hook is from a session that is done
// with. An agent may end an old session long after it has begun the next.
func (f *Fold) isFromFormerSession(h Hook) bool {
	if !f.namesStrangeSession(h) {
		return false
	}
	if h.Event == agent.HookSessionEnded {
		return true
	}
	// A retired session that starts again has been resumed.
	return f.isRetired(h.Session) && h.Event != agent.HookSession
}

// isFromNestedAgent reports whether a hook is from an agent that this one runs
// as a command. It inherits the hooks, so its session appears in mid-turn.
func (f *Fold) isFromNestedAgent(h Hook) bool {
	turn := f.known.Turn
	isMidTurn := turn != nil && turn.SeenByHook && turn.isUnfinished()
	return isMidTurn && f.namesStrangeSession(h)
}

// followSession makes the hook's session the pane's.
func (f *Fold) followSession(h Hook) {
	current := f.known.Status.Session
	if h.Session == "" || h.Session == current {
		if h.Event == agent.HookSession {
			f.known.SessionEnded = false
		}
		return
	}
	if current != "" {
		f.leaveSession(h)
	}
	f.known.Status.Session = h.Session
	f.known.SessionEnded = false
}

// leaveSession closes the pane's session, given the first hook of the next.
func (f *Fold) leaveSession(h Hook) {
	// Work that no hook has witnessed is the new session's first turn, and stays.
	newTurnShows := f.hasUnconfirmedWork()
	turn := f.known.Turn
	hasOldTurn := turn != nil && turn.SeenByHook
	if hasOldTurn && (turn.End != nil || f.replacesSession(h)) {
		if turn.End == nil {
			turn.End = &ending{Outcome: Interrupted, At: f.now}
		}
		f.endTurn()
	}
	if !newTurnShows {
		f.setRestState(api.StateIdle, nil)
	}
	f.forgetConversation()
}

func (f *Fold) forgetConversation() {
	f.known.Status.Title = f.known.Title.Topic
	f.known.Status.LastMessage = ""
	f.known.Status.Tokens = 0
	f.known.Subagents = nil
	f.leaveTasks()
}
